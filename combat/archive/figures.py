"""What `verify` compares: an entry's faces, figures and effects, and none of its words."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ..log.entries import Body, DeclaredAttack, Report
from ..play.running.blows import STAYS_UP
from ..rules.resolve import Result
from ..rules.terms import Rolled, total_of
from ..rules.tracks import CONCENTRATING, CONCENTRATION, STATUS, Effect, State, concentration_of


def figures(report: Report, before: State) -> object:
    """Clearing a track that was clear already is left out, so that a later release may have more tracks."""
    effects = [_unnamed(each) for each in report.effects if not _clears_nothing(each, before)]
    return [_result(each) for each in report.results], effects, [die.key for die in report.awaiting]


def _clears_nothing(effect: Effect, before: State) -> bool:
    if effect.op == "expire":
        held = {concentration_of(key) for key in before if CONCENTRATING in before[key]}
        return all(moment.startswith(f"{CONCENTRATION}:") and moment not in held for moment in effect.value)
    return effect.op == "set" and effect.value is None and effect.track not in before.get(effect.subject, {})


def _result(result: Result) -> object:
    roll, damage = result.roll, result.damage
    return (
        result.target,
        replace(result.outcome, reason=""),
        roll and (roll.total, _terms(roll.natural), _terms(roll.terms)),
        result.defense,
        damage and (_terms(damage.terms), [(each.rolled, each.dealt) for each in damage.portions]),
        result.hp_marked,
        result.healing and (_terms(result.healing.terms), result.healing.dealt),
        result.waiting,
        [_result(each) for each in result.saves],
    )


def _terms(terms: Iterable[Rolled]) -> object:
    return [(term.value, term.faces) for term in terms if term.counted and term.value is not None]


def _unnamed(effect: Effect) -> Effect:
    """A status goes by its track."""
    if effect.track.startswith(STATUS) and effect.value:
        return replace(effect, value={name: each for name, each in effect.value.items() if name not in ("name", "key")})
    return effect


def adds_up(body: Body) -> bool:
    """What holds under any rules: the faces shown are those stored, and totals are the sums of their terms."""
    stored = {(int(die[1]), face) for key, face in body.faces.items() if (die := re.search(r":d([0-9]+):[^:]*$", key))}
    for result in (each for own in body.report.results for each in own.with_saves):
        rolled = (*result.roll.natural, *result.roll.terms) if result.roll else ()
        dealt = result.damage.terms if result.damage else ()
        if any(
            (face.sides, face.value) not in stored
            for term in (*rolled, *dealt, *(result.healing.terms if result.healing else ()))
            for face in term.faces
        ):
            return False
        if result.roll and result.roll.total != total_of(rolled):
            return False
        for portion in result.damage.portions if result.damage and dealt else ():
            whole = max(0, total_of(term for term in dealt if term.type == portion.type))
            halved, resisted = (
                bool(result.saving) and (result.outcome.lands or portion.rolled == whole // 2),
                bool(portion.note),
            )
            if (portion.rolled != whole and not halved) or (portion.dealt != portion.rolled and not resisted):
                return False
    return _lands_as_shown(body)


def _lands_as_shown(body: Body) -> bool:
    """A critical hit has its damage, and what is drained from a target is the damage that it is shown taking."""
    report, stats = body.report, body.declared.stats if isinstance(body.declared, DeclaredAttack) else {}
    hurts = "damage" in stats and "does" not in stats
    results = [each for own in report.results for each in own.with_saves]
    if hurts and not report.awaiting and any(each.outcome.critical and not each.damage for each in report.results):
        return False
    for key in {each.target for each in results if each.damage and each.hp_marked is None}:
        drains = [each.amount for each in report.effects if (each.op, each.subject) == ("drain", key)]
        dealt = sum(each.damage.dealt for each in results if each.target == key and each.damage)
        stayed_up = any(note.phrase == STAYS_UP.key for each in results for note in each.notes)
        if drains and sum(drains) != dealt and not stayed_up:
            return False
    return True
