"""What a viewer could do just now. Every button on a card or in the roster is a command that passed its own check."""

from collections.abc import Iterator

from ..log.entries import LogEntry
from ..log.sight import Sight
from ..rules.errors import Refused
from .cards import CardCommand, CardRef, Redo, Rejudge, Reveal, Undo
from .checks import RollCheck
from .command import allows, may_give
from .fixing import Fix
from .reacting import React, openings
from .real_damage import TypeDamage


def on_card(sight: Sight, head: LogEntry) -> Iterator[CardCommand]:
    ref = CardRef.of(head)
    commands: list[CardCommand] = [TypeDamage(ref)]
    commands += [React(ref, each.reaction.key, each.row) for each in openings(sight, head)]
    commands += [Reveal(ref), Rejudge(ref)] if head.body.flagged else [Reveal(ref)]
    for command in (*commands, Undo(ref), Redo(ref), Fix(ref)):
        if may_give(sight.viewer, type(command)):
            try:
                command.check_card(sight, head)
            except Refused:
                continue
            yield command


def due_checks(sight: Sight, key: str) -> Iterator[RollCheck]:
    """Rolls that the GM has asked this character for, then those that the rules offer just now."""
    scene, options = sight.scene, sight.scene.rules.options()
    asked = [RollCheck(key, check, options, asked=True) for check in scene.rules.check if scene.request(key, check)]
    offered = [RollCheck(key, check.key, options) for check in scene.rules.checks if check.offered]
    return (command for command in (*asked, *offered) if allows(sight, command))
