"""CHASE, Chasing Horizons. An attribute's score is its modifier."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeAlias

from .. import attack as core
from ..attack import bonuses, edges, printed
from ..creature import Condition, Creature, Ruling, ruling
from ..damage import first_pool, with_extras
from ..errors import Refused
from ..expression import Keep, Node, Pool, repeated
from ..fields import Chip, Choice, Flags, Number, Record, Toggle, titled
from ..ruleset import TEMPORARY_HP, Check, Rest, Ruleset, hit_points
from ..shared import d20
from ..terms import Judge, Outcome, Plan, Term, Throw
from ..tracks import Track

ATTRIBUTES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
SAVES = {
    "fortitude": ("constitution", "charisma"),
    "reflex": ("strength", "dexterity"),
    "will": ("intelligence", "wisdom"),
}
BOUGHT = ("Disadvantage", "plain", "Advantage")
SMALLER_DIE = {12: 10, 10: 8, 8: 6, 6: 4}

OFF_GUARD = Condition("off_guard", "Off-Guard")
PRONE = Condition("prone", "Prone")
BLOODIED = Condition("bloodied", "Bloodied")
DYING = Condition("dying", "Dying", helpless=True)


class Sheet(d20.Sheet):
    defense = Number("Armor Class", 10)
    armor_hp = Number("Armor HP", 0, 0, 9_999)
    proficiency_bonus = Number("Proficiency Bonus", 1, 0, 30)
    strength = Number("Strength", 0, -5, 20)
    dexterity = Number("Dexterity", 0, -5, 20)
    constitution = Number("Constitution", 0, -5, 20)
    intelligence = Number("Intelligence", 0, -5, 20)
    wisdom = Number("Wisdom", 0, -5, 20)
    charisma = Number("Charisma", 0, -5, 20)
    spell_ability = Choice("Spell attribute", "intelligence", titled(*ATTRIBUTES))
    saves = Flags("Proficient saves", titled(*SAVES))
    additional_attacks = Number("Additional Attacks", 0, 0, 9)
    multiweapon_fighting = Toggle("Multiweapon Fighting")
    breakpoint = Toggle("Blockstun at Bloodied", role="npc", help="Every player character has this.")


class Weapon(d20.Weapon):
    traits = Flags("Traits", titled("finesse", "zen", "agile", "two_hand_only"))
    crit_margin = Number("Critical margin", 10, 1, 30, help="How far over AC a critical begins.")
    crit_range = Number("Lowest critical face", 20, 2, 20)
    crit_multiplier = Number("Critical multiplier", 2, 1, 10)
    save = Choice("Save", "", d20.save_choices(SAVES))


class Options(d20.Options):
    actions = Number(
        "Actions",
        2,
        1,
        3,
        prominent=True,
        lasting=True,
        priced=True,
        when=lambda attack: chooses_actions(attack),
        chips=lambda attack: [Chip(str(n), f"{n} {'◆' * n}", hint) for n, hint in enumerate(BOUGHT, 1)],
    )
    off_hand = Toggle("Off hand", when=lambda attack: attack.weapon.kind in ("melee", "ranged"))
    bonus_stages = Number("Bonus Dice", 0, checks=True)
    penalty_stages = Number("Penalty Dice", 0, checks=True)
    skilled = d20.skilled_field()


class HouseRules(Record):
    multiattack_penalty = Toggle(
        "Multiattack Penalty", help="Every Attack costs 1 action, and each in a turn is harder than the last."
    )
    natural_one_can_hit = Toggle("A natural 1 can hit", help="If its total reaches the AC.")
    full_off_hand = Toggle("Full off-hand damage", help="The off hand keeps its die size and its attribute.")


Attempt: TypeAlias = core.Attempt[Sheet, Options, HouseRules]
Attack: TypeAlias = core.Attack[Sheet, Weapon, Options, HouseRules]
Blow: TypeAlias = core.Blow[Sheet, Weapon, Options, HouseRules]


# Actions buy Attacks


def buys(attack: Attack) -> bool:
    """An off-hand attack is free, and a banked Attack is rolled before another is bought."""
    return not attack.options.off_hand and not attack.actor["banked"]


def chooses_actions(attack: Attack) -> bool:
    """CHASE gives no cost for what has no attack roll, so that one is always asked for."""
    varies = attack.actor.is_pc and buys(attack) and not attack.house.multiattack_penalty
    return varies or not attack.weapon.rolls_to_hit


def price(attempt: Attempt, actions: int) -> int:
    if attempt.house.multiattack_penalty:
        return 1
    if actions != 2 and not attempt.actor.is_pc:
        raise Refused("Only player characters can attack for 1 or 3 actions.")
    return actions


def attack_action(attempt: Attempt, actions: int) -> Ruling:
    """Pay for one Attack. The turn's first also brings the Additional Attacks."""
    actor = attempt.actor
    paid = ruling(actor.spend("actions", price(attempt, actions), "This Attack"), actor.add("attack_actions", 1))
    if actor["attack_actions"] or not (extra := actor.sheet.additional_attacks):
        return paid
    return paid.plus(ruling(actor.add("banked", extra), actor.note(f"banks {extra} more by Additional Attack.")))


def bank(actions: int, attempt: Attempt) -> Ruling:
    actor = attempt.actor
    pending = {} if attempt.house.multiattack_penalty else {1: "hasty", 3: "careful"}
    effects = [actor.add(pending[actions], 1)] if actions in pending else []
    return attack_action(attempt, actions).plus(ruling(actor.add("banked", 1), *effects))


def may_bank(actions: int, attempt: Attempt) -> bool:
    prices = (1,) if attempt.house.multiattack_penalty else (1, 2, 3) if attempt.actor.is_pc else (2,)
    return attempt.in_turn and actions in prices and attempt.actor["actions"] >= actions and not attempt.actor.is_down


def costs(attack: Attack) -> Ruling:
    """Actions are counted only on a character's own turn."""
    actor, weapon = attack.actor, attack.weapon
    if not attack.in_turn:
        return Ruling()
    if not weapon.rolls_to_hit:
        return ruling(actor.spend("actions", attack.options.actions, "This"))
    light = attack.options.off_hand or "agile" in weapon.traits
    raises = attack.house.multiattack_penalty and not weapon.is_spell
    penalty = ruling(actor.add("penalty", 2 if light else 3)) if raises else Ruling()
    if attack.options.off_hand:
        if not actor["off_hand"]:
            raise Refused("An off-hand attack must follow a main-hand Attack.")
        return penalty.plus(ruling(actor.add("off_hand", -1)))
    paid = attack_action(attack, attack.options.actions) if buys(attack) else ruling(actor.add("banked", -1))
    used = [actor.add(pending, -actor[pending]) for pending in ("hasty", "careful") if actor[pending]]
    return paid.plus(penalty, ruling(*[actor.add("off_hand", 1)] * (not weapon.is_spell), *used))


def haste_and_care(attack: Attack) -> tuple[int, int]:
    """How many 1-action and how many 3-action purchases bear on this roll."""
    if attack.options.off_hand or attack.house.multiattack_penalty or not attack.weapon.rolls_to_hit:
        return 0, 0
    actions = price(attack, attack.options.actions) if buys(attack) else 2
    return attack.actor["hasty"] + (actions == 1), attack.actor["careful"] + (actions == 3)


# The attack roll


def attribute(attack: Attack) -> Term:
    weapon = attack.weapon
    usual = attack.sheet.spell_ability if weapon.is_spell else "dexterity" if weapon.is_ranged else "strength"
    others = ["dexterity"] * ("finesse" in weapon.traits) + ["wisdom"] * ("zen" in weapon.traits)
    return d20.best(attack.sheet, [usual, *others], value=int)


def ladder(label: str, stages: int, sign: int, pool: Pool) -> Iterator[Term]:
    """A d12 for every five stages, then d4 to d10. Advantage and Disadvantage roll those d12s twice too."""
    higher = (pool == d20.BEST_OF_TWO) == (sign > 0)
    d12 = Pool(1, 12) if pool == d20.D20 else Pool(2, 12, (Keep("kh" if higher else "kl", 1),))
    yield from [Term(label, d12, sign)] * (stages // 5)
    if stages % 5:
        yield Term(label, Pool(1, 2 + 2 * (stages % 5)), sign)


def d20_roll(attempt: Attempt, hasty: int = 0, careful: int = 0, prone: bool = False) -> tuple[tuple[Term], list[Term]]:
    """A purchase brings Disadvantage or Advantage; where the roll already has that, a stage of dice instead."""
    options = attempt.options
    advantages, disadvantages = edges(attempt, "advantage"), edges(attempt, "disadvantage") + ["target Prone"] * prone
    if hasty and not disadvantages:
        disadvantages, hasty = ["1 action"], hasty - 1
    if careful and not advantages:
        advantages, careful = ["3 actions"], careful - 1
    pool, terms = d20.d20(advantages, disadvantages)
    terms += ladder("Bonus Die", options.bonus_stages + careful, 1, pool)
    terms += ladder("Penalty Die", options.penalty_stages + hasty, -1, pool)
    if attempt.actor.has(OFF_GUARD):
        terms.append(Term("Off-Guard", -3))
    return d20.natural(pool), terms


@cache
def judge(margin: int, crit_range: int, multiplier: int, natural_one_can_hit: bool) -> Judge:
    def verdict(throw: Throw) -> Outcome:
        (face,), over = throw.natural, throw.total - throw.defense
        if face == 1 and (over < 0 or not natural_one_can_hit):
            return Outcome("critical_miss", "natural 1")
        if over < 0 and face != 20:
            return Outcome("miss")
        degrees = 0 if over < margin else 1 + (over - margin) // 10
        reasons = [f"{margin + 10 * (degrees - 1)} or more over AC"] if degrees else []
        if face >= crit_range:
            degrees += 1
            reasons.append(f"natural {face}")
        if not degrees:
            return Outcome("hit", multiplier=1)
        return Outcome("critical", " and ".join(reasons), multiplier + degrees - 1)

    return verdict


def two_handed(attack: Attack) -> bool:
    return attack.options.two_handed or "two_hand_only" in attack.weapon.traits


def to_hit(attack: Attack) -> Plan:
    weapon, target = attack.weapon, attack.target
    if attack.options.off_hand and "agile" not in weapon.traits:
        raise Refused("An off-hand attack needs an Agile weapon.")
    if attack.options.off_hand and two_handed(attack):
        raise Refused("A weapon held in two hands is not in the off hand.")
    natural, dice = d20_roll(attack, *haste_and_care(attack), prone=target.has(PRONE) and weapon.is_ranged)
    terms = printed(weapon) or [attribute(attack), Term("PB", attack.sheet.proficiency_bonus), *d20.enchantment(weapon)]
    if attack.house.multiattack_penalty and attack.actor["penalty"]:
        terms.append(Term("Multiattack Penalty", -attack.actor["penalty"]))
    verdict = judge(weapon.crit_margin, weapon.crit_range, weapon.crit_multiplier, attack.house.natural_one_can_hit)
    off_guard = (Term("Off-Guard", -3),) if target.has(OFF_GUARD) else ()
    return Plan(natural, (*terms, *dice, *bonuses(attack, "attack")), verdict, off_guard)


# Damage


def smaller(pool: Pool) -> Node:
    if pool.sides <= 4:
        return len(pool.kept(pool.count))
    sides = SMALLER_DIE.get(pool.sides, min(pool.sides - 1, 12))
    reroll = frozenset(face for face in pool.reroll if face < sides)
    explode = frozenset(min(face, sides) for face in pool.explode)
    endless = len(explode | reroll) == sides
    return replace(pool, sides=sides, reroll=reroll, explode=frozenset() if endless else explode)


def damage(attack: Attack, outcome: Outcome) -> list[Term]:
    weapon = attack.weapon
    own, modifier = d20.weapon_dice(attack, True, "bludgeoning"), attribute(attack)
    if attack.options.off_hand and not attack.house.full_off_hand:
        own = first_pool(own, smaller, "off hand: a smaller die")
        modifier = modifier if attack.sheet.multiweapon_fighting else modifier.lost("off hand")
    modifiers = [modifier] if weapon.rolls_to_hit and not weapon.attack_bonus else []
    terms = with_extras(attack, own, modifiers + d20.enchantment(weapon))
    times = outcome.multiplier or (weapon.crit_multiplier if outcome.critical else 1)
    return [
        term.becomes(repeated(term.amount, times), f"×{times}") if times > 1 and term.amount and term.counted else term
        for term in terms
    ]


def resist(target: Creature[Sheet], kind: str, amount: int) -> tuple[int, str]:
    sheet = target.sheet
    return d20.halve_or_double(amount, kind in sheet.immune, kind in sheet.resistant, kind in sheet.vulnerable)


def bloodied_at(sheet: Sheet) -> int:
    return (sheet.max_hp + 1) // 2


def can_be_blocked(attack: Attack) -> bool:
    return not attack.weapon.allows_save and (attack.weapon.is_ranged or not two_handed(attack))


def wound(blow: Blow) -> Ruling:
    """Temporary HP, then Armor HP, then HP. Blockstun stops a blow at a breakpoint, and the rest is lost."""
    target, blockable = blow.target, blow.attack is not None and can_be_blocked(blow.attack)
    poison = blow.by_type.get("poison", 0)
    others, temporary, armor = blow.amount - poison, target["temp_hp"], target["armor_hp"]
    stunned = blockable and armor > 0 and others >= temporary + armor
    if stunned:
        others = temporary + armor
    to_hp = max(0, others - temporary - armor) + max(0, poison - max(0, temporary - others))
    room = target["hp"] - bloodied_at(target.sheet)
    if blockable and (target.is_pc or target.sheet.breakpoint) and 0 < room <= to_hp:
        stunned, lost = True, to_hp - room
        poison, others = max(0, poison - lost), others - max(0, lost - poison)
    stunned = stunned or (blockable and not target.is_pc and armor > 0 and to_hp > 0)
    loss = ruling(target.drain(("temp_hp", "armor_hp", "hp"), others), target.drain(("temp_hp", "hp"), poison))
    if not stunned:
        return loss
    loss = loss.plus(ruling(target.note(f"takes {others + poison} of it.", numbers=True)))
    if target.is_pc:
        return loss.plus(ruling(target.note("is in Blockstun.")))
    off_guard = target.gain(OFF_GUARD, f"turn:{target.key}", "fight", "short")
    return loss.plus(ruling(off_guard, target.note("is in Blockstun, and Off-Guard.")))


def tracks(creature: Creature[Sheet]) -> Iterator[Track]:
    sheet = creature.sheet
    yield from (hit_points(sheet), TEMPORARY_HP)
    if sheet.armor_hp:
        yield Track("armor_hp", "Armor HP", sheet.armor_hp, sheet.armor_hp, resets=("fight", "short", "long"))
    yield from TURN_TRACKS


BOOKKEEPING = {
    "hasty": "1-action Attacks banked",
    "careful": "3-action Attacks banked",
    "off_hand": "Off-hand attacks earned",
    "attack_actions": "Attack Actions taken",
}
LAPSING = Track("", "", 0, 20, "none", ("turn_end", "fight"), quiet=True)
TURN_TRACKS = (
    Track("actions", "Actions", 3, 3, "pips", resets=("turn", "fight")),
    replace(LAPSING, key="banked", label="Banked Attacks", look="number"),
    replace(LAPSING, key="penalty", label="Multiattack Penalty", look="number", most=9),
    *(replace(LAPSING, key=key, label=label) for key, label in BOOKKEEPING.items()),
)


def implied(creature: Creature[Sheet]) -> list[Condition]:
    if creature.is_down:
        return [DYING] if creature.is_pc else []
    return [BLOODIED] if creature.is_pc and creature["hp"] <= bloodied_at(creature.sheet) else []


# Checks and saves


def against_dc(throw: Throw) -> Outcome:
    over = throw.total - throw.defense
    if over >= 10 or (over >= 0 and throw.natural == (20,)):
        return Outcome("critical")
    return d20.meets(throw)


def check(attributes: tuple[str, ...], save: str, attempt: Attempt) -> Plan:
    sheet = attempt.sheet
    natural, dice = d20_roll(attempt)
    proficient = save in sheet.saves if save else attempt.options.skilled
    terms = [d20.best(sheet, attributes, value=int)] + [Term("PB", sheet.proficiency_bonus)] * proficient
    return Plan(natural, (*terms, *dice, *bonuses(attempt, "save" if save else "check")), against_dc)


def save_dc(attack: Attack) -> int:
    return 10 + attack.sheet.proficiency_bonus + d20.flat(attribute(attack))


RULESET = Ruleset(
    key="chase",
    name="CHASE",
    sheet=Sheet,
    weapon=Weapon,
    options=Options,
    house_rules=HouseRules,
    defense_words={"pc": "AC", "npc": "AC"},
    to_hit=to_hit,
    damage=damage,
    resist=resist,
    wound=wound,
    costs=costs,
    save_dc=save_dc,
    tracks=tracks,
    conditions=(OFF_GUARD, PRONE),
    implied=implied,
    checks=(
        *(Check(name, name.capitalize(), "Checks", partial(check, (name,), "")) for name in ATTRIBUTES),
        *(
            Check(f"{name}_save", f"{name.capitalize()} save", "Saves", partial(check, pair, name))
            for name, pair in SAVES.items()
        ),
        *(
            Check(f"bank_{n}", f"Bank {'◆' * n}", "Attacks", costs=partial(bank, n), offered=partial(may_bank, n))
            for n in (1, 2, 3)
        ),
    ),
    rests=(Rest("short", "Swift Rest", heals=True), Rest("long", "Long rest")),
    samples=Path(__file__).with_suffix(".toml"),
)
