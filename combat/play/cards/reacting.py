"""Reactions: what a character does about a roll that has been made. The roll is then judged again."""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from ...log import reading
from ...log.entries import Answer, Body, Braced, DeclaredAttack, DeclaredRoll, DeclaredWithSaves, LogEntry
from ...log.scene import Scene
from ...log.sight import Sight
from ...log.state import read_fight
from ...rules import reactions
from ...rules.errors import Refused
from ...rules.ruleset import SomeCreature
from ...rules.tracks import TABLE, tracks_for
from ...rules.wording import Phrase
from ..command import Context
from ..running.answered import answered
from .answering import OFFERED, Moment
from .catching_up import revise_and_catch_up
from .command import CardCommand, same_dice
from .revising import Revision, as_it_was, change, noting

REACTED = Phrase("reacted", "used {reaction}")
REACTED_FOR = Phrase("reacted_for", "used {reaction} for")


class Opening(NamedTuple):
    """A reaction that may be taken: one of the ruleset's own, or with an `answer`, an ability."""

    key: str
    label: str
    place: int
    """Among the card's results."""
    row: int
    """Among the rows that this viewer is shown. It goes in the address, where `place` would count hidden targets."""
    who: str
    answer: Answer | None = None

    @property
    def slot(self) -> int:
        return self.answer.slot if self.answer else 0

    @property
    def grows_with_slot(self) -> bool:
        """An answer has only the one target, so only more damage counts."""
        return self.answer is not None and "higher_damage" in self.answer.stats


@dataclass(frozen=True)
class React(CardCommand):
    """Nobody waits on a prompt, so a reaction stays open until the fight ends."""

    for_players = True

    reaction: str
    row: int
    typed: Mapping[str, int] = field(default_factory=dict)
    slot: int = 0
    """With 0, the lowest that is left."""
    who: str = ""
    """Needed only where two could take it."""

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        self.opening(sight, head)

    def opening(self, sight: Sight, head: LogEntry) -> Opening:
        for each in openings(sight, head):
            is_named = each.key == self.reaction and each.row == self.row
            if is_named and self.slot in (0, each.slot) and self.who in ("", each.who):
                return each
        raise Refused("That reaction is not open to you.")

    def change_card(self, context: Context, head: LogEntry) -> None:
        (key, label, place, _, who, answer), body = self.opening(context.sight, head), head.body
        declared = body.declared
        if answer:
            assert isinstance(declared, DeclaredWithSaves)
            declared = replace(declared, answers=(*declared.answers, answer))
        elif isinstance(declared, DeclaredRoll):
            declared = replace(declared, reactions=(*declared.reactions, (key, place)))
        else:
            assert isinstance(declared, DeclaredWithSaves)
            braced = Braced(reaction=key, who=who, name=body.report.results[place].name)
            declared = replace(declared, braced=(*declared.braced, braced))
        body = with_tracks_of(context, head, body, who)
        # A reaction is no occasion to judge the card in the light of other corrections. That is the GM's to ask for.
        body = as_it_was(context, replace(body, declared=declared), same_dice(context, body, self.typed))
        about = () if who == context.viewer.character else (who,)
        secret = body.cast[who].hidden or bool(answer and context.scene.alias(who))
        said = change(context, REACTED_FOR if about else REACTED, about, secret, reaction=label)
        guarded = "" if who == body.report.actor else head.body.report.results[place].target
        revise_and_catch_up(context, Revision(head, noting(body, said)), guarded)


def with_tracks_of(context: Context, head: LogEntry, body: Body, who: str) -> Body:
    """With those that a newcomer to the card had at the time."""
    if who in body.cast:
        return body
    before = reading.state_before(context.viewer.campaign_id, head.thread)
    return replace(body, tracks=tracks_for(before, [who]) | body.tracks | {who: before.get(who, {})})


def is_open(sight: Sight, head: LogEntry) -> bool:
    """Whether this viewer could still answer the card."""
    body, scene = head.body, sight.scene
    if body.undone or head.session != scene.session or not sight.sees_outcome(body):
        return False
    return read_fight(body.tracks.get(TABLE, {})).fights_ended == scene.fight.fights_ended


def openings(sight: Sight, head: LogEntry) -> list[Opening]:
    return sight.scene.once((openings, sight.viewer, head.ref), lambda: list(_openings(sight, head)))


def _openings(sight: Sight, head: LogEntry) -> Iterator[Opening]:
    body, scene, declared = head.body, sight.scene, head.body.declared
    if not isinstance(declared, DeclaredWithSaves) or not is_open(sight, head):
        return
    able = [key for key in answerers(scene) if sight.viewer.plays(key)]
    if not able and not any(map(sight.viewer.plays, body.cast)):
        return
    row = 0
    for place, own in enumerate(body.report.results):
        for result in own.with_saves:
            if result is own and isinstance(declared, DeclaredRoll):
                yield from _ruleset_reactions(sight, body, declared, place, row)
            elif result is own:
                yield from _against_plain_damage(sight, body, declared, place, row)
            moment = Moment(scene, body, declared, place, result)
            for answer in (each for who in able for each in moment.answers(who)):
                yield Opening(answer.key, answer.name, place, row, answer.who, answer)
            row += not sight.hides(body, result.target)


def answerers(scene: Scene) -> list[str]:
    """Those at the table who have an ability, or hold a die, that a card could offer."""

    def could_answer(creature: SomeCreature) -> bool:
        held = any("offered" in each.grants for each in creature.statuses)
        return held or any(each.stats.when in OFFERED for each in creature.abilities)

    return scene.settled(
        answerers, lambda: [each.key for each in scene.present if could_answer(scene.creature(each.key))]
    )


def _ruleset_reactions(sight: Sight, body: Body, declared: DeclaredRoll, place: int, row: int) -> Iterator[Opening]:
    scene, results = sight.scene, body.report.results
    if results[place].waiting or place in declared.verdicts or (body.secrecy != "public" and not sight.viewer.is_gm):
        return
    own = results[place]
    if not (scene.rules.reactions and any(map(sight.viewer.plays, (declared.actor, own.target)))):
        return
    # It is all one blow, so damage that came with a further save counts.
    hurt = (each.damage for each in own.with_saves if each.target == own.target and each.damage and each.damage.dealt)
    results = (*results[:place], dataclasses.replace(own, damage=next(hurt, None)), *results[place + 1 :])
    traits = declared.stats.get("traits") if isinstance(declared, DeclaredAttack) else None
    for reaction in scene.rules.reactions:
        who = declared.actor if reaction.to == "own_roll" else results[place].target
        settled = (reaction.key, place) in declared.reactions or declared.options.get(reaction.option)
        if settled or not sight.viewer.plays(who) or who not in scene.members:
            continue
        if not reactions.answers(reaction, results, place, traits if isinstance(traits, list) else ()):
            continue
        if reactions.can_react(reaction, scene.creature_with(who, body.tracks), scene.creature(who)):
            yield Opening(reaction.key, reaction.label, place, row, who)


def _against_plain_damage(
    sight: Sight, body: Body, declared: DeclaredWithSaves, place: int, row: int
) -> Iterator[Opening]:
    """Damage that is no attack: the GM's own, or what comes as a turn starts."""
    scene, results = sight.scene, body.report.results
    who, name = results[place].target, results[place].name
    if who not in scene.members or not sight.viewer.plays(who):
        return
    for reaction in (each for each in scene.rules.reactions if each.to == "damage"):
        if reaction.key in answered(declared, who, name) or not reactions.answers(reaction, results, place, ()):
            continue
        if reactions.can_react(reaction, scene.creature_with(who, body.tracks), scene.creature(who)):
            yield Opening(reaction.key, reaction.label, place, row, who)
