"""What all commands that roll dice share: who sees the roll, where its faces come from, and its card."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..log import reading
from ..log.entries import Body, Declared, DeclaredRoll, DeclaredWithSaves, Kind, LogEntry, Report
from ..log.scene import Scene
from ..rules.dice.notation import Secrecy
from ..rules.dice.throwing import Dice
from ..rules.errors import Refused
from ..rules.tracks import tracks_for
from .command import Context, check_seen
from .running import cast_of, rules_fingerprint, run


@dataclass(frozen=True)
class RollSettings:
    secrecy: Secrecy = "public"
    real: bool = False
    """The dice are thrown by hand."""
    typed: Mapping[str, int] = field(default_factory=dict)
    """The faces typed so far, by the keys of their dice."""


USUAL = RollSettings()


def most_secret(*choices: Secrecy) -> Secrecy:
    return max(choices, key=("public", "gm", "blind").index)


def roll(
    context: Context,
    kind: Kind,
    declared: Declared,
    settings: RollSettings,
    rolled: str = "",
    at_least: Secrecy = "public",
) -> LogEntry:
    """Add a card. `rolled` names the weapon or check, for a roll that a player could undo and make again."""
    scene, viewer = context.scene, context.viewer
    cast = cast_of(scene, declared)
    check_seen(context.sight, cast)
    secrecy = settings.secrecy
    # What the GM rolls in secret for a player character is kept from its player too.
    if secrecy == "gm" and viewer.is_gm and isinstance(declared, DeclaredRoll) and scene.creature(declared.actor).is_pc:
        secrecy = "blind"
    body = Body(
        kind=kind,
        report=Report(),
        author=viewer.character,
        secrecy=most_secret(secrecy, at_least),
        house_rules=scene.house.as_json(),
        party=scene.party,
        rolled=rolled,
    )
    if rolled and cast:
        body = _after_an_undo(scene, cast[0], body, settings)
    if isinstance(declared, DeclaredWithSaves) and body.secrecy == "public":
        declared = replace(declared, waits_for=own_savers(scene))
    return context.log.append(judged(context, scene, body, declared, settings))


def own_savers(scene: Scene) -> tuple[str, ...]:
    """Those who have a phone to roll their saves on, if the campaign lets them."""
    return tuple(each.key for each in scene.players if each.seat) if scene.campaign.players_save else ()


def _after_an_undo(scene: Scene, actor: str, body: Body, settings: RollSettings) -> Body:
    """Undoing a roll and making it again must not fish for a better one, nor give a secret roll a known face."""
    thread = scene.undone_roll(actor, body.rolled)
    undone = reading.head(scene.campaign.pk, thread) if thread else None
    if undone is None or undone.session != scene.session:
        return body
    if undone.body.typists:
        return replace(body, again_after=undone.thread, second_hand=True)
    if settings.real or body.secrecy != "public":
        return replace(body, again_after=undone.thread)
    return replace(body, faces=undone.body.faces, second_hand=True)


def judged(
    context: Context, then: Scene, body: Body, declared: Declared, settings: RollSettings, saves: Dice | None = None
) -> Body:
    """The body with this declaration run in the scene `then`: on its stored faces first, and then on new ones."""
    now, viewer = context.scene, context.viewer
    # Whoever types the dice sees them, so a player's blind roll is always the app's.
    real = settings.real and (viewer.is_gm or body.secrecy != "blind")
    if real and not now.campaign.real_dice:
        raise Refused("The GM has switched real dice off for this campaign.")
    own = Dice({**settings.typed, **body.faces}, None) if real else Dice(body.faces, context.source)
    saves = saves or Dice(body.faces, context.source)
    report = run(then, declared, own, saves, body.ruled_as or body.secrecy)
    typists = body.typists
    if real and own.used.keys() - body.faces.keys() and viewer.character not in typists:
        typists += (viewer.character,)
    keys = [key for key in (*cast_of(then, declared), viewer.character) if key and key not in body.cast]
    cast = {key: replace(now.snapshot(key), sheet=then.members[key].sheet.as_json()) for key in keys} | body.cast
    return replace(
        body,
        declared=declared,
        report=report,
        rules=rules_fingerprint(),
        cast=cast,
        tracks=tracks_for(then.state, cast),
        faces=body.faces | own.used | saves.used,
        typists=typists,
    )
