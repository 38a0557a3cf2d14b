"""What `tohit play` prints after each step."""

from collections.abc import Iterable

from ..log.countdowns import countdowns
from ..log.entries import LogEntry
from ..log.scene import Scene
from ..rules.abilities.costs import uses_left
from ..rules.abilities.lasting import Clock
from ..rules.documents import result_json
from ..rules.ruleset import SomeCreature
from ..rules.tracks import SLOT


def answer(scene: Scene, cards: Iterable[LogEntry]) -> dict[str, object]:
    fight = scene.fight
    results = [
        result_json(result) | ({"target": card.body.cast[result.target].name} if result.target else {})
        for card in cards
        for own in card.body.report.results
        for result in own.with_saves
        if result.outcome.verdict or result.roll or result.damage or result.healing or not result.name
    ]
    turn = scene.members[fight.turn[0]].name if fight.turn else None
    counting = {each.setup.name: each.left for each in countdowns(scene)}
    return {
        "results": results,
        "cast": {member.name: _creature(scene.creature(key), scene.clock) for key, member in scene.members.items()},
        "table": _tracks(scene.table)
        | {"round": fight.round, "turn": turn}
        | ({"countdowns": counting} if counting else {}),
    }


def _tracks(creature: SomeCreature) -> dict[str, object]:
    return {key: creature[key] for key in creature.tracks}


def _creature(creature: SomeCreature, clock: Clock) -> dict[str, object]:
    left = {each.name: uses_left(creature, each, clock) for each in creature.abilities}
    return _tracks(creature) | {
        "conditions": [each.key for each in creature.conditions],
        "effects": list(dict.fromkeys(each.name for each in creature.statuses if not each.condition)),
        "slots": [creature[f"{SLOT}{level + 1}"] for level in range(len(creature.sheet.spell_slots))],
        "left": {name: count for name, count in left.items() if count is not None},
        "concentrating": creature.concentrating or None,
    }
