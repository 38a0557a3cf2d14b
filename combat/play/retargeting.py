"""Points a declared at other targets. What was ruled or used for one target does not pass to another."""

from msgspec.structs import replace

from ..log.entries import DeclaredAttack, Report
from ..rules.ruleset import Ruleset


def new_places(report: Report, targets: tuple[str, ...]) -> dict[int, int]:
    """Where each result that keeps its target will stand."""
    aimed = dict(enumerate(result.target for result in report.results))
    if report.shared:
        return {place: targets.index(key) for place, key in aimed.items() if key in targets}
    return {place: place for place, key in aimed.items() if targets[place % len(targets)] == key}


def retargeted(
    rules: Ruleset, declared: DeclaredAttack, targets: tuple[str, ...], places: dict[int, int]
) -> DeclaredAttack:
    own = {each.key for each in rules.reactions if each.to == "own_roll"}
    reactions = [(key, 0 if key in own else places.get(place)) for key, place in declared.reactions]
    return replace(
        declared,
        targets=targets,
        reactions=tuple((key, place) for key, place in reactions if place is not None),
        verdicts={places[place]: each for place, each in declared.verdicts.items() if place in places},
        damages={places[place]: each for place, each in declared.damages.items() if place in places},
    )
