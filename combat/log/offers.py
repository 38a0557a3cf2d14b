"""What a viewer may do about a card. Cards show these, and corrections are checked against the same."""

from collections.abc import Iterator
from typing import NamedTuple

from characters.access import Viewer

from ..rules.resolve import Result
from ..rules.ruleset import Reaction
from ..rules.tracks import TABLE
from .entries import Body, DeclaredAttack, DeclaredRoll, LogEntry
from .scene import FIGHTS_ENDED
from .sight import Sight


class Opening(NamedTuple):
    """A reaction that may be taken."""

    reaction: Reaction
    place: int
    """Among the card's results."""
    row: int
    """Among those that this viewer is shown. It goes in the address, where `place` would count hidden targets."""
    who: str


def is_own_roll(viewer: Viewer, body: Body) -> bool:
    return viewer.kind == "play" and body.author == viewer.character and body.declared is not None


def is_open(sight: Sight, entry: LogEntry) -> bool:
    """Cards of earlier game sessions are closed."""
    return entry.session == sight.scene.session and entry.body.kind not in ("turn", "session", "edit")


def may_correct(sight: Sight, entry: LogEntry) -> bool:
    """For a player it must also be their latest roll, which is looked up only when they try."""
    viewer, body = sight.viewer, entry.body
    if viewer.is_gm or not is_open(sight, entry):
        return is_open(sight, entry)
    # The GM has the last word.
    untouched = all(change.who or change.secret for change in body.history)
    return is_own_roll(viewer, body) and untouched and body.secrecy != "blind" and sight.scene.campaign.players_correct


def may_reveal(sight: Sight, entry: LogEntry) -> bool:
    return sight.viewer.is_gm and entry.body.secrecy != "public"


def may_type_damage(sight: Sight, entry: LogEntry) -> bool:
    report = entry.body.report
    return (
        bool(report.awaiting) and not entry.body.undone and is_open(sight, entry) and sight.viewer.plays(report.actor)
    )


def reactions(sight: Sight, entry: LogEntry) -> Iterator[Opening]:
    """Nobody waits on a prompt, so they stay open until the fight ends."""
    body, scene = entry.body, sight.scene
    declared = body.declared
    if not isinstance(declared, DeclaredRoll) or body.undone or not is_open(sight, entry):
        return
    if body.secrecy != "public" and not sight.viewer.is_gm:
        return
    if body.tracks.get(TABLE, {}).get(FIGHTS_ENDED) != scene.value(TABLE, FIGHTS_ENDED):
        return
    for reaction in scene.rules.reactions:
        for place, result in enumerate(body.report.results):
            who = declared.actor if reaction.to == "own_roll" else result.target
            if not sight.viewer.plays(who) or who not in scene.members or place in declared.verdicts:
                continue
            taken = (reaction.key, place) in declared.reactions or declared.options.get(reaction.option)
            if not taken and _answers(reaction, body, place, result) and reaction.able(scene.creature(who)):
                row = sum(not sight.hides(body, each.target) for each in body.report.results[:place])
                yield Opening(reaction, place, row, who)


def _answers(reaction: Reaction, body: Body, place: int, result: Result) -> bool:
    outcome = result.outcome
    if isinstance(body.declared, DeclaredAttack) and reaction.not_against in body.declared.stats.get("traits", ()):
        return False
    if status := reaction.status:
        # It lasts, so it is offered once for a card, and not to someone who has it.
        earlier = any(each.target == result.target and each.outcome.lands for each in body.report.results[:place])
        raised = any(effect.subject == result.target and effect.track == status.track for effect in body.effects)
        if earlier or raised or status.track in body.tracks.get(result.target, {}):
            return False
    match reaction.to:
        case "hit":
            return not result.saving and outcome.lands
        case "damage":
            return result.damage is not None and result.damage.dealt > 0
        case "failed_save":
            return bool(result.saving) and not outcome.lands
    return place == 0 and result.roll is not None and not result.saving and not outcome.lands
