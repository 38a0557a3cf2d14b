"""What a viewer could do just now. Every button on a card or in the roster is a command that passed its own check."""

from collections.abc import Iterator

from ..log.entries import LogEntry
from ..log.sight import Sight
from ..rules.errors import Refused
from .cards.command import CardCommand, CardRef
from .cards.corrections import Redo, Rejudge, Reveal, Undo
from .cards.fixing import Fix
from .cards.reacting import Opening, React, openings
from .cards.real_damage import TypeDamage
from .cards.saves import RollSave, RollTheRest
from .cards.teamwork import UseOtherRoll
from .checks import RollCheck
from .command import allows, may_give


def on_card(sight: Sight, head: LogEntry) -> Iterator[CardCommand]:
    ref = CardRef.of(head)
    commands: list[CardCommand] = [TypeDamage(ref)]
    commands += [React(ref, each.key, each.row, slot=each.slot, who=each.who) for each in _worth_a_button(sight, head)]
    commands += [Reveal(ref), Rejudge(ref)] if head.body.flagged else [Reveal(ref)]
    for command in (*commands, UseOtherRoll(ref), Undo(ref), Redo(ref), Fix(ref)):
        if may_give(sight.viewer, type(command)):
            try:
                command.check_card(sight, head)
            except Refused:
                continue
            yield command


def _worth_a_button(sight: Sight, head: LogEntry) -> Iterator[Opening]:
    """A higher slot has a button only where it adds something."""
    seen = set()
    for each in openings(sight, head):
        if each.grows_with_slot or (each.key, each.row, each.who) not in seen:
            seen.add((each.key, each.row, each.who))
            yield each


def due_saves(sight: Sight, head: LogEntry) -> Iterator[RollSave | RollTheRest]:
    owing = dict.fromkeys(each.target for each in head.body.report.waiting)
    commands: list[RollSave | RollTheRest] = [RollTheRest(head.body.card)] if owing else []
    commands += [RollSave(head.body.card, key) for key in owing if key == sight.viewer.character]
    return (command for command in commands if allows(sight, command))


def due_checks(sight: Sight, key: str) -> Iterator[RollCheck]:
    """Rolls that the GM has asked this character for, then those that the rules offer just now."""
    scene, options = sight.scene, sight.scene.rules.options()
    asked = [RollCheck(key, check, options, asked=True) for check in scene.rules.check if scene.request(key, check)]
    offered = [RollCheck(key, check.key, options) for check in scene.rules.checks if check.offered]
    return (command for command in (*asked, *offered) if allows(sight, command))
