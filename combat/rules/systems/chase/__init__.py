"""CHASE, Chasing Horizons. An attribute's score is its modifier."""

from functools import partial
from pathlib import Path

from ...ruleset import Check, Rest, Ruleset
from .actions import (
    bank,
    costs,
    may_bank,
    may_spend_action,
    spend_action,
)
from .harm import (
    damage,
    resist,
    wound,
)
from .rolls import (
    check,
    save_dc,
    to_hit,
)
from .sheets import (
    ATTRIBUTES,
    CONDITIONS,
    SAVES,
    HouseRules,
    Options,
    Sheet,
    Weapon,
    implied,
    tracks,
)

RULESET = Ruleset(
    key="chase",
    name="CHASE",
    sheet=Sheet,
    weapon=Weapon,
    options=Options,
    house_rules=HouseRules,
    defense_words={"pc": "AC", "npc": "AC"},
    to_hit=to_hit,
    damage=damage,
    resist=resist,
    wound=wound,
    costs=costs,
    save_dc=save_dc,
    tracks=tracks,
    conditions=CONDITIONS,
    implied=implied,
    checks=(
        *(Check(name, name.capitalize(), "Checks", partial(check, (name,), "")) for name in ATTRIBUTES),
        *(
            Check(f"{name}_save", f"{name.capitalize()} save", "Saves", partial(check, pair, name))
            for name, pair in SAVES.items()
        ),
        *(
            Check(f"bank_{n}", f"Bank {'◆' * n}", "Attacks", costs=partial(bank, n), offered=partial(may_bank, n))
            for n in (1, 2, 3)
        ),
        Check("spend_action", "Spend ◆", "Actions", costs=spend_action, offered=may_spend_action),
    ),
    rests=(Rest("short", "Swift Rest", heals=True), Rest("long", "Long rest")),
    samples=Path(__file__).parent.with_suffix(".toml"),
)
