"""Damage, and the Hit Points that it marks."""

from dataclasses import replace

from ...creature import Creature, Ruling, ruling
from ...damage import first_pool, typed_terms, types_of, with_extras
from ...dice.notation import parse
from ...expression import Keep, Sum, maximised, with_pools
from ...terms import Outcome, Term
from .sheets import Attack, Blow, Sheet


def damage(attack: Attack, outcome: Outcome) -> list[Term]:
    weapon, dice = attack.weapon, attack.sheet.proficiency if attack.actor.is_pc else 1
    scaled = with_pools(weapon.damage or parse("d4").dice, lambda p: replace(p, count=dice) if p.bare else p)
    own = typed_terms(
        "Damage", scaled if isinstance(scaled, Sum) else Sum(), "magic" if weapon.is_spell else "physical"
    )
    if name := next((name for name in ("powerful", "massive") if name in weapon.traits), None):
        own = first_pool(own, lambda p: replace(p, count=p.count + 1, keeps=(Keep("dl", 1), *p.keeps)), name.title())
    if "brutal" in weapon.traits:
        own = first_pool(own, lambda p: replace(p, explode=frozenset({p.sides} - {1})), "Brutal")
    terms = with_extras(attack, own)
    if outcome.critical:
        rolled = [term.amount for term in terms if term.amount and term.has_dice and term.sign > 0]
        top = sum(maximised(node) for node in rolled)
        terms.append(Term("Critical", top, type=own[0].type, note="the dice at their highest"))
    # Damage is summed before resistance, so it all goes as one type.
    kind = "/".join(dict.fromkeys(each for kind in types_of(terms) for each in kind.split("/")))
    return [replace(term, type=kind) for term in terms]


def resist(target: Creature[Sheet], kind: str, amount: int) -> tuple[int, str]:
    kinds = set(kind.split("/"))
    if kinds <= set(target.sheet.immune):
        return 0, "immune"
    if kinds <= {*target.sheet.resistant, *target.sheet.immune}:
        return half(amount), "resistant"
    return amount, ""


def half(amount: int) -> int:
    return (amount + 1) // 2


def uses_armor(blow: Blow) -> bool:
    attack = blow.attack
    return bool(attack and attack.options.armor_slot and "direct" not in attack.weapon.traits and blow.amount)


def marks(blow: Blow) -> int:
    sheet, amount = blow.target.sheet, blow.amount
    if amount <= 0:
        return 0
    marked = 2 if sheet.major and amount >= sheet.major else 1
    if sheet.severe and amount >= sheet.severe:
        marked = 4 if blow.house.massive_damage and amount >= 2 * sheet.severe else 3
    marked -= uses_armor(blow)
    return marked + bool(marked >= 3 and blow.attack and "deadly" in blow.attack.weapon.traits)


def wound(blow: Blow) -> Ruling:
    target = blow.target
    fresh_fate = target.reset("heal") if target["fate"] and not target.is_down else []
    marked = ruling(*fresh_fate, target.add("hp", -marks(blow)), target.note(f"marks {marks(blow)} HP.", numbers=True))
    if not uses_armor(blow):
        return marked
    return ruling(target.spend("armor", 1, "An Armor Slot"), target.note("marks an Armor Slot.")).plus(marked)
