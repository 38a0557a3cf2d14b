"""Choosing a target, the attack roll, checks and saves."""

from collections.abc import Iterator
from functools import cache

from ...attack import bonuses, edges, printed
from ...creature import Ruling, ruling
from ...errors import Refused
from ...expression import Keep, Pool
from ...scenery import is_scenery
from ...shared import d20
from ...terms import Judge, Outcome, Plan, Term, Throw
from ...tracks import put
from .sheets import (
    BLINDED,
    ELSEWHERE,
    GRAPPLED,
    HELPED,
    INVISIBLE,
    PRONE,
    SAVES,
    UNDERWATER,
    Attack,
    Attempt,
    Weapon,
    can_sunder,
    has,
    improvised,
    own_dice,
    ranged,
    ranges,
    reach,
)

# Choosing a target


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
        return (Term("half cover (Prone, over 20 ft away)", d20.COVER["half"], key="cover"),)
    return d20.cover(attack.options.cover)


def defense(attack: Attack) -> tuple[Term, ...]:
    given = attack.options.object_defense
    if given is None or not is_scenery(attack.target.key):
        return cover(attack)
    return (Term("narrator's figure", given - attack.target.sheet.defense, key="object defense"), *cover(attack))


def too_large(attack: Attack) -> bool:
    sizes = list(d20.SIZES)
    return attack.weapon.size_limit and sizes.index(attack.target.sheet.size) > sizes.index(attack.sheet.size) + 1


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
    others = ["another hindrance"] * attack.options.hindrances
    return ["long range", *others] if far else others


def trained(attack: Attack) -> bool:
    return attack.weapon.proficient or attack.weapon.kind not in ("melee", "ranged")


def pb_goes_to_damage(attack: Attack) -> bool:
    return has(attack, "dire") and trained(attack) and not attack.weapon.attack_bonus


def why_no_pb(attack: Attack) -> str:
    """Empty if PB reaches the attack roll."""
    if attack.weapon.attack_bonus:
        return ""
    if improvised(attack):
        return "improvised"
    if not trained(attack):
        return "not proficient"
    return "dire: moved to damage" if pb_goes_to_damage(attack) else ""


def proficiency(attack: Attack) -> list[Term]:
    """Hindrance strips PB. With no PB left to strip, the attack cannot be made."""
    causes, why_not = hindrances(attack), why_no_pb(attack)
    if len(causes) > 1:
        raise Refused(f"Hindered more than once ({', '.join(dict.fromkeys(causes))}): the attack cannot be made.")
    if causes and why_not:
        raise Refused(f"Hindered ({causes[0]}) with no PB to lose ({why_not}): the attack cannot be made.")
    if attack.weapon.attack_bonus:
        return [Term("PB", attack.sheet.pb, sign=-1, note=f"hindered: {cause}", key="pb") for cause in causes]
    term = Term("PB", attack.sheet.pb, key="pb")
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
    return any(term.type == "pierce" for term in own_dice(attack)[:1])


def d20_roll(attempt: Attempt, advantages: list[str], against: list[str]) -> tuple[tuple[Term], list[Term]]:
    pool, terms = d20.d20(advantages, against)
    if attempt.options.reroll:
        # Rethrowing the lower die and keeping its better face is one more die, with the lowest dropped.
        keeps = (Keep("dl", 1), *pool.keeps) if pool is d20.WORST_OF_TWO else (Keep("kh", 1),)
        pool = Pool(pool.count + 1, 20, keeps)
        terms.append(Term("Reroll", note="the better face stands", key="reroll"))
    if degrees := attempt.actor["exhaustion"]:
        terms.append(Term("Exhaustion", -2 * degrees, key="exhaustion"))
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


def shrugged_off(throw: Throw) -> Outcome:
    """It is no refusal, since a player may not know the target's size."""
    return Outcome("miss", "the target is too large")


def to_hit(attack: Attack) -> Plan:
    check_target(attack)
    if not attack.weapon.rolls_to_hit:
        # With no attack roll it is no attack, so nothing hinders it.
        return Plan(d20.natural(d20.D20), tuple(printed(attack.weapon) or [ability(attack)]), judge(wrong_guess=False))
    advantages = edges(attack, "advantage")
    if attack.options.attacker_unseen:
        advantages.append("unseen attacker")
    natural, remarks = d20_roll(attack, advantages, list(disadvantages(attack)))
    terms = printed(attack.weapon) or [ability(attack)]
    terms += proficiency(attack) + enchantment(attack) + bonuses(attack, "attack") + remarks
    if guessed_wrong(attack):
        terms.append(Term("Wrong guess", note="misses whatever the roll", secret=True, key="wrong guess"))
    if too_large(attack) and not guessed_wrong(attack):
        return Plan(natural, tuple(terms), shrugged_off, defense(attack), telling=False)
    return Plan(natural, tuple(terms), judge(guessed_wrong(attack)), defense(attack), telling=not unseen(attack))


def item_struck(attack: Attack, ability: Weapon) -> str:
    """By Sunder, in place of the creature that was hit."""
    if not ability.sunders:
        return ""
    if unseen(attack) or not can_sunder(attack):
        raise Refused("Sunder needs a melee hit with damage to give up, on a creature that you can see.")
    return attack.options.item.capitalize()


def enchantment(attack: Attack) -> list[Term]:
    return d20.enchantment(attack.weapon, "improvised" if improvised(attack) else "")


def aftermath(attack: Attack, outcome: Outcome) -> Ruling:
    """An attack roll uses up help, and gives away one who hides."""
    actor = attack.actor
    if not attack.weapon.rolls_to_hit:
        return Ruling()
    changing = {each.key for each in actor.conditions if each.own}
    used = (each for each in actor.statuses if f"used:{actor.key}" in each.until and changing & set(each.conditions))
    helped = (each for each in actor.statuses if HELPED.key in each.conditions)
    return ruling(*actor.lose(HELPED), *(put(actor.key, each.track, None) for each in (*used, *helped)))


# Checks and saves


def check(abilities: tuple[str, ...], kind: str, attempt: Attempt) -> Plan:
    natural, remarks = d20_roll(attempt, edges(attempt, "advantage"), edges(attempt, "disadvantage"))
    sheltered = cover(attempt.facing) if attempt.facing and abilities == SAVES["reflex"] else ()
    return Plan(natural, (d20.best(attempt.sheet, abilities), *sheltered, *bonuses(attempt, kind), *remarks), d20.meets)


def mark(attack: Attack) -> int:
    return 8 + attack.sheet.pb + d20.flat(ability(attack))
