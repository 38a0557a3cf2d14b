"""PSR, Proxi's System Reference."""

from functools import partial
from pathlib import Path

from ...ruleset import INITIATIVE, Check, Reaction, Ruleset
from .harm import damage, resist, wound
from .moves import MOVES
from .objects import SCENERY
from .rolls import (
    aftermath,
    check,
    item_struck,
    mark,
    to_hit,
)
from .sheets import (
    ABILITIES,
    CONDITIONS,
    SAVES,
    Options,
    Sheet,
    Weapon,
    implied,
    tracks,
)

RULESET = Ruleset(
    key="psr",
    name="PSR",
    sheet=Sheet,
    weapon=Weapon,
    options=Options,
    to_hit=to_hit,
    damage=damage,
    resist=resist,
    wound=wound,
    aftermath=aftermath,
    save_dc=mark,
    tracks=tracks,
    conditions=CONDITIONS,
    implied=implied,
    checks=(
        *(Check(name, name.capitalize(), "Checks", partial(check, (name,), "check")) for name in ABILITIES),
        *(
            Check(f"{name}_save", f"{name.capitalize()} save", "Saves", partial(check, pair, "save"))
            for name, pair in SAVES.items()
        ),
        Check(INITIATIVE, "Initiative", "Saves", partial(check, SAVES["reflex"], "save")),
    ),
    reactions=(
        Reaction(
            "reroll",
            "Reroll",
            "own_roll",
            lambda creature: creature.sheet.rerolls,
            option="reroll",
            while_helpless=True,
        ),
        Reaction(
            "reroll_save",
            "Reroll",
            "failed_save",
            lambda creature: creature.sheet.rerolls,
            option="reroll",
            while_helpless=True,
        ),
    ),
    catalogue=MOVES,
    implied_abilities=lambda sheet: MOVES,
    scenery=SCENERY,
    diverts=item_struck,
    samples=Path(__file__).parent.with_suffix(".toml"),
)
