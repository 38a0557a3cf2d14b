"""Bringing foes to the table, and deciding what players know of them."""

from collections.abc import Iterable
from typing import NamedTuple

from characters.access import Viewer
from characters.models import Character, Weapon
from characters.signals import edited

from ..log.writer import LogWriter
from ..rules.creature import Note, Ruling, ruling
from ..rules.errors import Refused
from ..rules.fields import MAX_NAME
from ..rules.ruleset import INITIATIVE
from ..rules.tracks import put
from .rolls import record
from .turns import foes_roll_initiative

MAX_AT_TABLE = 200
STEM = MAX_NAME - 4
"""As much of a name as leaves room for its number."""

SHOWINGS: dict[str, tuple[str, object, str]] = {
    "reveal": ("hidden", False, "appears."),
    "hide": ("hidden", True, "is hidden from players."),
    "unveil": ("veiled", False, "is now known by name."),
    "veil": ("veiled", True, ""),
    "defense": ("known", "defense", "shows its defense."),
    "all": ("known", "all", "shows its defense, hit points and resistances."),
    "nothing": ("known", None, ""),
    "leave": ("present", False, "leaves the table."),
}


class Wave(NamedTuple):
    model: str
    """The key of the foe to copy."""
    number: int
    hidden: bool


def add_foes(log: LogWriter, viewer: Viewer, waves: Iterable[Wave]) -> None:
    """Numbered copies, each with tracks of its own. Those that join a fight take their kind's initiative, or roll."""
    # Those in plain sight are numbered first, or the gap would count the hidden ones.
    waves = sorted(waves, key=lambda wave: wave.hidden)
    if len(log.scene.present) + sum(wave.number for wave in waves) > MAX_AT_TABLE:
        raise Refused(f"The limit is {MAX_AT_TABLE} characters at the table. Take some off first.")
    scene, made = log.scene, Ruling()
    names = [each.name for each in scene.present]
    for wave in waves:
        model = Character.objects.get(campaign_id=viewer.campaign_id, key=wave.model)
        kind = model.group or model.name
        shared = next((scene.value(each.key, INITIATIVE) for each in scene.present if each.group == kind), None)
        for copy in _copies(model, kind, _endings(kind, wave.number, names)):
            names.append(copy.name)
            arrives = {"present": True, "hidden": wave.hidden, INITIATIVE: shared}
            made = made.plus(ruling(*(put(copy.key, *each) for each in arrives.items()), Note(copy.key, "arrives.")))
    edited(viewer.campaign_id)
    log.reread_sheets()
    record(log, viewer, made)
    foes_roll_initiative(log, viewer)


def _endings(kind: str, count: int, taken: list[str]) -> list[str]:
    """Numbers that carry on from those at the table. The only one of its kind needs none."""
    split = (name.rpartition(" ") for name in taken)
    numbers = [int(last) for stem, _, last in split if stem == kind[:STEM] and last.isdecimal()]
    first = max(numbers, default=int(kind in taken)) + 1
    return [""] if count == 1 and first == 1 else [f" {number}" for number in range(first, first + count)]


def _copies(model: Character, kind: str, endings: list[str]) -> list[Character]:
    alias = model.alias.rstrip("0123456789 ") if model.group else model.alias
    copies = Character.objects.bulk_create(
        Character(
            campaign_id=model.campaign_id,
            name=(kind[:STEM] + ending)[:MAX_NAME] if ending else kind,
            alias=alias and (alias[:STEM] + ending)[:MAX_NAME],
            role="npc",
            starts="reserve",
            group=kind,
            sheet=model.sheet,
        )
        for ending in endings
    )
    weapons = list(model.weapons.all())
    Weapon.objects.bulk_create(
        Weapon(character=copy, key=each.key, name=each.name, stats=each.stats) for copy in copies for each in weapons
    )
    return copies


def show(log: LogWriter, viewer: Viewer, key: str, how: str) -> None:
    if log.scene.members[key].role == "pc":
        raise Refused("Player characters have no secrets from the table.")
    track, value, text = SHOWINGS[how]
    record(log, viewer, ruling(put(key, track, value), *[Note(key, text)] * bool(text)))
