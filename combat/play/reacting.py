"""Reactions: what a character does about a roll that has been made. The roll is then judged again."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from ..log.entries import DeclaredAttack, DeclaredRoll, LogEntry
from ..log.sight import Sight
from ..log.state import read_fight
from ..rules import reactions
from ..rules.errors import Refused
from ..rules.ruleset import Reaction
from ..rules.tracks import TABLE
from ..rules.wording import Phrase
from .cards import CardCommand, same_dice
from .command import Context
from .revising import Revision, as_it_was, change, noting, revise

REACTED = Phrase("reacted", "used {reaction}")
REACTED_FOR = Phrase("reacted_for", "used {reaction} for")


class Opening(NamedTuple):
    """A reaction that may be taken."""

    reaction: Reaction
    place: int
    """Among the card's results."""
    row: int
    """Among those that this viewer is shown. It goes in the address, where `place` would count hidden targets."""
    who: str


@dataclass(frozen=True)
class React(CardCommand):
    """Nobody waits on a prompt, so a reaction stays open until the fight ends."""

    for_players = True

    reaction: str
    row: int
    typed: Mapping[str, int] = field(default_factory=dict)

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        self.opening(sight, head)

    def opening(self, sight: Sight, head: LogEntry) -> Opening:
        for opening in openings(sight, head):
            if (opening.reaction.key, opening.row) == (self.reaction, self.row):
                return opening
        raise Refused("That reaction is not open to you.")

    def change_card(self, context: Context, head: LogEntry) -> None:
        (reaction, place, _, who), body = self.opening(context.sight, head), head.body
        assert isinstance(body.declared, DeclaredRoll)
        about = () if who == context.viewer.character else (who,)
        said = change(context, REACTED_FOR if about else REACTED, about, body.cast[who].hidden, reaction=reaction.label)
        declared = replace(body.declared, reactions=(*body.declared.reactions, (reaction.key, place)))
        # A reaction is no occasion to judge the card in the light of other corrections. That is the GM's to ask for.
        body = as_it_was(context, replace(body, declared=declared), same_dice(context, body, self.typed))
        revise(context, Revision(head, noting(body, said)))


def openings(sight: Sight, head: LogEntry) -> Iterator[Opening]:
    body, scene, declared = head.body, sight.scene, head.body.declared
    if not scene.rules.reactions or not isinstance(declared, DeclaredRoll) or body.undone:
        return
    if head.session != scene.session or (body.secrecy != "public" and not sight.viewer.is_gm):
        return
    if read_fight(body.tracks.get(TABLE, {})).fights_ended != scene.fight.fights_ended:
        return
    results = body.report.results
    traits = declared.stats.get("traits") if isinstance(declared, DeclaredAttack) else None
    for reaction in scene.rules.reactions:
        for place, result in enumerate(results):
            who = declared.actor if reaction.to == "own_roll" else result.target
            settled = (reaction.key, place) in declared.reactions or place in declared.verdicts
            if (
                settled
                or declared.options.get(reaction.option)
                or not sight.viewer.plays(who)
                or who not in scene.members
            ):
                continue
            if not reactions.answers(reaction, results, place, traits if isinstance(traits, list) else ()):
                continue
            if reactions.can_react(reaction, scene.creature_with(who, body.tracks), scene.creature(who)):
                yield Opening(reaction, place, sum(not sight.hides(body, each.target) for each in results[:place]), who)
