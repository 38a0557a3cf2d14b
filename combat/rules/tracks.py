"""All that changes in play is a track, and only effects change it. Applying an effect runs no rule code."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from .dice.notation import Secrecy

TABLE = "table"
"""The subject of tracks that belong to no character."""
STATUS = "status:"
SLOT = "slot:"
USES = "uses:"
CONCENTRATION = "concentration"
CONCENTRATING = f"{STATUS}~{CONCENTRATION}"

State: TypeAlias = dict[str, dict[str, Any]]
"""Subject, then track, then value. A track that was never changed is absent."""
Moment: TypeAlias = Literal["heal", "turn", "turn_end", "fight", "short", "long", "session"]


@dataclass(frozen=True, slots=True)
class Track:
    """A number from 0 to `most`, as a ruleset declares it."""

    key: str
    label: str
    start: int
    most: int
    look: Literal["bar", "pips", "number", "none"] = "number"
    resets: tuple[Moment, ...] = ()
    """When it goes back to its start."""
    quiet: bool = False
    """Shown only while it is not at its start."""
    overflow: str = ""
    """A track that loses 1 when this one is forced past its top."""
    fills: bool = False
    """A cost marks it, where others are spent down."""
    idle: bool = False
    """It cannot matter just now, and reads as its start whatever is stored."""
    ruled: bool = False
    """Rolls change it, so a player's sheet has no − and + for it."""
    secrecy: Secrecy = "public"
    """While secret rolls count toward it, it is as secret as they are."""


@dataclass(frozen=True, slots=True)
class Gauge:
    """A track with the bounds that it had when the effect was made."""

    track: str
    start: int = 0
    most: int = 0

    def read(self, values: dict[str, Any]) -> int:
        value: int = values.get(self.track, self.start)
        return max(0, min(value, self.most))

    def write(self, values: dict[str, Any], wanted: int) -> None:
        values[self.track] = max(0, min(wanted, self.most))
        if values[self.track] == self.start:
            del values[self.track]


@dataclass(frozen=True, slots=True)
class Effect:
    """One change to one subject's tracks.

    - add: `amount` to the gauge.
    - drain: `amount` from each gauge in turn, until it is used up.
    - raise, lower: the gauge to `amount`, unless it is already past it.
    - resize: the first gauge has become the second, and what was used of it stays used. With an `amount` of 1,
      an empty one stays empty, and any other keeps at least 1.
    - set: `track` to `value`; None puts it back to its start.
    - expire: end the statuses, on any subject, that last until one of the moments in `value`. With an `amount`,
      spare those that began in that turn.
    """

    op: Literal["add", "drain", "raise", "lower", "resize", "set", "expire"]
    subject: str = TABLE
    gauges: tuple[Gauge, ...] = ()
    amount: int = 0
    track: str = ""
    value: Any = None


def put(subject: str, track: str, value: object) -> Effect:
    return Effect("set", subject, track=track, value=value)


def expire(*moments: str, sparing_turn: int = 0) -> Effect:
    return Effect("expire", amount=sparing_turn, value=list(moments))


def fold(state: State, effects: Iterable[Effect]) -> State:
    """The state after these effects. The state given is left as it was."""
    state = dict(state)
    for effect in effects:
        for subject in list(state) if effect.op == "expire" else [effect.subject]:
            if values := _applied(dict(state.get(subject, ())), effect):
                state[subject] = values
            else:
                state.pop(subject, None)
        if effect.op == "expire" or (effect.track.startswith(STATUS) and effect.track != CONCENTRATING):
            _end_empty_concentration(state)
    return state


def concentration_of(caster: str) -> str:
    """The moment when it ends."""
    return f"{CONCENTRATION}:{caster}"


def _end_empty_concentration(state: State) -> None:
    """A caster stops concentrating once nothing lasts by it."""
    for caster in [subject for subject, values in state.items() if CONCENTRATING in values]:
        statuses = (each for values in state.values() for track, each in values.items() if _is_effect(track))
        if not any(concentration_of(caster) in each["until"] for each in statuses):
            state[caster] = {track: value for track, value in state[caster].items() if track != CONCENTRATING}
            if not state[caster]:
                del state[caster]


def _is_effect(track: str) -> bool:
    return track.startswith(STATUS) and track != CONCENTRATING


def _applied(values: dict[str, Any], effect: Effect) -> dict[str, Any]:
    if effect.op == "expire":
        ended = set(effect.value)
        return {
            track: value
            for track, value in values.items()
            if not (track.startswith(STATUS) and ended.intersection(value["until"]))
            or (effect.amount and value.get("since") == effect.amount)
        }
    if effect.op == "set":
        values[effect.track] = effect.value
        if effect.value is None:
            del values[effect.track]
    if effect.op == "resize":
        old, new = effect.gauges
        now = old.read(values)
        wanted = now + new.most - old.most
        new.write(values, wanted if not effect.amount else max(1, wanted) if now else 0)
        return values
    left = effect.amount
    for gauge in effect.gauges:
        now = gauge.read(values)
        wanted = {"add": now + left, "drain": now - left, "raise": max(now, left), "lower": min(now, left)}[effect.op]
        gauge.write(values, wanted)
        left -= now - gauge.read(values)
    return values


def tracks_for(state: State, cast: Iterable[str]) -> State:
    """The table's tracks and the cast's, with whatever their concentration keeps up on others."""
    kept = {key: state[key] for key in (TABLE, *cast) if key in state}
    moments = {concentration_of(key) for key, values in kept.items() if CONCENTRATING in values}
    for key, values in state.items() if moments else ():
        held = {track: each for track, each in values.items() if _is_effect(track) and moments & set(each["until"])}
        if held and key not in kept:
            kept[key] = held
    return kept
