"""The state of play on the shared screen: whose turn it is, who is next, and a tile for each living creature."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..log.order import turn_order
from ..log.sight import Sight
from .avatars import Avatar, avatar_of
from .roster import Meter, RosterRow, acting, roster_of

MOST_TILES = 30
MOST_NEXT = 2


@dataclass(frozen=True, slots=True)
class Tile:
    """One creature, or in a crowd all the copies of a foe."""

    key: str
    name: str
    avatar: Avatar
    health: str
    """In words, for where there is no `hp`."""
    tags: tuple[str, ...]
    acting: bool
    down: bool = False
    hp: Meter | None = None
    meters: tuple[Meter, ...] = ()


@dataclass(frozen=True, slots=True)
class Tiles:
    shown: tuple[Tile, ...]
    """The party, and then the foes, each in turn order."""
    left_out: int
    """Living foes for whom there is no room."""
    fallen: int


@dataclass(frozen=True, slots=True)
class Turn:
    name: str
    avatar: Avatar
    round: int
    next: tuple[str, ...]


def tiles_of(sight: Sight) -> Tiles:
    roster = roster_of(sight, frozenset())
    party = [_tile(row) for row in roster if row.role == "pc"]
    living = [row for row in roster if row.role != "pc" and (row.acting or not _has_fallen(sight, row.key))]
    room = max(MOST_TILES - len(party), 1)
    groups = [[row] for row in living] if len(living) <= room else _copies(living)
    kept = groups[:room]
    # Whoever is acting takes the last place.
    if late := next((group for group in groups[room:] if any(row.acting for row in group)), None):
        kept[-1] = late
    foes = [_tile(group[0]) if len(group) == 1 else _shared_tile(group) for group in kept]
    return Tiles((*party, *foes), len(living) - sum(map(len, kept)), len(roster) - len(party) - len(living))


def _has_fallen(sight: Sight, key: str) -> bool:
    """As far as the table can tell: that a foe at 0 HP will rise again is on its sheet."""
    creature = sight.scene.creature(key)
    if creature.is_down and not creature.is_pc:
        return True
    return creature.beyond_healing is not None and creature.beyond_healing in sight.conditions(key)


def _tile(row: RosterRow) -> Tile:
    tags = row.conditions
    if row.concentrating:
        tags += (f"Concentrating: {row.concentrating}",)
    return Tile(row.key, row.name, row.avatar, row.band, tags, row.acting, row.down, row.hp, row.meters)


def _copies(rows: Iterable[RosterRow]) -> list[list[RosterRow]]:
    """By the names that the table sees, since which foes are really alike may be a secret."""
    groups: dict[str, list[RosterRow]] = {}
    for row in rows:
        groups.setdefault(_unnumbered(row.name), []).append(row)
    return list(groups.values())


def _shared_tile(rows: Sequence[RosterRow]) -> Tile:
    bands = Counter(row.band for row in rows if row.band)
    conditions = Counter(name for row in rows for name in row.conditions)
    return Tile(
        key=rows[0].key,
        name=_name_for([row.name for row in rows]),
        avatar=rows[0].avatar,
        health=", ".join(f"{count} {band}" for band, count in bands.items()),
        tags=tuple(f"{name} ×{count}" for name, count in conditions.items()),
        acting=any(row.acting for row in rows),
    )


def _unnumbered(name: str) -> str:
    return name.rstrip("0123456789 ") or name


def _name_for(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{_unnumbered(names[0])} ×{len(names)}"


def turn_of(sight: Sight) -> Turn | None:
    """None while it is nobody's turn."""
    keys, number = acting(sight)
    if not keys or not sight.scene.fight.is_on:
        return None
    now, *coming = (_name_for([sight.name(key) for key in each]) for each in (keys, *_coming(sight, keys)))
    return Turn(now, avatar_of(sight, keys[0]), number, tuple(coming))


def _coming(sight: Sight, now: list[str]) -> list[list[str]]:
    """Those yet to act in this round, and then the top of the next. It is the same while a hidden foe acts."""
    scene = sight.scene
    if scene.rules.turns.spotlight:
        return []
    slots = [slot.keys for slot in turn_order(scene, sight.members)]
    acted = scene.fight.acted
    if acted is None:
        # Release 0.1.0 did not keep it.
        place = next((place for place, keys in enumerate(slots) if now[0] in keys), 0)
        acted = tuple(key for keys in slots[:place] for key in keys)
    able = ([key for key in keys if key not in now and not _has_fallen(sight, key)] for keys in slots)
    return sorted(filter(None, able), key=lambda keys: all(key in acted for key in keys))[:MOST_NEXT]


def has_free_seat(sight: Sight) -> bool:
    """With no characters yet, players make their own."""
    players = sight.scene.players
    return not players or not all(each.seat for each in players)
