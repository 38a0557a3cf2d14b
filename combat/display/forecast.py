"""The odds of an attack as one viewer may know them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ..log.sight import Sight
from ..play.attacks import parts_of
from ..rules.abilities.costs import pay
from ..rules.creature import MAX_DEFENSE
from ..rules.dice.distribution import NoOdds
from ..rules.dice.weights import Budget
from ..rules.errors import CannotPay, RulesError
from ..rules.odds import chances, odds
from ..rules.resolve import plan_attack
from ..rules.ruleset import SomeAttack

MOST_ERROR = Fraction(10, 100)
"""An estimate is given only if the real chance must be this near it."""
WIDEST_RANGE = 4


@dataclass(frozen=True)
class Forecast:
    text: str
    brief: str = ""
    """The chance to hit alone, for a chip."""
    refused: bool = False
    """The rules forbid it, and `text` says why."""


def percent(chance: Fraction) -> str:
    """Rounded, but never to a certainty that is not one."""
    rounded = int(chance * 100 + Fraction(1, 2))
    if rounded in (0, 100) and chance not in (0, 1):
        return f"{min(max(float(chance) * 100, 0.1), 99.9):.1f}"
    return str(rounded)


def estimate(worst: Fraction, best: Fraction) -> str:
    """For a chance that lies between these. Empty if no one figure is honest."""
    if percent(worst) == percent(best):
        return f"{percent(worst)}%"
    middle = Fraction(min(max(round((worst + best) * 10), 1), 19), 20)
    return f"about {percent(middle)}%" if max(abs(middle - worst), abs(best - middle)) <= MOST_ERROR else ""


def telling_range(sight: Sight, key: str) -> tuple[int, int] | None:
    """What this viewer knows of a defense, once that is enough to put a figure on Roll."""
    low, high = sight.defense_range(key)
    return (low, high) if high - low <= WIDEST_RANGE else None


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


def forecast(
    sight: Sight, attack: SomeAttack, typed: int | None, budget: Budget | None = None, targets: Sequence[str] = ()
) -> Forecast:
    """A few words for the Roll button. With a `budget`, only the chance to hit is wanted."""
    rules, weapon = sight.scene.rules, attack.weapon
    try:
        check_allowed(sight, attack)
        is_area = weapon.covers_area and weapon.gives == "damage" and bool(weapon.damage)
        if sight.viewer.is_gm and budget is None and (weapon.sequence or is_area):
            return _expected_damage(sight, attack, targets)
        attack = each_part(sight, attack)[0]
        is_vague = attack.weapon.rolls_to_hit and typed is None and not telling_range(sight, attack.target.key)
        ends = [] if is_vague else [chances(rules, each, budget) for each in stand_ins(sight, attack, typed)]
    except NoOdds:
        return Forecast("no odds")
    except CannotPay as reason:
        return Forecast(reason.brief, refused=True)
    except RulesError as reason:
        return Forecast(str(reason).removesuffix("."), refused=True)
    if attack.weapon.always_lands:
        return Forecast("always hits" if attack.weapon.gives == "damage" else "")
    if not ends:
        word = "save" if attack.weapon.allows_save else rules.defense_words[attack.target.role]
        return Forecast(f"{word} unknown")
    chance = estimate(ends[0].hit, ends[-1].hit)
    if not chance or chance.startswith("about"):
        return Forecast(chance or "odds unknown", chance)
    return Forecast(f"{chance} they fail" if attack.weapon.allows_save else f"{chance} to hit", chance)


def _expected_damage(sight: Sight, attack: SomeAttack, targets: Sequence[str]) -> Forecast:
    """Of a whole Multiattack, or of an area on one target. With several targets, it is their mean."""
    scene = sight.scene
    names = [each.name for each in parts_of(scene, attack.actor.key, attack.ability)] or [attack.name]
    struck = [scene.creature(key) for key in targets if sight.sees(key)] or [attack.target]
    total = sum(
        odds(scene.rules, replace(part, target=target)).mean_damage * names.count(part.name)
        for part in each_part(sight, attack)
        for target in struck
    )
    each = " each" if len(targets) > 1 and not attack.weapon.sequence else ""
    return Forecast(f"about {round(total / len(struck))} damage{each}")
