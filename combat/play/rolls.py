"""Puts new cards in the log."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from characters.access import Viewer

from ..log import reading
from ..log.entries import (
    WITHDRAWN,
    Body,
    Declared,
    DeclaredAdjustment,
    DeclaredAttack,
    DeclaredCheck,
    DeclaredDice,
    DeclaredRest,
    DeclaredRoll,
    Kind,
    Report,
)
from ..log.scene import ASKED, Scene, allies_in
from ..log.writer import LogWriter
from ..rules.creature import Ruling
from ..rules.dice.notation import Secrecy
from ..rules.dice.throwing import Dice, at_random
from ..rules.errors import Refused
from ..rules.tracks import TABLE, State
from .running import Cup, run

KINDS: dict[type, Kind] = {
    DeclaredAttack: "attack",
    DeclaredCheck: "check",
    DeclaredDice: "dice",
    DeclaredAdjustment: "adjust",
    DeclaredRest: "rest",
}
GONE = "That character is no longer at the table."


@dataclass(frozen=True)
class RollSettings:
    """How a roll is made."""

    secrecy: Secrecy = "public"
    real: bool = False
    typed: Mapping[str, int] = field(default_factory=dict)


def roll(log: LogWriter, viewer: Viewer, declared: Declared, settings: RollSettings) -> None:
    scene = log.scene
    check_cast(scene, viewer, declared)
    secrecy = _secrecy(scene, viewer, declared, settings.secrecy)
    if isinstance(declared, DeclaredCheck) and (asked := scene.value(declared.actor, ASKED + declared.check)):
        difficulty = declared.difficulty if viewer.is_gm and declared.difficulty is not None else asked["difficulty"]
        declared = replace(declared, difficulty=difficulty)
        secrecy = most_secret(secrecy, asked["secrecy"])
    body = Body(
        kind=KINDS[type(declared)],
        report=Report(),
        author=viewer.character,
        secrecy=secrecy,
        house_rules=scene.house.as_json(),
        party=scene.party,
    )
    # Undoing a roll and making it again must not fish for a better one.
    thread = scene.value(viewer.character, WITHDRAWN + body.kind)
    withdrawn = reading.head(viewer.campaign_id, thread) if thread else None
    if withdrawn and withdrawn.session == scene.session:
        body = replace(body, faces=withdrawn.body.faces, second_hand=True)
    log.append(judged(scene, scene, viewer, body, declared, settings))


def most_secret(*choices: Secrecy) -> Secrecy:
    return max(choices, key=("public", "gm", "blind").index)


def _secrecy(scene: Scene, viewer: Viewer, declared: Declared, chosen: Secrecy) -> Secrecy:
    """What the GM rolls in secret for a player character is kept from its player too."""
    for_a_player = viewer.is_gm and isinstance(declared, DeclaredRoll) and scene.members[declared.actor].role == "pc"
    return "blind" if for_a_player and chosen == "gm" else chosen


def check_cast(scene: Scene, viewer: Viewer, declared: Declared, known: Iterable[str] = ()) -> None:
    """A hidden foe gets the same refusal as one that does not exist."""
    for key in cast_of(scene, declared):
        if key not in known and not (scene.is_present(key) if viewer.is_gm else scene.is_seen(key)):
            raise Refused(GONE)


def cast_of(scene: Scene, declared: Declared) -> list[str]:
    keys = [getattr(declared, "actor", ""), *getattr(declared, "targets", ()), *getattr(declared, "alike", ())]
    if isinstance(declared, DeclaredRoll):
        keys += allies_in(scene.rules.options.read(declared.options))
    return list(dict.fromkeys(filter(None, keys)))


def tracks_for(state: State, cast: Iterable[str]) -> State:
    return {key: state[key] for key in (TABLE, *cast) if key in state}


def judged(now: Scene, then: Scene, viewer: Viewer, body: Body, declared: Declared, settings: RollSettings) -> Body:
    """The body with this declaration run in the scene `then`: on its stored faces first, and then on new ones."""
    # Whoever types the dice sees them, so a player's blind roll is always the app's.
    real = settings.real and (viewer.is_gm or body.secrecy != "blind")
    if real and not now.campaign.real_dice:
        raise Refused("The GM has switched real dice off for this campaign.")
    own = Dice({**settings.typed, **body.faces}, None) if real else Dice(body.faces, at_random)
    cup = Cup(own, Dice(body.faces))
    report = run(then, declared, cup, body.secrecy)
    typed = real and bool(own.used.keys() - body.faces.keys())
    keys = [*cast_of(then, declared), *filter(None, [viewer.character])]
    cast = {key: now.snapshot(key, sheet=True) for key in keys if key not in body.cast} | body.cast
    return replace(
        body,
        declared=declared,
        report=report,
        cast=cast,
        tracks=tracks_for(then.state, cast),
        faces=body.faces | own.used | cup.others.used,
        typists=tuple(dict.fromkeys((*body.typists, *[viewer.character] * typed))),
    )


def record(
    log: LogWriter, viewer: Viewer, made: Ruling, kind: Kind = "event", text: str = "", secrecy: Secrecy = "public"
) -> None:
    """A card with no dice. Whoever is hidden once it has taken effect is left off players' copies."""
    after = log.scene.after(made.effects)
    actor = viewer.character if kind == "note" else ""
    keys = [viewer.character, *(note.about for note in made.notes)]
    cast = {key: after.snapshot(key) for key in keys if key in after.members}
    report = Report(actor=actor, text=text, notes=made.notes, effects=made.effects)
    log.append(Body(kind=kind, report=report, author=viewer.character, secrecy=secrecy, cast=cast))
