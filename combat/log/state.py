"""What the log keeps for itself beside a ruleset's tracks, as typed values. Each field is stored as a track."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeAlias, TypedDict, Unpack

import msgspec
from msgspec import Meta, Struct

from ..rules.creature import MAX_DEFENSE
from ..rules.dice.notation import Secrecy
from ..rules.fields import MAX_NAME
from ..rules.tracks import TABLE, Effect, put

Known: TypeAlias = Literal["defense", "all"]

MAX_COUNTDOWN = 99

ASKED = "asked:"
"""Before a check's key: the track that holds the GM's request for it."""
MADE = "made:"
"""Before a check's key: set once it has been made in this turn."""
OWES = "owes:"
"""Before a card's ref: the track that holds the name of the save that the card waits for."""
WITHDRAWN = "withdrawn:"
"""Before what was rolled: the track that holds the thread of such a roll that its player undid."""
COUNTDOWN = "countdown:"
"""Before a countdown's key: the table's track that says what it is."""
COUNTED = "counted:"
"""Before a countdown's key: the table's track that holds what is left of it."""


class Fight(Struct, frozen=True, rename={"is_on": "fight"}):
    is_on: bool = False
    round: int = 0
    turn: tuple[str, ...] = ()
    shown_round: int = 0
    shown_turn: tuple[str, ...] = ()
    """While a hidden foe acts, players are still shown the turn before it, and must not be told otherwise."""
    acted: tuple[str, ...] | None = None
    """Those whose turn has come in this round. Release 0.1.0 did not keep it."""
    last_turn: int = 0
    """The thread of the entry that began this turn."""
    last_player: str = ""
    """With a spotlight: the player character who had it last."""
    fights_ended: int = 0


class FightChanges(TypedDict, total=False):
    is_on: bool | None
    round: int | None
    turn: list[str] | None
    shown_round: int | None
    shown_turn: list[str] | None
    acted: list[str] | None
    last_turn: int | None
    last_player: str | None
    fights_ended: int


class Standing(Struct, frozen=True):
    """A character's place at the table, and what players know of it. None means as it was prepared."""

    present: bool | None = None
    cleared_away: bool = False
    """It left because it was at 0 hit points when a fight ended, so it is back if a correction changes that."""
    hidden: bool | None = None
    veiled: bool | None = None
    """Players do not know its name."""
    alias_number: int = 0
    """Tells it from others with the same alias."""
    last_alias: str | None = None
    """Once it has been deleted: what players then knew it as, or "" if by its own name."""
    known: Known | None = None
    seen_low: int = 0
    seen_high: int = MAX_DEFENSE
    """The bounds that hits and misses have put on its defense."""
    initiative: int | None = None
    secret_initiative: bool = False
    rank: int = 0
    """Its place among those with the same initiative."""


PLACE = tuple(name for name in Standing.__struct_fields__ if not name.startswith("seen_"))
"""The tracks of a Standing that bear on the order and the names of others."""


class StandingChanges(TypedDict, total=False):
    present: bool | None
    cleared_away: bool | None
    hidden: bool | None
    veiled: bool | None
    alias_number: int | None
    last_alias: str
    known: Known | None
    seen_low: None
    seen_high: None
    initiative: int | None
    secret_initiative: bool | None
    rank: int | None


class RollRequest(Struct, frozen=True):
    difficulty: int | None
    secrecy: Secrecy
    session: int | None = None
    fights_ended: int | None = None
    """When it was made. It lapses with the game session, and at the end of a fight."""


class CountdownSetup(Struct, frozen=True):
    name: Annotated[str, Meta(max_length=MAX_NAME)]
    size: Annotated[int, Meta(ge=1, le=MAX_COUNTDOWN)]
    secret: bool = False
    made: int = 0
    """Puts them in order."""


def read_fight(values: Mapping[str, object]) -> Fight:
    return msgspec.convert(values, Fight)


def read_standing(values: Mapping[str, object]) -> Standing:
    return msgspec.convert(values, Standing)


def read_request(value: object) -> RollRequest:
    return msgspec.convert(value, RollRequest)


def set_fight(**changes: Unpack[FightChanges]) -> list[Effect]:
    """None puts a field back to its default."""
    tracks = dict(zip(Fight.__struct_fields__, Fight.__struct_encode_fields__, strict=True))
    return [put(TABLE, tracks[name], value) for name, value in changes.items()]


def set_standing(key: str, **changes: Unpack[StandingChanges]) -> list[Effect]:
    return [put(key, name, value) for name, value in changes.items()]


def set_request(key: str, check: str, request: RollRequest | None) -> Effect:
    return put(key, ASKED + check, msgspec.to_builtins(request))
