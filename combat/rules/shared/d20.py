"""Small pieces that the d20 games share. Each ruleset takes only those that its own rules agree with."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from .. import attack as shared
from ..abilities import record
from ..attack import Attack, edge_term
from ..creature import Creature
from ..creature import Sheet as SharedSheet
from ..damage import DAMAGE, typed_terms
from ..damage_types import DamageTypes
from ..dice.notation import parse
from ..errors import RulesError
from ..expression import Keep, Pool, Sum
from ..fields import Choice, DiceField, Fold, Number, Record, Toggle, Words, titled
from ..terms import Judge, Outcome, Term, Throw

D20 = Pool(1, 20)
BEST_OF_TWO = Pool(2, 20, (Keep("kh", 1),))
WORST_OF_TWO = Pool(2, 20, (Keep("kl", 1),))
COVER = {"none": 0, "half": 2, "three_quarters": 5, "total": 0}
SIZES = titled(*record.SIZES)
ELEMENTS = ("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant", "thunder")
OTHER_WORDS = {"electric": "lightning", "frost": "cold", "ice": "cold", "flame": "fire"}
DAMAGE_TYPES = DamageTypes(
    ("bludgeoning", "piercing", "slashing", *ELEMENTS),
    "1d8[slashing]+1d6[fire]",
    OTHER_WORDS
    | dict.fromkeys(("bash", "blunt", "bludgeon"), "bludgeoning")
    | {"pierce": "piercing", "slash": "slashing"},
)


class Sheet(SharedSheet):
    damage_types = DAMAGE_TYPES
    vulnerable = Words("Vulnerable to", typed=True, fold=Fold.DEFENSES, help="Damage types, with commas between.")


class Weapon(shared.Weapon):
    damage_types = DAMAGE_TYPES
    two_handed_damage = DiceField(
        "Damage in two hands", typed=True, fold=Fold.RARE, help="For a weapon that can be held either way."
    )
    enchantment = Number("Enchantment", 0, -20, 20, fold=Fold.RARE, help="Added to the attack and to the damage.")


class Options(shared.Options):
    damage_types = DAMAGE_TYPES
    advantage = Number("Advantage", 0, checks=True, stacks=False)
    disadvantage = Number("Disadvantage", 0, checks=True, stacks=False)
    two_handed = Toggle("Two hands", lasting=True, when=lambda attack: attack.weapon.two_handed_damage)


D20Attack = Attack[Sheet, Weapon, Options, Record]


def use_field() -> Choice:
    """The option that throws a dagger or swings a bow."""
    return Choice(
        "Use",
        "",
        {"": "As made", "melee": "In melee", "ranged": "Shot or thrown"},
        lasting=True,
        when=lambda attack: attack.weapon.kind in ("melee", "ranged"),
    )


def cover_field() -> Choice:
    return Choice(
        "Cover", "none", {"none": "None", "half": "½", "three_quarters": "¾", "total": "Total"}, per_target=True
    )


def skilled_field() -> Toggle:
    """For a tool, or a skill that the sheet does not list: the player says that they are good at it."""
    return Toggle("Proficient in this check", checks=True, when=lambda attempt: not isinstance(attempt, Attack))


def at_range(weapon: shared.Weapon, use: str) -> bool:
    return weapon.is_ranged if weapon.is_spell or not use else use == "ranged"


def misused(weapon: shared.Weapon, use: str) -> bool:
    """A maul thrown, or a longbow swung. A stat block's attack is always used as printed."""
    wrong_way = at_range(weapon, use) != weapon.is_ranged and "thrown" not in weapon["traits"]
    return wrong_way and weapon.kind in ("melee", "ranged") and not weapon.attack_bonus


def check_ranges(short: int | None, long: int | None) -> None:
    if long is not None and (short is None or long < short):
        raise RulesError("long_range: A long range needs a range that is no longer than it.")


def cover(degree: str) -> tuple[Term, ...]:
    return (Term(f"{degree.replace('_', '-')} cover", COVER[degree], key="cover"),) if COVER[degree] else ()


def modifier(score: int) -> int:
    return (score - 10) // 2


def bonus_by_level(level: int) -> int:
    return 2 + (level - 1) // 4


def best(sheet: Record, abilities: Iterable[str], value: Callable[[int], int] = modifier) -> Term:
    """The best of these abilities, as a term."""
    name = max(abilities, key=lambda ability: sheet[ability])
    return Term(name.capitalize(), value(sheet[name]), key=name)


def d20(advantages: list[str], disadvantages: list[str]) -> tuple[Pool, list[Term]]:
    """Extra sources add nothing, and any of one kind cancels all of the other."""
    terms = [
        edge_term(label, sources)
        for label, sources in (("Advantage", advantages), ("Disadvantage", disadvantages))
        if sources
    ]
    if advantages and disadvantages:
        return D20, [term.lost("cancelled") for term in terms]
    return BEST_OF_TWO if advantages else WORST_OF_TWO if disadvantages else D20, terms


def natural(pool: Pool) -> tuple[Term]:
    return (Term("", pool, key="d20"),)


def meets(throw: Throw) -> Outcome:
    """A check or a save: no face is special."""
    return Outcome("success" if throw.total >= throw.defense else "failure")


@cache  # Odds are kept by judge, so equal judges must be one object. There is one for each condition.
def fails(reason: str) -> Judge:
    return lambda throw: Outcome("failure", reason)


def enchantment(weapon: Weapon, why_not: str = "") -> list[Term]:
    """A printed attack bonus already holds it."""
    term = Term("Enchantment", weapon.enchantment, key="enchantment")
    return [term.lost(why_not) if why_not else term] if weapon.enchantment and not weapon.attack_bonus else []


def flat(*terms: Term) -> int:
    """The sum of the plain numbers that count."""
    return sum(term.sign * term.amount for term in terms if term.counted and isinstance(term.amount, int))


def weapon_dice(attack: D20Attack, in_melee: bool, blunt: str) -> list[Term]:
    """The weapon's own damage. `blunt` is the game's word for what a fist does."""
    weapon = attack.weapon
    if attack.options.two_handed and weapon.two_handed_damage and in_melee:
        one_handed = typed_terms("", weapon.damage or Sum())
        return typed_terms("Two hands", weapon.two_handed_damage, one_handed[0].type if one_handed else "")
    if weapon.kind == "unarmed":
        return typed_terms("Unarmed", weapon.damage or parse("1").dice, blunt)
    return typed_terms(DAMAGE, weapon.damage)


def improvised_dice(blunt: str) -> list[Term]:
    return [replace(term, key="damage 1") for term in typed_terms("Improvised", parse("1d4").dice, blunt)]


def halve_or_double(amount: int, immune: bool, resistant: bool, vulnerable: bool) -> tuple[int, str]:
    """Immunity beats both; resistance and vulnerability cancel."""
    if immune:
        return 0, "immune"
    if resistant == vulnerable:
        return amount, "resistance and vulnerability cancel" if resistant else ""
    return (amount // 2, "resistant") if resistant else (amount * 2, "vulnerable")


def past_zero(target: Creature[Any], amount: int) -> int | None:
    """The damage left over when a blow takes the target to 0 HP, or finds it there. None if it does neither."""
    reaching = amount - target["temp_hp"]
    return reaching - target["hp"] if reaching > 0 and reaching >= target["hp"] else None


def save_choices(saves: Mapping[str, object]) -> dict[str, str]:
    return {"": "None"} | {f"{name}_save": name.capitalize() for name in saves}
