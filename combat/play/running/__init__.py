"""Runs what was declared: the same pure step for a new roll, a correction and `tohit verify`."""

from functools import cache
from hashlib import blake2s
from pathlib import Path

from ... import rules
from ...log.entries import (
    Body,
    Declared,
    DeclaredAdjustment,
    DeclaredAttack,
    DeclaredCheck,
    DeclaredDice,
    DeclaredRest,
    DeclaredRoll,
    DeclaredTracks,
    DeclaredUpkeep,
    DeclaredWithSaves,
    Report,
)
from ...log.scene import Scene, allies_in
from ...rules.dice.notation import Secrecy
from ...rules.dice.throwing import Dice
from ...rules.tracks import TABLE, State
from .attacks import run_attack
from .changes import run_adjustment, run_rest, run_tracks
from .checks import run_check, run_dice
from .tag_team import run_tag_team
from .teamwork import partner_in
from .upkeep import run_upkeep


def run(scene: Scene, declared: Declared, dice: Dice, saves: Dice, secrecy: Secrecy) -> Report:
    """`saves` are the targets' dice, which are never the roller's to type.

    Raises Refused, or DiceNeeded if real dice must be typed before anything can be logged.
    """
    match declared:
        case DeclaredAttack() if partner := partner_in(declared):
            return run_tag_team(scene, declared, partner, dice, saves, public=secrecy == "public")
        case DeclaredAttack():
            return run_attack(scene, declared, dice, saves, public=secrecy == "public")
        case DeclaredCheck():
            return run_check(scene, declared, dice, secrecy)
        case DeclaredDice():
            return run_dice(declared, dice)
        case DeclaredAdjustment():
            return run_adjustment(scene, declared, dice, saves)
        case DeclaredRest():
            return run_rest(scene, declared, dice)
        case DeclaredTracks():
            return run_tracks(scene, declared)
        case DeclaredUpkeep():
            return run_upkeep(scene, declared, saves)


def replay(scene: Scene, body: Body, state: State) -> Report:
    """What today's rules make of a card's declaration and stored faces, with these tracks."""
    if body.declared is None:
        return body.report
    stored = Dice(body.faces, None)
    return run(scene.as_recorded(body, state), body.declared, stored, stored, body.ruled_as or body.secrecy)


def cast_of(scene: Scene, declared: Declared) -> list[str]:
    """The keys of the characters that it names."""
    match declared:
        case DeclaredAttack():
            keys = [declared.actor, *declared.targets, *allies_in(scene.rules.options.read(declared.options))]
            keys += [key for _, key in declared.spread]
        case DeclaredCheck():
            keys = [declared.actor, *declared.alike, *allies_in(scene.rules.options.read(declared.options))]
        case DeclaredDice() | DeclaredUpkeep():
            keys = [declared.actor]
        case DeclaredAdjustment():
            keys = list(declared.targets)
        case DeclaredRest():
            keys = [*declared.targets, *declared.onlookers]
        case DeclaredTracks():
            keys = [declared.subject]
    if isinstance(declared, DeclaredWithSaves):
        keys += [each.who for each in declared.answers]
    if isinstance(declared, DeclaredRoll):
        keys += [each.who for each in declared.joined]
    return [key for key in dict.fromkeys(keys) if key not in ("", TABLE)]


@cache
def rules_fingerprint() -> str:
    """Changes with any edit to the code that judges a roll, so that no release can forget to say that it has."""
    digest = blake2s(digest_size=4)
    for folder in (Path(rules.__file__).parent, Path(__file__).parent):
        for path in sorted((*folder.rglob("*.py"), *folder.rglob("*.toml"))):
            digest.update(path.read_bytes())
    return digest.hexdigest()
