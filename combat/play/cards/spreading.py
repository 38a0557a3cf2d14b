"""Choosing who else an attack reaches. The table knows where people stand, so it is a button on the card."""

from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from ...log.entries import DeclaredAttack, LogEntry
from ...log.sight import Sight
from ...rules.errors import Refused
from ...rules.teamwork import Spread, TeamRuleset, are_alike
from ...rules.wording import Phrase
from ..command import Context
from ..running.spreading import reached, spreads_of
from .command import CardCommand, same_dice
from .reacting import is_open, with_tracks_of
from .revising import Revision, as_it_was, change, noting, revise

REACHED = Phrase("reached", "had this reach")


class Reach(NamedTuple):
    """A spread that is still open to a viewer."""

    spread: Spread
    choices: list[str]
    most: int


@dataclass(frozen=True)
class SpreadTo(CardCommand):
    for_players = True

    name: str
    targets: tuple[str, ...]

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        reach = reach_named(sight, head, self.name)
        if not self.targets or not set(self.targets) <= set(reach.choices):
            raise Refused("Choose among those that it can reach.")
        if len(set(self.targets)) > reach.most:
            raise Refused(f"It reaches only {reach.most} more.")

    def change_card(self, context: Context, head: LogEntry) -> None:
        body, declared = head.body, head.body.declared
        assert isinstance(declared, DeclaredAttack)
        for key in self.targets:
            body = with_tracks_of(context, head, body, key)
        spread = tuple(dict.fromkeys((*declared.spread, *((self.name, key) for key in self.targets))))
        body = as_it_was(
            context, replace(body, declared=replace(declared, spread=spread)), same_dice(context, body, {})
        )
        seen = tuple(key for key in self.targets if not context.scene.is_hidden(key))
        revise(context, Revision(head, noting(body, change(context, REACHED, seen or self.targets, secret=not seen))))


def reach_named(sight: Sight, head: LogEntry, name: str) -> Reach:
    for reach in reaches(sight, head):
        if reach.spread.name == name:
            return reach
    raise Refused("That is not open to you on this card.")


def reaches(sight: Sight, head: LogEntry) -> list[Reach]:
    scene, body, declared = sight.scene, head.body, head.body.declared
    if not (isinstance(scene.rules, TeamRuleset) and isinstance(declared, DeclaredAttack)):
        return []
    attackers = (declared.actor, *(each.who for each in declared.joined))
    if not any(map(sight.viewer.plays, attackers)) or not is_open(sight, head):
        return []
    # Few cards have one, and the sheets as they were take time to read.
    if not any(scene.rules.can_spread(scene.members[key].sheet) for key in body.cast if key in scene.members):
        return []
    then, found = scene.as_recorded(body, body.tracks), []
    for spread in spreads_of(then, declared, body.report.results):
        taken = reached(then, declared, spread)
        done = {*taken, *spread.at_once, *(declared.targets if spread.like else ())}
        able = (each.key for each in sight.members if each.key not in done and spread.reaches(scene.creature(each.key)))
        choices = [key for key in able if sight.viewer.is_gm or _tells_nothing(sight, head, spread, key)]
        most = len(choices) if spread.most is None else min(len(choices), spread.most - len(taken))
        if most:
            found.append(Reach(spread, choices, most))
    return found


def _tells_nothing(sight: Sight, head: LogEntry, spread: Spread, key: str) -> bool:
    """A player chooses only among foes that are plainly the same as the one that they struck."""
    scene, struck = sight.scene, spread.like
    if struck not in scene.members or sight.hides(head.body, struck) or scene.alias(struck) or scene.alias(key):
        return False
    one, other = scene.members[struck], scene.members[key]
    return one.group == other.group and are_alike(one.sheet, other.sheet)
