"""What `tohit play` prints after each step."""

from collections.abc import Iterable

from ..log.entries import LogEntry
from ..log.scene import Scene
from ..rules.documents import result_json
from ..rules.ruleset import SomeCreature


def answer(scene: Scene, cards: Iterable[LogEntry]) -> dict[str, object]:
    fight = scene.fight
    results = [
        result_json(result) | ({"target": card.body.cast[result.target].name} if result.target else {})
        for card in cards
        for result in card.body.report.results
    ]
    turn = scene.members[fight.turn[0]].name if fight.turn else None
    return {
        "results": results,
        "cast": {member.name: _creature(scene.creature(key)) for key, member in scene.members.items()},
        "table": _tracks(scene.table) | {"round": fight.round, "turn": turn},
    }


def _tracks(creature: SomeCreature) -> dict[str, object]:
    return {key: creature[key] for key in creature.tracks}


def _creature(creature: SomeCreature) -> dict[str, object]:
    return _tracks(creature) | {
        "conditions": [each.key for each in creature.conditions],
        "effects": [each.name for each in creature.statuses if not each.condition],
    }
