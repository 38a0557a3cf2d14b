"""Changes made by hand: tracks, conditions, named effects, requests for rolls, and game sessions."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from characters.access import Viewer

from ..log.order import turn_order
from ..log.scene import ASKED, SECRET_INITIATIVE, Scene
from ..log.writer import LogWriter
from ..rules.creature import Note, Ruling, Status, ruling
from ..rules.dice.notation import Secrecy
from ..rules.errors import Refused
from ..rules.ruleset import INITIATIVE, SomeCreature
from ..rules.tracks import TABLE, Effect, put
from .rolls import record

DURATIONS = {
    "": "Until removed",
    "rounds": "For some rounds",
    "turn": "Until their next turn",
    "this_turn": "Until the next turn of whoever is acting",
    "fight": "Until the fight ends",
    "short": "Until any rest",
    "long": "Until a long rest",
}


def set_tracks(log: LogWriter, viewer: Viewer, key: str, values: Mapping[str, int]) -> None:
    creature = log.scene.creature(key)
    made = Ruling()
    for track, value in values.items():
        rising = creature.reset("heal") if track == "hp" and creature.is_down and value else []
        # As in the fold, a track at its start is left absent, and so follows a raised maximum.
        stored = None if value == creature.tracks[track].start else value
        made = made.plus(ruling(put(key, track, stored), *rising, _now_at(creature, track, value)))
    record(log, viewer, made, secrecy=_track_secrecy(log.scene, key, values))


def step_track(log: LogWriter, viewer: Viewer, key: str, track: str, by: int) -> None:
    """Spend or gain, within the track's bounds."""
    creature = log.scene.creature(key)
    declared, value = creature.tracks[track], creature[track] + by
    secrecy = _track_secrecy(log.scene, key, [track])
    if value < 0:
        raise Refused(f"{creature.name} has no {declared.label} left.")
    if value <= declared.most:
        changed = creature.heal(by) if track == "hp" and by > 0 else [creature.add(track, by)]
        record(log, viewer, ruling(*changed, _now_at(creature, track, value)), secrecy=secrecy)
    elif declared.overflow:
        text = f"has no room for more {declared.label}, and marks 1 {creature.tracks[declared.overflow].label}."
        record(
            log, viewer, ruling(creature.add(declared.overflow, -1), creature.note(text, numbers=True)), secrecy=secrecy
        )
    else:
        raise Refused(f"{declared.label} is already at its most, {declared.most}.")


def _track_secrecy(scene: Scene, key: str, tracks: Iterable[str]) -> Secrecy:
    """A campaign that shows foes' hit points does not thereby show their other tracks."""
    closed = key != TABLE and scene.members[key].role == "npc" and scene.value(key, "known") != "all"
    return "gm" if closed and set(tracks) != {"hp"} else "public"


def _now_at(creature: SomeCreature, track: str, value: int) -> Note:
    return creature.note(f"now has {creature.tracks[track].label} {value} (was {creature[track]}).", numbers=True)


def set_initiative(log: LogWriter, viewer: Viewer, values: Mapping[str, int | None]) -> None:
    """For each character named, and those who share its turn."""
    slots = turn_order(log.scene, log.scene.present)
    shared = {each: value for key, value in values.items() for slot in slots if key in slot.keys for each in slot.keys}
    effects = [put(key, INITIATIVE, value) for key, value in shared.items()]
    effects += [put(key, SECRET_INITIATIVE, None) for key in shared]
    effects += [put(key, ASKED + INITIATIVE, None) for key, value in shared.items() if value is not None]
    if effects:
        record(log, viewer, ruling(*effects), kind="turn")


def add_status(log: LogWriter, viewer: Viewer, keys: Iterable[str], status: Status, lasts: str, rounds: int) -> None:
    scene = log.scene
    parts: list[Effect | Note] = []
    for key in keys:
        parts += [replace(status, until=_until(scene, key, lasts, rounds)).on(key), Note(key, f"gains {status.name}.")]
    record(log, viewer, ruling(*parts), secrecy=_secrecy(scene, status))


def remove_status(log: LogWriter, viewer: Viewer, key: str, track: str) -> None:
    status = next((each for each in log.scene.creature(key).statuses if each.track == track), None)
    if status is None:
        raise Refused("That has already ended.")
    made = ruling(put(key, track, None), Note(key, f"loses {status.name}."))
    record(log, viewer, made, secrecy=_secrecy(log.scene, status))


def _secrecy(scene: Scene, status: Status) -> Secrecy:
    return "gm" if any(each.secret and each.key == status.condition for each in scene.rules.conditions) else "public"


def _until(scene: Scene, key: str, lasts: str, rounds: int) -> tuple[str, ...]:
    timed = ("fight", "short")
    acting = scene.turn[0] if scene.turn else key
    if lasts == "rounds":
        last = scene.value(TABLE, "round", 0) + rounds
        # It ends where in the round it began; or if that character has left, when the round after begins.
        return (*[f"round:{last}:{acting}"] * bool(scene.turn), f"round:{last + 1}", *timed)
    ends = {"turn": (f"turn:{key}", *timed), "this_turn": (f"turn:{acting}", *timed), "fight": timed}
    return ends.get(lasts, (lasts,) if lasts else ())


def ask(
    log: LogWriter, viewer: Viewer, keys: Iterable[str], check: str, difficulty: int | None, secrecy: Secrecy
) -> None:
    asked, label = {"difficulty": difficulty, "secrecy": secrecy}, log.scene.rules.check[check].label
    keys = list(keys)
    whom = (
        "everyone"
        if len(keys) == len(log.scene.players) > 1
        else ", ".join(log.scene.members[key].name for key in keys)
    )
    made = ruling(*(put(key, ASKED + check, asked) for key in keys), Note("", f"The GM asks {whom} for {label}."))
    # A secret request shows only on the phones that must answer it.
    record(log, viewer, made, secrecy="public" if secrecy == "public" else "gm")


def new_session(log: LogWriter, viewer: Viewer) -> None:
    record(log, viewer, Ruling(), kind="session", text=f"Session {log.scene.session + 1}")
