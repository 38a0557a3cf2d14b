"""Real damage dice, which are typed once the hit is in the log, so that nobody can try faces until one hits."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from ...log.entries import Body, DeclaredAttack, LogEntry
from ...log.sight import Sight
from ...rules.dice.throwing import DiceNeeded
from ...rules.errors import Refused
from ..command import Context
from ..rolling import RollSettings
from .command import CardCommand, standing_roll, written_with
from .revising import CALLED_OFF, Revision, as_corrected, as_it_was, change, changed_verdicts, felled_by, noting, revise


@dataclass(frozen=True)
class TypeDamage(CardCommand):
    """It stays open when its game session closes. If real dice have been switched off, the app rolls."""

    for_players = True

    typed: Mapping[str, int] = field(default_factory=dict)

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        if not awaits_damage(sight, head):
            raise Refused("That card is not waiting for your dice.")

    def change_card(self, context: Context, head: LogEntry) -> None:
        settings = RollSettings(real=context.scene.campaign.real_dice, typed=self.typed)
        body = as_it_was(context, head.body, settings)
        if body.report.awaiting:
            raise DiceNeeded(body.report.awaiting)
        # The hits before it in a group's attack have had their damage since it was rolled.
        if body.follows and changed_verdicts(context, head) == set():
            body = as_corrected(context, head, body, standing_roll(head), settings)
        revise(context, Revision(head, body), *_called_off(context, head, body), refusable=False)


def awaits_damage(sight: Sight, head: LogEntry) -> bool:
    return bool(head.body.report.awaiting) and not head.body.undone and sight.viewer.plays(head.body.report.actor)


def next_awaiting_damage(sight: Sight, head: LogEntry) -> LogEntry | None:
    """This card if it waits for this viewer's dice; or else the next of its group that does."""
    if awaits_damage(sight, head):
        return head
    group = written_with(head, sight.viewer.campaign_id) if head.body.typists else []
    return next((each for each in group if awaits_damage(sight, each)), None)


def _called_off(context: Context, head: LogEntry, body: Body) -> Iterator[Revision]:
    """With real dice a group's attacks are all rolled first. Those on a target that now falls are undone."""
    fallen = felled_by(context.scene, body)
    for later in written_with(head, context.viewer.campaign_id) if fallen else ():
        declared = later.body.declared
        if isinstance(declared, DeclaredAttack) and fallen >= set(declared.targets) and not later.body.undone:
            yield Revision(later, replace(noting(later.body, change(context, CALLED_OFF)), undone=True))
