"""PSR, Proxi's System Reference."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeAlias

from .. import attack as core
from ..attack import bonuses, edges, printed
from ..creature import Condition, Creature, Ruling, ruling
from ..damage import each_pool, with_extras
from ..errors import Refused
from ..expression import Keep, Pool, maximised
from ..fields import Chip, Choice, Flags, Number, OptionalNumber, Record, Toggle, titled
from ..ruleset import INITIATIVE, TEMPORARY_HP, Check, Reaction, Ruleset, hit_points, lose_hit_points
from ..shared import d20
from ..terms import Judge, Outcome, Plan, Term, Throw
from ..tracks import Track

ABILITIES = ("strength", "dexterity", "constitution", "knowledge", "perception", "charisma")
SAVES = {
    "scuffle": ("strength", "dexterity"),
    "grit": ("strength", "constitution"),
    "reflex": ("dexterity", "perception"),
    "will": ("knowledge", "charisma"),
}
STRIKE = ("bash", "pierce", "slash")
IMPROVISED_RANGE = 20

BLINDED = Condition("blinded", "Blinded", own="disadvantage", against="advantage")
INVISIBLE = Condition("invisible", "Invisible", own="advantage", against="disadvantage")
ELSEWHERE = Condition("elsewhere", "Not where guessed", secret=True)
PRONE = Condition("prone", "Prone", own="disadvantage")
GRAPPLED = Condition("grappled", "Grappled")
HELPED = Condition("helped", "Helped", own="advantage")
UNDERWATER = Condition("underwater", "Underwater")
INCAPACITATED = Condition("incapacitated", "Incapacitated", helpless=True)
UNCONSCIOUS = Condition("unconscious", "Unconscious", helpless=True)
DEFEATED = Condition("defeated", "Defeated", helpless=True, out=True)


class Sheet(d20.Sheet):
    defense = Number("Defense", 10, help="8 + PB + Dexterity modifier + armor, 25 at most; then add a shield.")
    level = Number("Level", 1, 1, 30)
    proficiency_bonus = OptionalNumber("PB", high=20, help="Leave empty to go by level.")
    strength = Number("Strength", 10, 1, 30)
    dexterity = Number("Dexterity", 10, 1, 30)
    constitution = Number("Constitution", 10, 1, 30)
    knowledge = Number("Knowledge", 10, 1, 30)
    perception = Number("Perception", 10, 1, 30)
    charisma = Number("Charisma", 10, 1, 30)
    spell_ability = Choice("Spell ability", "charisma", titled(*ABILITIES))
    reach = Number("Reach, in feet", 5, 0, 500)
    size = Choice("Size", "medium", d20.SIZES)
    rerolls = Toggle("Has rerolls", help="Offers a reroll on the card of a missed attack, a check or a failed save.")

    @property
    def pb(self) -> int:
        return d20.bonus_by_level(self.level) if self.proficiency_bonus is None else self.proficiency_bonus


class Weapon(d20.Weapon):
    traits = Flags("Properties", titled("finesse", "aimed", "reach", "thrown", "heavy", "dire"))
    proficient = Toggle("Proficient", True)
    range = OptionalNumber("Range, in feet", high=99_999, help="Needed to shoot or throw.")
    long_range = OptionalNumber("Long range, in feet", high=99_999)
    save = Choice("Save", "", d20.save_choices(SAVES))

    def validate(self) -> None:
        super().validate()
        d20.check_ranges(self.range, self.long_range)


def distances(attack: "Attack") -> list[Chip]:
    """A chip for each distance at which something changes."""
    if ranged(attack):
        short, long = ranges(attack)
        near = [20] if attack.target.has(PRONE) and short > 20 else []
        chips = [Chip(str(feet), f"to {feet} ft") for feet in (*near, short)]
        chips += [Chip(str(long), f"to {long} ft", "hindered")] if long > short else []
    else:
        long = reach(attack)
        chips = [Chip(str(long), f"to {long} ft")]
    return [*chips, Chip(str(long + 5), "Farther")]


class Options(d20.Options):
    distance = Number("Distance", 5, 0, 999_999, prominent=True, lasting=True, chips=distances)
    cover = d20.cover_field()
    ability = Choice("Ability", "", {"": "The best", **titled(*ABILITIES)}, when=lambda attack: attack.weapon.is_spell)
    use = d20.use_field()
    threatened = Toggle("Threatened", when=lambda attack: ranged(attack))
    target_unseen = Toggle("Target unseen")
    attacker_unseen = Toggle("Attacker unseen")
    wrong_guess = Toggle("Wrong guess", gm_only=True)
    at_grappler = Toggle("At the grappler", when=lambda attack: attack.actor.has(GRAPPLED))
    reroll = Toggle("Reroll the d20", checks=True)
    reroll_damage = Toggle("Reroll the damage")
    hindrances = Number("Other hindrances", 0)


Attempt: TypeAlias = core.Attempt[Sheet, Options, Record]
Attack: TypeAlias = core.Attack[Sheet, Weapon, Options, Record]
Blow: TypeAlias = core.Blow[Sheet, Weapon, Options, Record]


# Choosing a target


def ranged(attack: Attack) -> bool:
    return d20.at_range(attack.weapon, attack.options.use)


def improvised(attack: Attack) -> bool:
    return d20.misused(attack.weapon, attack.options.use)


def has(attack: Attack, trait: str) -> bool:
    return trait in attack.weapon.traits and not improvised(attack)


def reach(attack: Attack) -> int:
    return attack.sheet.reach + (5 if has(attack, "reach") else 0)


def ranges(attack: Attack) -> tuple[int, int]:
    short = attack.weapon.range or (IMPROVISED_RANGE if improvised(attack) else 0)
    return short, attack.weapon.long_range or short


def check_target(attack: Attack) -> None:
    distance = attack.options.distance
    if attack.options.cover == "total":
        raise Refused("A target with total cover cannot be attacked.")
    if not ranged(attack):
        if distance > reach(attack):
            raise Refused(f"Out of reach: this attack reaches {reach(attack)} ft.")
    elif not ranges(attack)[0]:
        raise Refused("This has no range, so it cannot be shot or thrown.")
    elif distance > ranges(attack)[1]:
        raise Refused(f"Out of range: this attack carries {ranges(attack)[1]} ft.")
    elif distance > 20 and attack.actor.has(UNDERWATER) and attack.weapon.rolls_to_hit:
        raise Refused("Underwater, a ranged attack cannot hit past 20 ft.")


def cover(attack: Attack) -> tuple[Term, ...]:
    small_enough = attack.target.sheet.size not in ("huge", "gargantuan")
    if attack.options.cover == "none" and attack.target.has(PRONE) and small_enough and attack.options.distance > 20:
        return (Term("half cover (Prone, over 20 ft away)", d20.COVER["half"]),)
    return d20.cover(attack.options.cover)


# The attack roll


def ability(attack: Attack) -> Term:
    """The best that is permitted, unless the player names one."""
    chosen = attack.options.ability
    if attack.weapon.is_spell:
        permitted = [chosen or attack.sheet.spell_ability]
    elif has(attack, "aimed") and ranged(attack):
        permitted = ["dexterity", "perception"]
    else:
        permitted = ["strength", "dexterity"] if has(attack, "finesse") else ["strength"]
    if chosen and chosen not in permitted:
        raise Refused(f"This attack can only use {' or '.join(map(str.capitalize, permitted))}.")
    return d20.best(attack.sheet, [chosen] if chosen else permitted)


def hindrances(attack: Attack) -> list[str]:
    far = ranged(attack) and attack.options.distance > ranges(attack)[0]
    return ["long range"] * far + ["another hindrance"] * attack.options.hindrances


def why_no_pb(attack: Attack) -> str:
    """Empty if PB reaches the attack roll."""
    weapon = attack.weapon
    if weapon.attack_bonus:
        return ""
    if improvised(attack):
        return "improvised"
    if not weapon.proficient and weapon.kind in ("melee", "ranged"):
        return "not proficient"
    return "dire: moved to damage" if has(attack, "dire") else ""


def proficiency(attack: Attack) -> list[Term]:
    """Hindrance strips PB. With no PB left to strip, the attack cannot be made."""
    causes, why_not = hindrances(attack), why_no_pb(attack)
    if len(causes) > 1:
        raise Refused(f"Hindered more than once ({', '.join(dict.fromkeys(causes))}): the attack cannot be made.")
    if causes and why_not:
        raise Refused(f"Hindered ({causes[0]}) with no PB to lose ({why_not}): the attack cannot be made.")
    if attack.weapon.attack_bonus:
        return [Term("PB", attack.sheet.pb, sign=-1, note=f"hindered: {cause}") for cause in causes]
    term = Term("PB", attack.sheet.pb)
    return [term.lost(why_not or f"hindered: {causes[0]}") if why_not or causes else term]


def guessed_wrong(attack: Attack) -> bool:
    return attack.options.wrong_guess or (attack.target.has(ELSEWHERE) and unseen(attack))


def unseen(attack: Attack) -> bool:
    options = attack.options
    return options.target_unseen or options.wrong_guess or attack.target.has(INVISIBLE) or attack.actor.has(BLINDED)


def disadvantages(attack: Attack) -> Iterator[str]:
    options, sheet = attack.options, attack.sheet
    yield from edges(attack, "disadvantage")
    if options.target_unseen or options.wrong_guess:
        yield "unseen target"
    if options.threatened and ranged(attack):
        yield "Threatened"
    if has(attack, "heavy") and sheet.strength < 13 and sheet.size in ("tiny", "small", "medium"):
        yield "heavy weapon"
    if attack.actor.has(GRAPPLED) and not options.at_grappler:
        yield "Grappled"
    if attack.actor.has(UNDERWATER) and not pierces(attack):
        yield "Underwater"


def pierces(attack: Attack) -> bool:
    return own_dice(attack)[0].type == "pierce"


def d20_roll(attempt: Attempt, advantages: list[str], against: list[str]) -> tuple[tuple[Term], list[Term]]:
    pool, terms = d20.d20(advantages, against)
    if attempt.options.reroll:
        # Rethrowing the lower die and keeping its better face is one more die, with the lowest dropped.
        keeps = (Keep("dl", 1), *pool.keeps) if pool is d20.WORST_OF_TWO else (Keep("kh", 1),)
        pool = Pool(pool.count + 1, 20, keeps)
        terms.append(Term("Reroll", note="the better face stands"))
    if degrees := attempt.actor["exhaustion"]:
        terms.append(Term("Exhaustion", -2 * degrees))
    return d20.natural(pool), terms


@cache
def judge(wrong_guess: bool) -> Judge:
    def verdict(throw: Throw) -> Outcome:
        if throw.natural == (1,):
            return Outcome("critical_miss", "natural 1")
        if wrong_guess:
            return Outcome("miss")
        if throw.natural == (20,):
            return Outcome("critical", "natural 20")
        return Outcome("hit" if throw.total >= throw.defense else "miss")

    return verdict


def to_hit(attack: Attack) -> Plan:
    check_target(attack)
    advantages = edges(attack, "advantage") + ["unseen attacker"] * attack.options.attacker_unseen
    natural, remarks = d20_roll(attack, advantages, list(disadvantages(attack)))
    terms = printed(attack.weapon) or [ability(attack)]
    terms += proficiency(attack) + enchantment(attack) + bonuses(attack, "attack") + remarks
    if guessed_wrong(attack):
        terms.append(Term("Wrong guess", note="misses whatever the roll", secret=True))
    return Plan(natural, tuple(terms), judge(guessed_wrong(attack)), cover(attack), telling=not unseen(attack))


def enchantment(attack: Attack) -> list[Term]:
    return d20.enchantment(attack.weapon, "improvised" if improvised(attack) else "")


def aftermath(attack: Attack, outcome: Outcome) -> Ruling:
    return ruling(*attack.actor.lose(HELPED)) if attack.weapon.rolls_to_hit else Ruling()


# Damage


def own_dice(attack: Attack) -> list[Term]:
    return d20.improvised_dice("bash") if improvised(attack) else d20.weapon_dice(attack, not ranged(attack), "bash")


def among(kind: str, listed: tuple[str, ...]) -> bool:
    return kind in listed or (kind in STRIKE and "strike" in listed)


def damage(attack: Attack, outcome: Outcome) -> list[Term]:
    weapon, vulnerable = attack.weapon, attack.target.sheet.vulnerable
    modifiers = [] if weapon.attack_bonus or weapon.is_spell else [ability(attack)]
    if why_no_pb(attack).startswith("dire"):
        modifiers.append(Term("PB", attack.sheet.pb, note="dire"))
    terms = with_extras(attack, own_dice(attack), modifiers + enchantment(attack))
    terms = [at_most(term) if outcome.critical or among(term.type, vulnerable) else term for term in terms]
    if attack.options.reroll_damage:
        return each_pool(terms, lambda pool: replace(pool, twice=True), "rerolled")
    return terms


def at_most(term: Term) -> Term:
    """Max damage: nothing is rolled, and each die counts as its top face."""
    if term.amount is None or not term.has_dice:
        return term
    return term.becomes(maximised(term.amount), f"max damage of {term.amount}")


def resist(target: Creature[Sheet], kind: str, amount: int) -> tuple[int, str]:
    sheet = target.sheet
    return d20.halve_or_double(amount, among(kind, sheet.immune), among(kind, sheet.resistant), vulnerable=False)


def wound(blow: Blow) -> Ruling:
    target, loss = blow.target, lose_hit_points(blow)
    left_over = d20.past_zero(target, blow.amount)
    if left_over is None or not target.is_pc or target.is_out:
        return loss
    if left_over >= target.sheet.max_hp:
        return loss.plus(ruling(target.add("defeated", 1), target.note("is defeated by massive damage.")))
    if not target["tenacity"]:
        return loss.plus(ruling(target.add("defeated", 1), target.note("has no Tenacity left, and is defeated.")))
    return loss.plus(ruling(*target.reset("heal"), target.add("tenacity", -1), target.note("loses 1 Tenacity.")))


def tracks(creature: Creature[Sheet]) -> Iterator[Track]:
    yield from (hit_points(creature.sheet), TEMPORARY_HP)
    if creature.is_pc:
        tenacity = max(0, creature.sheet.pb + d20.modifier(creature.sheet.constitution))
        yield Track("tenacity", "Tenacity", tenacity, tenacity, "pips")
        yield Track("exhaustion", "Exhaustion", 0, 10, quiet=True)
        yield Track("defeated", "Defeated", 0, 1, "none", resets=("heal",))


def implied(creature: Creature[Sheet]) -> list[Condition]:
    if not creature.is_pc or not creature.is_down:
        return []
    return [DEFEATED if creature["defeated"] else UNCONSCIOUS]


# Checks and saves


def check(abilities: tuple[str, ...], kind: str, attempt: Attempt) -> Plan:
    natural, remarks = d20_roll(attempt, edges(attempt, "advantage"), edges(attempt, "disadvantage"))
    sheltered = cover(attempt.facing) if attempt.facing and abilities == SAVES["reflex"] else ()
    return Plan(natural, (d20.best(attempt.sheet, abilities), *sheltered, *bonuses(attempt, kind), *remarks), d20.meets)


def mark(attack: Attack) -> int:
    return 8 + attack.sheet.pb + d20.flat(ability(attack))


RULESET = Ruleset(
    key="psr",
    name="PSR",
    sheet=Sheet,
    weapon=Weapon,
    options=Options,
    to_hit=to_hit,
    damage=damage,
    resist=resist,
    wound=wound,
    aftermath=aftermath,
    save_dc=mark,
    tracks=tracks,
    conditions=(BLINDED, GRAPPLED, HELPED, INCAPACITATED, INVISIBLE, ELSEWHERE, PRONE, UNCONSCIOUS, UNDERWATER),
    implied=implied,
    checks=(
        *(Check(name, name.capitalize(), "Checks", partial(check, (name,), "check")) for name in ABILITIES),
        *(
            Check(f"{name}_save", f"{name.capitalize()} save", "Saves", partial(check, pair, "save"))
            for name, pair in SAVES.items()
        ),
        Check(INITIATIVE, "Initiative", "Saves", partial(check, SAVES["reflex"], "save")),
    ),
    reactions=(
        Reaction("reroll", "Reroll", "own_roll", lambda creature: creature.sheet.rerolls, option="reroll"),
        Reaction("reroll_save", "Reroll", "failed_save", lambda creature: creature.sheet.rerolls, option="reroll"),
    ),
    samples=Path(__file__).with_suffix(".toml"),
)
