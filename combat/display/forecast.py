"""The odds of an attack as one viewer may know them."""

from dataclasses import dataclass, replace
from fractions import Fraction

from ..log.sight import Sight
from ..play.attacks import parts_of
from ..rules.abilities.costs import pay
from ..rules.creature import MAX_DEFENSE
from ..rules.dice.distribution import NoOdds
from ..rules.dice.weights import Budget
from ..rules.errors import RulesError
from ..rules.odds import chances
from ..rules.resolve import plan_attack
from ..rules.ruleset import SomeAttack


@dataclass(frozen=True)
class Forecast:
    text: str
    brief: str = ""
    """The chance to hit alone, for a chip."""


def percent(chance: Fraction) -> str:
    """Rounded, but never to a certainty that is not one."""
    rounded = int(chance * 100 + Fraction(1, 2))
    if rounded in (0, 100) and chance not in (0, 1):
        return f"{min(max(float(chance) * 100, 0.1), 99.9):.1f}"
    return str(rounded)


def _span(worst: Fraction, best: Fraction) -> str:
    return f"{percent(worst)}%" if percent(worst) == percent(best) else f"{percent(worst)}–{percent(best)}%"


def stand_ins(sight: Sight, attack: SomeAttack, typed: int | None) -> list[SomeAttack]:
    """The attack against the hardest and the easiest target that fits what is known. Empty if nothing is."""
    key = attack.target.key
    low, high = sight.defense_range(key) if typed is None else (typed, typed)
    if attack.weapon.allows_save and not sight.knows_sheet(key):
        return []
    if (low, high) == (0, MAX_DEFENSE) and attack.weapon.rolls_to_hit:
        return []
    return [replace(attack, target=sight.as_known(key, defense)) for defense in dict.fromkeys((high, low))]


def each_part(sight: Sight, attack: SomeAttack) -> list[SomeAttack]:
    """Each different attack of a Multiattack; or else the attack itself. Raises Refused."""
    parts = {each.name: each.stats for each in parts_of(sight.scene, attack.actor.key, attack.ability)}
    read = sight.scene.rules.weapon.read
    return [replace(attack, weapon=read(stats), name=name) for name, stats in parts.items()] or [attack]


def check_allowed(sight: Sight, attack: SomeAttack) -> None:
    """Raises Refused if the rules forbid it or it cannot be paid for, as far as this viewer can tell."""
    known = replace(attack, target=sight.as_known(attack.target.key, 0))
    plan_attack(sight.scene.rules, known)
    sight.scene.rules.costs(attack if sight.viewer.is_gm else known)
    if attack.sustained_slot is None:
        pay(attack.actor, attack.table, attack.ability, attack.clock, attack.options.slot, attack.options.amount or 1)


def forecast(sight: Sight, attack: SomeAttack, typed: int | None, budget: Budget | None = None) -> Forecast:
    rules = sight.scene.rules
    try:
        check_allowed(sight, attack)
        attack = each_part(sight, attack)[0]
        ends = [chances(rules, each, budget) for each in stand_ins(sight, attack, typed)]
    except NoOdds:
        return Forecast("no odds")
    except RulesError:
        return Forecast("not allowed")
    if attack.weapon.always_lands:
        return Forecast("always hits" if attack.weapon.gives == "damage" else "")
    if not ends:
        word = "save" if attack.weapon.allows_save else rules.defense_words[attack.target.role]
        return Forecast(f"{word} unknown")
    hit, critical = _span(ends[0].hit, ends[-1].hit), _span(ends[0].critical, ends[-1].critical)
    return Forecast(
        f"{hit} to fail the save" if attack.weapon.allows_save else f"{hit} to hit · {critical} critical", hit
    )
