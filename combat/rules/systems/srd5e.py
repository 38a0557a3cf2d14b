"""The fifth edition, as in SRD 5.1."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from .. import attack as core
from ..attack import bonuses
from ..creature import Condition, Creature, Ruling, names_of, ruling
from ..damage import with_extras
from ..errors import Refused
from ..fields import Chip, Choice, Flags, Fold, Number, OptionalNumber, Record, titled
from ..ruleset import INITIATIVE, TEMPORARY_HP, Check, Rest, Ruleset, hit_points, lose_hit_points
from ..shared import ammunition, d20, death_saves, features, fifth, fifth_sheets, hit_dice
from ..shared.death_saves import DEAD, STABLE
from ..shared.fifth import labels, misused, ranged
from ..terms import Outcome, Plan, Term, Throw
from ..tracks import Track, put
from ..wording import Phrase

CANTRIP_LEVELS = (5, 11, 17)
IMPROVISED_RANGES = (20, 60)

BLINDED = Condition("blinded", "Blinded", own="disadvantage", against="advantage")
FRIGHTENED = Condition("frightened", "Frightened", own="disadvantage")
INVISIBLE = Condition("invisible", "Invisible", own="advantage", against="disadvantage")
PARALYZED = Condition("paralyzed", "Paralyzed", against="advantage", helpless=True)
PETRIFIED = Condition("petrified", "Petrified", against="advantage", helpless=True)
POISONED = Condition("poisoned", "Poisoned", own="disadvantage")
PRONE = Condition("prone", "Prone", own="disadvantage")
RESTRAINED = Condition("restrained", "Restrained", own="disadvantage", against="advantage")
STUNNED = Condition("stunned", "Stunned", against="advantage", helpless=True)
UNCONSCIOUS = Condition("unconscious", "Unconscious", against="advantage", helpless=True)
DYING = Condition("dying", "Dying", helpless=True)
CONDITIONS = (
    Condition("charmed", "Charmed"),
    Condition("deafened", "Deafened"),
    Condition("grappled", "Grappled"),
    Condition("incapacitated", "Incapacitated", helpless=True),
    *(BLINDED, FRIGHTENED, INVISIBLE, PARALYZED, PETRIFIED, POISONED, PRONE, RESTRAINED, STUNNED, UNCONSCIOUS),
)

MASSIVE_DAMAGE = Phrase("dies_of_massive_damage", "dies of massive damage.")
COMES_ROUND = Phrase("comes_round", "comes round with 1 HP.")
LESS_EXHAUSTED = Phrase("less_exhausted", "loses a level of Exhaustion.")


class Sheet(fifth_sheets.Sheet):
    defense = Number("Armor Class", 10)
    size = Choice("Size", "medium", d20.SIZES, fold=Fold.FEATURES)


class Weapon(fifth_sheets.Weapon):
    condition_names = names_of(CONDITIONS)
    traits = Flags("Properties", titled(*fifth_sheets.TRAITS, "heavy", "reach", "loading", "ammunition"))
    range = OptionalNumber(
        "Range, in feet", high=99_999, fold=Fold.RARE, help="Leave empty and no distance is too far."
    )
    long_range = OptionalNumber("Long range, in feet", high=99_999, fold=Fold.RARE)

    def validate(self) -> None:
        super().validate()
        d20.check_ranges(self.range, self.long_range)


def distances(attack: "Attack") -> list[Chip]:
    """A chip for each distance at which something changes."""
    if not ranged(attack):
        return [Chip("", "5 ft"), Chip("10", "10 ft")]
    normal, long = ranges(attack)
    far = [Chip(str(long), f"to {long} ft", "disadvantage")] if long != normal else []
    return [Chip("5", "5 ft"), Chip("", f"to {normal} ft" if normal else "Farther"), *far]


class Options(fifth.Options):
    # In feet. Left empty, melee is at 5 ft and a shot is within its normal range.
    distance = OptionalNumber(
        "Distance",
        high=999_999,
        chips=distances,
        when=lambda attack: ranged(attack) or "reach" in attack.weapon.traits,
    )
    cover = d20.cover_field()


Attempt: TypeAlias = core.Attempt[Sheet, Options, Record]
Attack: TypeAlias = core.Attack[Sheet, Weapon, Options, Record]
Blow: TypeAlias = core.Blow[Sheet, Weapon, Options, Record]

d20_roll = partial(fifth.d20_roll, luck_on_both=False)


# Choosing a target


def ranges(attack: Attack) -> tuple[int | None, int | None]:
    weapon = attack.weapon
    return IMPROVISED_RANGES if misused(attack) else (weapon.range, weapon.long_range or weapon.range)


def beyond(attack: Attack, feet: int | None) -> bool:
    return bool(feet and attack.options.distance and attack.options.distance > feet)


def within_five_feet(attack: Attack) -> bool:
    distance = attack.options.distance
    return not ranged(attack) if distance is None else distance <= 5


def check_target(attack: Attack) -> None:
    reach = 10 if "reach" in attack.weapon.traits else 5
    if attack.options.cover == "total":
        raise Refused("A target with total cover cannot be attacked.")
    if ranged(attack) and beyond(attack, ranges(attack)[1]):
        raise Refused(f"Out of range: this attack carries {ranges(attack)[1]} ft.")
    # A stat block's reach may be any length, and is not on the sheet.
    if not ranged(attack) and not attack.weapon.attack_bonus and beyond(attack, reach):
        raise Refused(f"Out of reach: this attack reaches {reach} ft.")


# The attack roll


def ability(attack: Attack) -> Term:
    return d20.best(attack.sheet, ["strength"]) if misused(attack) else fifth.ability(attack)


def proficiency(attack: Attack) -> Term:
    term, weapon = attack.sheet.proficiency, attack.weapon
    if misused(attack):
        return term.lost("improvised")
    return term if weapon.proficient or weapon.kind not in ("melee", "ranged") else term.lost("not proficient")


def enchantment(attack: Attack) -> list[Term]:
    return d20.enchantment(attack.weapon, "improvised" if misused(attack) else "")


def threatened(attack: Attack) -> bool:
    """By any enemy within 5 ft who can see the attacker and can act, the target included."""
    target = attack.target
    alert = not target.helpless and not target.is_out
    sees = not target.has(BLINDED) and not attack.actor.has(INVISIBLE)
    return attack.options.threatened or (within_five_feet(attack) and alert and sees)


def exhausted(attempt: Attempt, level: int) -> list[str]:
    return ["Exhaustion"] if attempt.actor["exhaustion"] >= level else []


def disadvantages(attack: Attack) -> Iterator[str]:
    if ranged(attack) and threatened(attack):
        yield "an enemy within 5 ft"
    if ranged(attack) and beyond(attack, ranges(attack)[0]):
        yield "long range"
    if attack.target.has(PRONE) and not within_five_feet(attack):
        yield "target Prone, over 5 ft away"
    if "heavy" in attack.weapon.traits and attack.sheet.size in ("tiny", "small"):
        yield "heavy weapon"
    yield from exhausted(attack, 3)


def to_hit(attack: Attack) -> Plan:
    weapon, close = attack.weapon, within_five_feet(attack)
    fifth.check_grip(attack)
    check_target(attack)
    if attack.options.off_hand and ("light" not in weapon.traits or weapon.kind != "melee"):
        raise Refused("An off-hand attack needs a Light melee weapon.")
    advantages = ["target Prone"] if attack.target.has(PRONE) and close else []
    natural, remarks = d20_roll(attack, advantages, disadvantages(attack))
    terms = fifth.printed_bonus(attack) or [ability(attack), proficiency(attack)]
    terms += [*enchantment(attack), *fifth.archery(attack), *bonuses(attack, "attack"), *remarks]
    verdict = fifth.judge(attack, hits_crit=[PARALYZED, UNCONSCIOUS] if close else [])
    return Plan(natural, tuple(terms), verdict, d20.cover(attack.options.cover))


# Damage


def damage(attack: Attack, outcome: Outcome) -> list[Term]:
    own = fifth.own_dice(attack, CANTRIP_LEVELS)
    if all(term.amount == 0 for term in own):
        # A net: no modifier turns it into a weapon that hurts.
        return with_extras(attack, own)
    modifiers = [*fifth.damage_modifier(attack, ability(attack)), *enchantment(attack)]
    terms = fifth.landing(attack, outcome, with_extras(attack, own, modifiers))
    return fifth.great_weapon_fighting(attack, terms[: len(own)]) + terms[len(own) :]


def resist(target: Creature[Sheet], kind: str, amount: int) -> tuple[int, str]:
    sheet, stone = target.sheet, target.has(PETRIFIED)
    resistant, vulnerable = kind in sheet.resistant or stone, kind in sheet.vulnerable
    immune = kind in sheet.immune or (stone and kind == "poison")
    if resistant and vulnerable and not immune:
        return amount // 2 * 2, "resistant, then vulnerable"
    return d20.halve_or_double(amount, immune, resistant, vulnerable)


# At 0 hit points


def wound(blow: Blow) -> Ruling:
    """A player character who drops falls Prone. Damage left over that equals their maximum kills them outright."""
    target, loss = blow.target, lose_hit_points(blow).plus(hit_dice.after_blow(blow))
    left_over = d20.past_zero(target, blow.amount)
    if not target.is_pc or left_over is None:
        return loss
    if not target.is_down:
        loss = loss.plus(ruling(target.gain(PRONE, "fight", "short")))
    if left_over >= target.tracks["hp"].most and not target.is_out:
        return loss.plus(ruling(target.add("death_failures", 3), target.note(MASSIVE_DAMAGE)))
    return loss.plus(death_saves.after_blow(blow))


def death_save(attempt: Attempt) -> Plan:
    natural, remarks = d20_roll(attempt, disadvantages=exhausted(attempt, 3))
    return Plan(natural, (*bonuses(attempt, "save"), *remarks), death_save_verdict)


def death_save_verdict(throw: Throw) -> Outcome:
    (face,) = throw.natural
    return Outcome("success" if face == 20 else "failure", f"natural {face}") if face in (1, 20) else d20.meets(throw)


def after_death_save(attempt: Attempt, outcome: Outcome, throw: Throw) -> Ruling:
    actor = attempt.actor
    if throw.natural == (20,):
        return ruling(*actor.heal(1), actor.note(COMES_ROUND))
    if not outcome.lands:
        return death_saves.fail(actor, 2 if throw.natural == (1,) else 1)
    made = death_saves.succeed(actor)
    # The third success wipes the failures out.
    return made.plus(ruling(put(actor.key, "death_failures", None))) if actor["death_successes"] == 2 else made


def tracks(creature: Creature[Sheet]) -> Iterator[Track]:
    hp = hit_points(creature.sheet)
    if creature.values.get("exhaustion", 0) >= 4:
        hp = replace(hp, start=max(1, hp.most // 2), most=max(1, hp.most // 2))
    yield from (hp, TEMPORARY_HP, *death_saves.tracks(creature), Track("exhaustion", "Exhaustion", 0, 6, quiet=True))
    yield from hit_dice.tracks(creature)


def implied(creature: Creature[Sheet]) -> list[Condition]:
    if creature["exhaustion"] == 6:
        return [DEAD]
    fate = death_saves.fate(creature, DYING)
    return [*fate, UNCONSCIOUS, PRONE] if creature.has(UNCONSCIOUS) or fate in ([DYING], [STABLE]) else fate


def revive(creature: Creature[Sheet]) -> Ruling:
    rested = [creature.add("exhaustion", -1)] if creature["exhaustion"] == 6 else []
    return ruling(*rested, *creature.heal(1))


def long_rest(creature: Creature[Sheet]) -> Ruling:
    if not creature["exhaustion"]:
        return hit_dice.long_rest(creature)
    return hit_dice.long_rest(creature).plus(ruling(creature.add("exhaustion", -1), creature.note(LESS_EXHAUSTED)))


# Checks and saves


def check(name: str, attempt: Attempt) -> Plan:
    hampered = labels(attempt.actor, (FRIGHTENED, POISONED)) + exhausted(attempt, 1)
    natural, remarks = d20_roll(attempt, disadvantages=hampered)
    return Plan(natural, (*fifth.check_terms(name, attempt), *remarks), d20.meets)


def save(name: str, attempt: Attempt) -> Plan:
    dodging = name == "dexterity"
    hampered = labels(attempt.actor, [RESTRAINED] if dodging else []) + exhausted(attempt, 3)
    natural, remarks = d20_roll(attempt, disadvantages=hampered)
    cover = d20.cover(attempt.facing.options.cover) if dodging and attempt.facing else ()
    verdict = fifth.save_judge(name, attempt, (PARALYZED, PETRIFIED, STUNNED, UNCONSCIOUS))
    return Plan(natural, (*fifth.save_terms(name, attempt), *cover, *remarks), verdict)


RULESET = Ruleset(
    key="5e",
    name="5e (SRD 5.1)",
    sheet=Sheet,
    weapon=Weapon,
    options=Options,
    defense_words={"pc": "AC", "npc": "AC"},
    to_hit=to_hit,
    damage=damage,
    resist=resist,
    wound=wound,
    ammunition=ammunition.supply_for,
    volley=partial(fifth.volley, CANTRIP_LEVELS),
    save_dc=lambda attack: fifth.save_dc(attack, ability(attack), proficiency(attack)),
    tracks=tracks,
    conditions=sorted(CONDITIONS, key=lambda condition: condition.label),
    implied=implied,
    revive=revive,
    checks=(
        Check(INITIATIVE, "Initiative", "Checks", partial(check, "dexterity")),
        *fifth.checks_and_saves(check, save),
        death_saves.check(DYING, death_save, after_death_save),
        hit_dice.CHECK,
    ),
    rests=(
        Rest("short", "Short rest", heals=True, each=hit_dice.short_rest),
        Rest("long", "Long rest", each=long_rest),
    ),
    catalogue=features.CATALOGUE,
    implied_abilities=fifth.implied_abilities,
    concentration=fifth.concentration,
    reactions=(fifth_sheets.CAST_SHIELD,),
    samples=Path(__file__).with_suffix(".toml"),
)
