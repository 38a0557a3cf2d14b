"""The characters at the table as one viewer is shown them: their tracks and conditions, in turn order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.db.models import QuerySet

from characters.compiled_sql import compiled_once
from characters.models import Seat

from ..log.order import turn_order
from ..log.sight import Sight
from ..rules.creature import MAX_DEFENSE
from ..rules.ruleset import SomeCreature
from .avatars import Avatar, avatar_of
from .buttons import Offer, copies_buttons, prompts_for, roster_buttons
from .stamps import row_stamp
from .statuses import StatusTag, status_tags
from .turns import acting, split_number

MOST_PIPS = 12


@dataclass(frozen=True, slots=True)
class Meter:
    key: str
    label: str
    value: int
    most: int
    look: str

    @property
    def is_low(self) -> bool:
        return self.value * 4 <= self.most

    @property
    def pips(self) -> str:
        return "◆" * self.value + "◇" * (self.most - self.value)


@dataclass(frozen=True, slots=True)
class RosterRow:
    """A character on the roster."""

    key: str
    name: str
    role: str
    avatar: Avatar
    defense: str
    hp: Meter | None
    band: str
    meters: tuple[Meter, ...]
    statuses: tuple[StatusTag, ...]
    down: bool
    acting: bool
    initiative: int | None = None
    marks: tuple[str, ...] = ()
    """For the GM: what players do not see of it."""
    prompts: tuple[Offer, ...] = ()
    offers: tuple[Offer, ...] = ()
    concentrating: str = ""
    stamp: str = ""
    glance: tuple[tuple[str, int], ...] = ()
    """For the GM: figures such as passive Perception."""

    @property
    def kind_and_number(self) -> tuple[str, str]:
        return split_number(self.name)

    @property
    def conditions(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.statuses)


@dataclass(frozen=True, slots=True)
class Copies:
    """The head of the row that copies of a foe share."""

    key: str
    name: str
    avatar: Avatar
    initiative: int | None
    acting: bool
    standing: int
    count: int
    offers: tuple[Offer, ...]


def band_of(sight: Sight, creature: SomeCreature) -> str:
    if creature.is_down:
        return "down"
    if sight.scene.campaign.show_hp == "none" and not sight.knows_numbers(creature.key):
        return ""
    hp, most = creature["hp"], creature.tracks["hp"].most
    return "unhurt" if hp == most else "hurt" if hp * 2 > most else "badly hurt"


def defense_of(sight: Sight, key: str) -> str:
    word = sight.scene.rules.defense_words[sight.scene.members[key].role]
    low, high = sight.defense_range(key)
    if low == high:
        wards = sum(status.defense for status in sight.scene.creature(key).statuses)
        return f"{word} {low}{wards:+}" if wards else f"{word} {low}"
    if high == MAX_DEFENSE:
        return f"{word} {low}+" if low else f"{word} ?"
    return f"{word} {low}–{high}" if low else f"{word} ≤{high}"


def meters_of(sight: Sight, key: str, everything: bool = False) -> Iterator[Meter]:
    """Without `everything`, counters and quiet tracks at their start are left out."""
    creature, secret = sight.scene.creature(key), sight.secret_tracks(key)
    for name, track in creature.tracks.items():
        quiet = ":" in name or (track.quiet and creature[name] == track.start)
        if track.look != "none" and track.most and name not in secret and (everything or not quiet):
            look = "number" if track.look == "pips" and track.most > MOST_PIPS else track.look
            yield Meter(name, track.label, creature[name], track.most, look)


def _initiative(sight: Sight, key: str) -> int | None:
    standing = sight.scene.standing(key)
    secret = not sight.sees_dice_of(key) or standing.secret_initiative
    return None if sight.scene.rules.turns.spotlight or (secret and not sight.viewer.is_gm) else standing.initiative


def _marks(sight: Sight, key: str) -> Iterator[str]:
    if sight.scene.is_hidden(key):
        yield "hidden"
    if alias := sight.scene.alias(key):
        yield f"known as {alias}"


def roster_row(sight: Sight, key: str) -> RosterRow:
    scene, viewer = sight.scene, sight.viewer
    creature, member = scene.creature(key), scene.members[key]
    meters = {meter.key: meter for meter in meters_of(sight, key)} if sight.knows_numbers(key) else {}
    hp = meters.pop("hp", None)
    return RosterRow(
        key=key,
        name=sight.name(key),
        role=member.role,
        avatar=avatar_of(sight, key),
        defense=defense_of(sight, key),
        hp=hp,
        band=band_of(sight, creature),
        meters=tuple(meters.values()) if sight.knows_sheet(key) else (),
        statuses=status_tags(sight, key),
        down=creature.is_down,
        acting=key in sight.shared(acting)[0],
        initiative=_initiative(sight, key),
        marks=tuple(_marks(sight, key)) if viewer.is_gm else (),
        prompts=tuple(prompts_for(sight, key)) if viewer.is_gm else (),
        offers=tuple(roster_buttons(sight, key)) if viewer.is_gm else (),
        concentrating=creature.concentrating if viewer.is_gm or creature.is_pc else "",
        stamp=sight.shared_about(key, row_stamp),
        glance=member.sheet.at_a_glance if viewer.is_gm and creature.is_pc else (),
    )


def roster_of(sight: Sight) -> tuple[RosterRow, ...]:
    """In turn order. It is the same for every player."""
    return tuple(sight.shared_about(key, roster_row) for key in sight.shared(_in_order))


def _in_order(sight: Sight) -> list[str]:
    return [key for slot in turn_order(sight.scene, sight.members) for key in slot.keys]


def runs_of(sight: Sight) -> list[tuple[Copies | None, list[str]]]:
    """The roster's rows: one character, or foes whose names, as this viewer knows them, differ only in a number."""
    kinds = groupby(
        roster_of(sight), lambda row: (row.kind_and_number[0], row.initiative) if row.role == "npc" else row.key
    )
    runs = (list(rows) for _, rows in kinds)
    return [(_head_of(sight, rows) if len(rows) > 1 else None, [row.key for row in rows]) for rows in runs]


def _head_of(sight: Sight, copies: list[RosterRow]) -> Copies:
    first = copies[0]
    return Copies(
        key=first.key,
        name=first.kind_and_number[0],
        avatar=first.avatar,
        initiative=first.initiative,
        acting=any(each.acting for each in copies),
        standing=sum(not each.down for each in copies),
        count=len(copies),
        offers=tuple(copies_buttons(sight, [each.key for each in copies])),
    )


def online_in(campaign_id: int) -> frozenset[str]:
    return frozenset(key for (key,) in _online(campaign_id))


@compiled_once(2)
def _online(campaign_id: int) -> QuerySet[Seat, Any]:
    return Seat.objects.filter(character__campaign=campaign_id, online=True).values_list("character__key")
