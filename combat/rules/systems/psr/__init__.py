"""PSR, Proxi's System Reference."""

from functools import partial
from pathlib import Path

from ...ruleset import INITIATIVE, Check, Reaction, Ruleset
from .harm import damage, resist, wound
from .rolls import (
    aftermath,
    check,
    mark,
    to_hit,
)
from .sheets import (
    ABILITIES,
    BLINDED,
    ELSEWHERE,
    GRAPPLED,
    HELPED,
    INCAPACITATED,
    INVISIBLE,
    PRONE,
    SAVES,
    UNCONSCIOUS,
    UNDERWATER,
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
    conditions=(BLINDED, GRAPPLED, HELPED, INCAPACITATED, INVISIBLE, ELSEWHERE, PRONE, UNCONSCIOUS, UNDERWATER),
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
    samples=Path(__file__).parent.with_suffix(".toml"),
)
