"""Changes an earlier card. Its rule runs again on the stored faces; later cards are flagged, never judged again."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from characters.access import Viewer

from ..display.cards import card_for
from ..log import offers, reading
from ..log.entries import Body, Change, Declared, DeclaredRoll, LogEntry, Report
from ..log.scene import Scene
from ..log.sight import Sight
from ..log.writer import LogWriter
from ..rules.dice.throwing import Dice, DiceNeeded
from ..rules.errors import Refused, RulesError
from ..rules.tracks import TABLE, State
from .rolls import RollSettings, cast_of, check_cast, judged, tracks_for
from .running import Cup, run

NOT_YOURS = "That card is not yours to change."
CLOSED = "That card is from an earlier game session, and is closed."


class Seen(NamedTuple):
    """A card, in the version that its corrector was looking at."""

    card: str
    version: str


def _current(sight: Sight, seen: Seen) -> LogEntry:
    """A card that this viewer is not shown gets the same refusal as one that does not exist."""
    head = reading.head_of_card(sight.viewer.campaign_id, seen.card)
    if head is None or card_for(sight, head) is None:
        raise Refused("That card is not in the log.")
    if head.body.version != seen.version:
        raise Refused("Someone has just changed this card. Look at it again, then make your change.")
    return head


def correctable(sight: Sight, seen: Seen) -> LogEntry:
    """A card that this viewer may correct."""
    head, viewer = _current(sight, seen), sight.viewer
    if head.session != sight.scene.session:
        raise Refused(CLOSED)
    if not offers.may_correct(sight, head):
        raise Refused(NOT_YOURS)
    if not viewer.is_gm and reading.latest_roll(viewer.campaign_id, viewer.character) != head.thread:
        raise Refused("You can correct only your latest roll. Ask the GM.")
    return head


def standing_roll(head: LogEntry) -> Declared:
    if head.body.declared is None:
        raise Refused("This card has no dice to keep. Undo it instead.")
    if head.body.undone:
        raise Refused("That card is undone. Redo it first.")
    return head.body.declared


def set_undone(log: LogWriter, viewer: Viewer, seen: Seen, undone: bool) -> None:
    head = correctable(Sight(viewer, log.scene), seen)
    if head.body.undone == undone:
        raise Refused(f"That card is {'already' if undone else 'not'} undone.")
    change = Change(who=viewer.character, text="undid this" if undone else "redid this")
    withdrawn = head.thread if undone and not viewer.is_gm and not head.body.typists else 0
    _revise(log, head, replace(head.body, undone=undone, withdrawn=withdrawn), [change])


def amend(
    log: LogWriter, viewer: Viewer, head: LogEntry, declared: Declared, changes: list[Change], settings: RollSettings
) -> None:
    """`head` comes from `correctable`."""
    check_cast(log.scene, viewer, declared, known=head.body.cast)
    _rerun(log, viewer, head, declared, changes, settings)


def rejudge(log: LogWriter, viewer: Viewer, seen: Seen, typed: Mapping[str, int]) -> None:
    """As it was declared, in the light of corrections to earlier cards."""
    head = correctable(Sight(viewer, log.scene), seen)
    declared, change = standing_roll(head), Change(who=viewer.character, text="had this judged again")
    try:
        _rerun(log, viewer, head, declared, [change], _same_dice(log.scene, viewer, head.body, typed))
    except Refused as reason:
        raise Refused(f"As corrected, this could not have happened. {reason} Undo it, or let it stand.") from None


def react(log: LogWriter, viewer: Viewer, seen: Seen, key: str, row: int, typed: Mapping[str, int]) -> None:
    sight = Sight(viewer, log.scene)
    head = _current(sight, seen)
    declared = head.body.declared
    opening = next(
        (each for each in offers.reactions(sight, head) if (each.reaction.key, each.row) == (key, row)), None
    )
    if opening is None or not isinstance(declared, DeclaredRoll):
        raise Refused("That reaction is not open to you.")
    about = () if opening.who == viewer.character else (opening.who,)
    text = f"used {opening.reaction.label}{' for' * len(about)}"
    change = Change(who=viewer.character, text=text, about=about, secret=head.body.cast[opening.who].hidden)
    declared = replace(declared, reactions=(*declared.reactions, (key, opening.place)))
    # A reaction is no occasion to judge the card in the light of other corrections. That is the GM's to ask for.
    settings = _same_dice(log.scene, viewer, head.body, typed)
    _revise(log, head, _as_it_was(log.scene, viewer, replace(head.body, declared=declared), settings), [change])


def awaited(sight: Sight, seen: Seen) -> LogEntry:
    """A card that waits for this viewer's damage dice."""
    head = _current(sight, seen)
    if not offers.may_type_damage(sight, head):
        raise Refused("That card is not waiting for your dice.")
    return head


def type_damage(log: LogWriter, viewer: Viewer, seen: Seen, settings: RollSettings) -> None:
    head = awaited(Sight(viewer, log.scene), seen)
    body = _as_it_was(log.scene, viewer, head.body, settings)
    if body.report.awaiting:
        raise DiceNeeded(body.report.awaiting)
    _revise(log, head, body, [])


def reveal(log: LogWriter, viewer: Viewer, seen: Seen) -> None:
    sight = Sight(viewer, log.scene)
    head = _current(sight, seen)
    if not offers.may_reveal(sight, head):
        raise Refused(NOT_YOURS)
    body = replace(head.body, secrecy="public")
    if offers.is_open(sight, head):
        body = _as_it_was(log.scene, viewer, body, _same_dice(log.scene, viewer, body, {}))
    else:
        body = replace(body, ruled_as=head.body.secrecy)
    _revise(log, head, body, [Change(who="", text="revealed this")])


def step_back(log: LogWriter) -> None:
    thread = log.scene.value(TABLE, "last_turn")
    head = reading.head(log.scene.campaign.pk, thread) if thread else None
    if head is None:
        raise Refused("No turn has been taken yet.")
    if head.session != log.scene.session:
        raise Refused("That turn began in an earlier game session, which is closed.")
    _revise(log, head, replace(head.body, undone=True), [])


def _same_dice(scene: Scene, viewer: Viewer, body: Body, typed: Mapping[str, int]) -> RollSettings:
    """Real dice stay real, and only whoever plays the roller may type them."""
    real = scene.campaign.real_dice and bool(body.typists or body.report.awaiting)
    return RollSettings(real=real, typed=typed if viewer.plays(body.report.actor) else {})


def _as_it_was(scene: Scene, viewer: Viewer, body: Body, settings: RollSettings) -> Body:
    """Run again on the tracks that it first saw, so that nothing already shown can change."""
    return (
        judged(scene, scene.as_recorded(body, body.tracks), viewer, body, body.declared, settings)
        if body.declared
        else body
    )


def _rerun(
    log: LogWriter, viewer: Viewer, head: LogEntry, declared: Declared, changes: list[Change], settings: RollSettings
) -> None:
    before = reading.state_before(viewer.campaign_id, head.thread)
    body = judged(log.scene, log.scene.as_recorded(head.body, before), viewer, head.body, declared, settings)
    _revise(log, head, replace(body, flagged=False), changes, before)


def _revise(log: LogWriter, head: LogEntry, body: Body, changes: list[Change], before: State | None = None) -> None:
    before = reading.state_before(log.scene.campaign.pk, head.thread) if before is None else before
    for entry, state in log.revise(head, replace(body, history=(*body.history, *changes)), before):
        if entry.body.declared and not entry.body.undone:
            stale = _would_differ(log.scene, entry.body, state)
            if stale != entry.body.flagged:
                log.flag(entry, stale)


def _would_differ(scene: Scene, body: Body, state: State) -> bool:
    if body.declared and tracks_for(state, cast := cast_of(scene, body.declared)) == tracks_for(body.tracks, cast):
        return False
    try:
        return replay(scene, body, state) != body.report
    except (RulesError, DiceNeeded):
        return True


def replay(scene: Scene, body: Body, state: State) -> Report:
    """What the rule makes of a card's declared and stored faces, with these tracks."""
    if body.declared is None:
        return body.report
    stored = Dice(body.faces, None)
    return run(scene.as_recorded(body, state), body.declared, Cup(stored, stored), body.ruled_as or body.secrecy)
