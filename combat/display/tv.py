"""The state of play on the shared screen: whose turn it is, who is next, and a tile for each living creature."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..log.sight import Sight
from .avatars import Avatar, avatar_of
from .roster import Meter, RosterRow, roster_of, roster_row
from .turns import acting, has_fallen, name_of_all, upcoming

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
class Tiling:
    shown: tuple[list[str], ...]
    """Who is on each tile: the party, and then the foes, each in turn order."""
    left_out: int
    """Living foes for whom there is no room."""
    fallen: int


@dataclass(frozen=True, slots=True)
class Turn:
    name: str
    avatar: Avatar
    round: int
    next: tuple[str, ...]


def tiling_of(sight: Sight) -> Tiling:
    roster = roster_of(sight)
    party = [[row] for row in roster if row.role == "pc"]
    living = [row for row in roster if row.role != "pc" and (row.acting or not has_fallen(sight, row.key))]
    room = max(MOST_TILES - len(party), 1)
    groups = [[row] for row in living] if len(living) <= room else _copies(living)
    kept = groups[:room]
    # Whoever is acting takes the last place.
    if late := next((group for group in groups[room:] if any(row.acting for row in group)), None):
        kept[-1] = late
    shown = tuple([row.key for row in group] for group in (*party, *kept))
    return Tiling(shown, len(living) - sum(map(len, kept)), len(roster) - len(party) - len(living))


def tile_of(sight: Sight, keys: list[str]) -> Tile:
    rows = [sight.shared_about(key, roster_row) for key in keys]
    return _tile(rows[0]) if len(rows) == 1 else _shared_tile(name_of_all(sight, keys), rows)


def _tile(row: RosterRow) -> Tile:
    tags = row.conditions
    if row.concentrating:
        tags += (f"Concentrating: {row.concentrating}",)
    return Tile(row.key, row.name, row.avatar, row.band, tags, row.acting, row.down, row.hp, row.meters)


def _copies(rows: Iterable[RosterRow]) -> list[list[RosterRow]]:
    """By the names that the table sees, since which foes are really alike may be a secret."""
    groups: dict[str, list[RosterRow]] = {}
    for row in rows:
        groups.setdefault(row.kind_and_number[0], []).append(row)
    return list(groups.values())


def _shared_tile(name: str, rows: Sequence[RosterRow]) -> Tile:
    bands = Counter(row.band for row in rows if row.band)
    conditions = Counter(each.name for row in rows for each in row.statuses)
    return Tile(
        key=rows[0].key,
        name=name,
        avatar=rows[0].avatar,
        health=", ".join(f"{count} {band}" for band, count in bands.items()),
        tags=tuple(f"{label} ×{count}" for label, count in conditions.items()),
        acting=any(row.acting for row in rows),
    )


def turn_of(sight: Sight) -> Turn | None:
    """None while it is nobody's turn."""
    keys, number = acting(sight)
    if not keys or not sight.scene.fight.is_on:
        return None
    now, *coming = (name_of_all(sight, each) for each in (keys, *sight.shared(upcoming)[:MOST_NEXT]))
    return Turn(now, avatar_of(sight, keys[0]), number, tuple(coming))


def has_free_seat(sight: Sight) -> bool:
    """With no characters yet, players make their own."""
    players = sight.scene.players
    return not players or not all(each.seat for each in players)
