"""The numbers that an ability comes to in one character's hands."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from combat.rules.abilities.owned import Owned
from combat.rules.attack import Attack, Weapon
from combat.rules.creature import Sheet
from combat.rules.damage import own_terms, typed_terms
from combat.rules.dice.wording import in_words
from combat.rules.errors import RulesError
from combat.rules.expression import Part, Sum
from combat.rules.fields import Record
from combat.rules.resolve import plan_attack, shots_of
from combat.rules.ruleset import Ruleset, SomeAttack
from combat.rules.terms import Outcome, Term, summed


class Figures(NamedTuple):
    """Each is empty if it cannot be worked out."""

    amount: str = ""
    to_hit: str = ""
    dc: int | None = None
    rolls: int = 1
    uses: int = 0


class Wielder:
    """A character, fresh, with no options chosen, facing nobody in particular."""

    def __init__(self, rules: Ruleset, role: str, sheet: Sheet, house: Record | None = None) -> None:
        self.rules, self.sheet, self.house = rules, sheet, house or rules.house_rules()
        self.actor = rules.creature("wielder", "Its wielder", "npc" if role == "npc" else "pc", sheet, {})
        self.target = rules.creature("", "", "pc" if role == "npc" else "npc", rules.sheet(), {})

    def attack(self, stats: Weapon) -> SomeAttack:
        options, table = self.rules.options(), self.rules.table(0, {})
        return Attack(
            actor=self.actor, target=self.target, weapon=stats, options=options, house=self.house, table=table
        )

    def figures(self, stats: Weapon) -> Figures:
        rules, attack, found = self.rules, self.attack(stats), as_written(stats)
        if stats.uses_plus:
            found = found._replace(uses=max(1, stats.uses + self.sheet.figure(stats.uses_plus)))
        with suppress(RulesError):
            if stats.when == "action" and stats.is_hostile and not stats.sequence:
                found = found._replace(
                    amount=amount_of(rules.damage(attack, Outcome("hit"))), rolls=shots_of(rules, attack)
                )
                if stats.rolls_to_hit:
                    found = found._replace(to_hit=signed(summed_up(plan_attack(rules, attack).terms)))
            else:
                found = found._replace(amount=amount_of(own_terms(Owned("", "", stats), self.actor, self.target)))
        with suppress(RulesError):
            if not found.dc and (stats.allows_save or stats.then_save):
                found = found._replace(dc=rules.save_dc(attack))
        return found


def house_of(owner: object) -> Record | None:
    """The house rules that it plays by. One in the library has none."""
    campaign = getattr(owner, "campaign", None)
    return campaign.rules.house_rules.salvage(campaign.house_rules)[0] if campaign else None


def as_written(stats: Weapon) -> Figures:
    """For one that is nobody's."""
    amount = " + ".join(filter(None, (dice_of(stats.damage), stats.plus and figure_name(stats, stats.plus))))
    bonus = signed(dice_of(stats.attack_bonus)) if stats.attack_bonus else ""
    return Figures(amount, bonus, stats.save_dc, stats.rolls, 0 if stats.uses_plus else stats.uses)


def figure_name(stats: Weapon, key: str) -> str:
    return f"my {stats.figure_names[key]}"


def dice_of(dice: Sum) -> str:
    return amount_of(typed_terms("", dice))


def amount_of(terms: Iterable[Term]) -> str:
    """Such as "2d10+8 piercing and 2d6 fire"."""
    by_type: dict[str, list[Term]] = {}
    for term in terms:
        if term.counted and term.amount:
            by_type.setdefault(term.type, []).append(term)
    return " and ".join(f"{summed_up(each)} {kind}".strip() for kind, each in by_type.items())


def summed_up(terms: Iterable[Term]) -> str:
    """The dice, then all the numbers as one."""
    parts = summed(terms).parts
    flat = sum(part.sign * part.node for part in parts if isinstance(part.node, int))
    rest = [part for part in parts if not isinstance(part.node, int)]
    number = [Part(abs(flat), -1 if flat < 0 else 1)] if flat or not rest else []
    return in_words(Sum((*rest, *number)), "aside").replace("-", "−")


def signed(amount: str) -> str:
    return amount if amount.startswith("−") else f"+{amount}"
