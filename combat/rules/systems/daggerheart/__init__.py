"""Duality dice (Daggerheart™ Compatible). Hit points are shown as those left unmarked."""

from pathlib import Path

from ...ruleset import Reaction, Turns
from ...teamwork import TeamRuleset
from ...tracks import Track
from .adversaries import attack_costs, spotlit, spreads
from .harm import damage, half, marks, resist, wound
from .hope import seize
from .moves import death_moves, rest_moves, rest_of
from .rolls import aftermath, save_dc, to_hit, trait_rolls
from .sheets import CONDITIONS, TRAITS, HouseRules, Options, Sheet, Weapon, can_help, implied, tracks

RULESET = TeamRuleset(
    key="daggerheart",
    name="Duality dice (Daggerheart™ Compatible)",
    sheet=Sheet,
    weapon=Weapon,
    options=Options,
    house_rules=HouseRules,
    defense_words={"pc": "Evasion", "npc": "Difficulty"},
    to_hit=to_hit,
    damage=damage,
    resist=resist,
    wound=wound,
    marks=marks,
    costs=attack_costs,
    aftermath=aftermath,
    save_dc=save_dc,
    halve=half,
    tracks=tracks,
    table_tracks=lambda party: (
        Track("fear", "Fear", min(party, 12), 12, "pips"),
        Track("gm_move", "Free GM move", 0, 1, "pips", resets=("turn", "fight"), quiet=True),
        Track("short_rests", "Short rests", 0, 3, "none"),
    ),
    conditions=CONDITIONS,
    implied=implied,
    checks=(*trait_rolls(), *death_moves(), *rest_moves("short"), *rest_moves("long")),
    turns=Turns(spotlight=True, seize=seize),
    rests=(rest_of("short"), rest_of("long")),
    reactions=(
        Reaction(
            "armor_slot", "Armor Slot", "damage", lambda each: each["armor"], option="armor_slot", not_against="direct"
        ),
    ),
    can_help=can_help,
    action_rolls={name: f"{name}_reaction" for name in TRAITS},
    spreads=spreads,
    can_spread=lambda sheet: sheet.minion or sheet.terrifying,
    spotlit=spotlit,
    tints={"Hope": "bright", "hope": "bright", "Fear": "dark", "fear": "dark"},
    samples=Path(__file__).parent.with_suffix(".toml"),
)
