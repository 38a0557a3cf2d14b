"""Baldur's Gate 3, as described before its release. The house rule `released_game` follows the game instead."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from .. import attack as core
from ..attack import bonuses
from ..creature import Condition, Creature, Ruling, names_of, ruling
from ..damage import each_pool, with_extras
from ..errors import Refused
from ..expression import Pool
from ..fields import Choice, Flags, Fold, Number, Record, Toggle, titled
from ..ruleset import INITIATIVE, TEMPORARY_HP, Check, Rest, Ruleset, Turns, hit_points, lose_hit_points
from ..shared import d20, death_saves, fifth, fifth_sheets, hit_dice
from ..shared.bg3_catalogue import CATALOGUE, SNEAK_ATTACK
from ..shared.death_saves import STABLE
from ..shared.fifth import feat, in_two_hands, labels, misused, ranged, shot, swung
from ..terms import Judge, Outcome, Plan, Term, Throw
from ..tracks import Track, put

FEATS = (
    *fifth_sheets.FEATS,
    "alert",
    "dual_wielder",
    "great_weapon_master",
    "improvised_weapon_proficiency",
    "magic_initiate",
    "savage_attacker",
    "sharpshooter",
)
CANTRIP_LEVELS = (5, 10)

RESTRAINED = Condition("restrained", "Restrained", own="disadvantage", against="advantage")
INVISIBLE = Condition("invisible", "Invisible", own="advantage", against="disadvantage")
PRONE = Condition("prone", "Prone", helpless=True)
STUNNED = Condition("stunned", "Stunned", against="advantage", helpless=True)
PARALYSED = Condition("paralysed", "Paralysed", against="advantage", helpless=True)
HELD = Condition("hold_person", "Hold Person", helpless=True)
SLEEPING = Condition("sleeping", "Sleeping", against="advantage", helpless=True)
UNCONSCIOUS = Condition("unconscious", "Unconscious", helpless=True)
OFF_BALANCE = Condition("off_balance", "Off Balance", against="advantage")
GUIDING_BOLT = Condition("guiding_bolt", "Guiding Bolt", against="advantage", once=True)
RECKLESS = Condition("reckless", "Reckless", against="advantage")
DAZED = Condition("dazed", "Dazed")
WET = Condition("wet", "Wet")
PETRIFIED = Condition("petrified", "Petrified", helpless=True)
DOWNED = Condition("downed", "Downed", helpless=True)
CONDITIONS = (
    Condition("blinded", "Blinded", own="disadvantage", against="advantage"),
    Condition("blur", "Blur", against="disadvantage"),
    Condition("charmed", "Charmed"),
    Condition("faerie_fire", "Faerie Fire", against="advantage"),
    Condition("frightened", "Frightened", own="disadvantage"),
    Condition("hiding", "Hiding", own="advantage"),
    Condition("incapacitated", "Incapacitated", helpless=True),
    Condition("poisoned", "Poisoned", own="disadvantage"),
    *(DAZED, GUIDING_BOLT, HELD, INVISIBLE, OFF_BALANCE, PARALYSED, PETRIFIED, PRONE, RECKLESS),
    *(RESTRAINED, SLEEPING, STUNNED, UNCONSCIOUS, WET),
)


class Sheet(fifth_sheets.Sheet):
    defense = Number("Armour Class", 10)
    feats = Flags("Feats and features", titled(*sorted(FEATS)), fold=Fold.FEATURES)


class Options(fifth.Options):
    height = Choice("Ground", "level", {"level": "Level", "high": "High", "low": "Low"})
    point_blank = Toggle("Within 3 m", when=lambda attack: ranged(attack) and attack.weapon.rolls_to_hit)
    all_in = Toggle("All in: −5, +10 damage", lasting=True, when=lambda attack: could_go_all_in(attack))


class HouseRules(Record):
    released_game = Toggle(
        "Follow the released game",
        help="Scrolls add proficiency for everyone; thrown finesse weapons aim by Strength; misuse costs nothing.",
    )


class Weapon(fifth_sheets.Weapon):
    condition_names = names_of(CONDITIONS)


Attempt: TypeAlias = core.Attempt[Sheet, Options, HouseRules]
Attack: TypeAlias = core.Attack[Sheet, Weapon, Options, HouseRules]
Blow: TypeAlias = core.Blow[Sheet, Weapon, Options, HouseRules]

d20_roll = partial(fifth.d20_roll, luck_on_both=True)


# The attack roll


def close(attack: Attack) -> bool:
    return not ranged(attack) or attack.options.point_blank


def improvises_well(attack: Attack) -> bool:
    return feat(attack, "improvised_weapon_proficiency") or attack.house.released_game


def ability(attack: Attack) -> Term:
    if not misused(attack):
        return fifth.ability(attack)
    strength = d20.best(attack.sheet, ["strength"])
    return strength if improvises_well(attack) else strength.lost("the weapon is not made for this")


def aiming_ability(attack: Attack) -> Term:
    thrown = "thrown" in attack.weapon.traits and ranged(attack) and not attack.weapon.is_spell
    return d20.best(attack.sheet, ["strength"]) if thrown and attack.house.released_game else ability(attack)


def proficiency(attack: Attack) -> Term:
    term, weapon = attack.sheet.proficiency, attack.weapon
    if weapon.is_spell:
        casts = (
            attack.sheet.class_ in fifth_sheets.CASTERS or feat(attack, "magic_initiate") or attack.house.released_game
        )
        return term if casts else term.lost("not a spellcaster")
    earned = weapon.proficient or weapon.kind == "unarmed" or (misused(attack) and improvises_well(attack))
    return term if earned else term.lost("not proficient")


def enchantment(attack: Attack) -> list[Term]:
    return d20.enchantment(attack.weapon, "misused" if misused(attack) else "")


def all_in_feat(attack: Attack) -> str:
    """The feat that could trade 5 to hit for 10 damage on this attack, if there is one."""
    if attack.weapon.proficient and feat(attack, "great_weapon_master") and in_two_hands(attack):
        return "Great Weapon Master"
    return "Sharpshooter" if attack.weapon.proficient and feat(attack, "sharpshooter") and shot(attack) else ""


def could_go_all_in(attack: Attack) -> bool:
    grip = attack.options.but(two_handed=bool(attack.weapon.two_handed_damage))
    return bool(all_in_feat(replace(attack, options=grip)))


def all_in(attack: Attack, amount: int) -> list[Term]:
    if attack.options.all_in and not all_in_feat(attack):
        raise Refused(
            "All in needs proficiency, and either Great Weapon Master with a melee weapon in two hands, "
            "or Sharpshooter with a ranged weapon."
        )
    return [Term(all_in_feat(attack), amount, key="all in")] if attack.options.all_in else []


def situation(attack: Attack) -> Iterator[Term]:
    if attack.options.height == "high":
        yield Term("High ground", 2, key="height")
    if attack.options.height == "low":
        low = Term("Low ground", -2, key="height")
        yield low.lost("Sharpshooter") if feat(attack, "sharpshooter") and shot(attack) else low
    if turns := attack.actor["reeling"]:
        yield Term("Reeling", -turns, key="reeling")


def advantages(attack: Attack) -> Iterator[str]:
    if attack.target.has(PRONE) and close(attack):
        yield "target Prone"
    if attack.actor.has(RECKLESS) and not ranged(attack):
        yield RECKLESS.label


def disadvantages(attack: Attack) -> Iterator[str]:
    if ranged(attack) and attack.options.threatened:
        yield "Threatened"
    if ranged(attack) and attack.options.point_blank:
        yield "within 3 m"


def judge(attack: Attack) -> Judge:
    """A helpless target is always hit, or hit critically, by an attacker who is near enough."""
    always_hit, hits_crit = [HELD], []
    if close(attack):
        always_hit += [PARALYSED]
        hits_crit += [PARALYSED, HELD, UNCONSCIOUS]
    if not ranged(attack):
        hits_crit += [SLEEPING, DOWNED, STABLE]
    return fifth.judge(attack, always_hit, hits_crit)


def dazed(target: Creature[Sheet]) -> tuple[Term, ...]:
    """It loses its Dexterity bonus to AC."""
    return (Term("Dazed", -max(0, d20.modifier(target.sheet.dexterity)), key="dazed"),) if target.has(DAZED) else ()


def to_hit(attack: Attack) -> Plan:
    fifth.check_grip(attack)
    if attack.options.off_hand and "light" not in attack.weapon.traits and "dual_wielder" not in attack.sheet.feats:
        raise Refused("An off-hand attack needs a Light weapon, or the Dual Wielder feat.")
    natural, remarks = d20_roll(attack, advantages(attack), disadvantages(attack))
    terms = fifth.printed_bonus(attack) or [aiming_ability(attack), proficiency(attack)]
    terms += [*enchantment(attack), *fifth.archery(attack), *situation(attack), *all_in(attack, -5)]
    terms += [*bonuses(attack, "attack"), *remarks]
    return Plan(natural, tuple(terms), judge(attack), dazed(attack.target), telling=not attack.target.has(DAZED))


def aftermath(attack: Attack, outcome: Outcome) -> Ruling:
    """Outside a fight no turn ends, so Sneak Attack returns at once."""
    actor = attack.actor
    returns = SNEAK_ATTACK.key in actor.tracks and not attack.clock.is_on
    return ruling(*actor.lose(INVISIBLE), *([put(actor.key, SNEAK_ATTACK.key, None)] if returns else []))


# Damage


def damage(attack: Attack, outcome: Outcome) -> list[Term]:
    modifiers = [*fifth.damage_modifier(attack, ability(attack)), *enchantment(attack), *all_in(attack, 10)]
    terms = fifth.landing(attack, outcome, with_extras(attack, fifth.own_dice(attack, CANTRIP_LEVELS), modifiers))
    terms = fifth.great_weapon_fighting(attack, terms)
    if feat(attack, "savage_attacker") and swung(attack):
        return each_pool(terms, lambda pool: replace(pool, twice=True), "Savage Attacker")
    return terms


def resist(target: Creature[Sheet], kind: str, amount: int) -> tuple[int, str]:
    sheet, wet = target.sheet, target.has(WET)
    resistant = kind in sheet.resistant or target.has(PETRIFIED) or (wet and kind == "fire")
    vulnerable = kind in sheet.vulnerable or (wet and kind in ("cold", "lightning"))
    return d20.halve_or_double(amount, kind in sheet.immune, resistant, vulnerable)


def wound(blow: Blow) -> Ruling:
    jolted = blow.target.lose(SLEEPING, OFF_BALANCE) if blow.amount else []
    return lose_hit_points(blow).plus(ruling(*jolted), death_saves.after_blow(blow), hit_dice.after_blow(blow))


def tracks(creature: Creature[Sheet]) -> Iterator[Track]:
    yield from (hit_points(creature.sheet), TEMPORARY_HP, *death_saves.tracks(creature))
    yield Track("reeling", "Reeling", 0, 10, resets=("fight",), quiet=True)
    yield from hit_dice.tracks(creature)
    if creature.sheet.lists("Sneak Attack"):
        yield SNEAK_ATTACK


# Checks, saves and initiative


def check(name: str, attempt: Attempt) -> Plan:
    natural, remarks = d20_roll(attempt)
    return Plan(natural, (*fifth.check_terms(name, attempt), *remarks), d20.meets)


def save(name: str, attempt: Attempt) -> Plan:
    hampering = {"strength": [PRONE], "dexterity": [PRONE, RESTRAINED]}.get(name, [])
    natural, remarks = d20_roll(attempt, disadvantages=labels(attempt.actor, hampering))
    verdict = fifth.save_judge(name, attempt, (STUNNED, PARALYSED, HELD, SLEEPING, UNCONSCIOUS))
    return Plan(natural, (*fifth.save_terms(name, attempt), *remarks), verdict)


def concentration_save(attempt: Attempt) -> Plan:
    return replace(save("constitution", replace(attempt, check="constitution_save")), judge=concentration_verdict)


def concentration_verdict(throw: Throw) -> Outcome:
    """Unlike any other save, a natural 1 fails and a natural 20 succeeds."""
    (face,) = throw.natural
    return Outcome("success" if face == 20 else "failure", f"natural {face}") if face in (1, 20) else d20.meets(throw)


def death_save(attempt: Attempt) -> Plan:
    natural, remarks = d20_roll(attempt)
    return Plan(natural, (*bonuses(attempt, "save"), *remarks), d20.meets)


def after_death_save(attempt: Attempt, outcome: Outcome, throw: Throw) -> Ruling:
    return death_saves.succeed(attempt.actor) if outcome.lands else death_saves.fail(attempt.actor, 1)


def initiative(attempt: Attempt) -> Plan:
    terms = [d20.best(attempt.sheet, ["dexterity"])]
    if "alert" in attempt.sheet.feats:
        terms.append(Term("Alert", 5, key="alert"))
    return Plan(d20.natural(Pool(1, 4)), (*terms, *core.typed_bonus(attempt)), d20.meets)


RULESET = Ruleset(
    key="bg3",
    name="Baldur's Gate 3",
    sheet=Sheet,
    weapon=Weapon,
    options=Options,
    house_rules=HouseRules,
    defense_words={"pc": "AC", "npc": "AC"},
    to_hit=to_hit,
    damage=damage,
    resist=resist,
    wound=wound,
    aftermath=aftermath,
    volley=partial(fifth.volley, CANTRIP_LEVELS),
    save_dc=lambda attack: fifth.save_dc(attack, ability(attack), proficiency(attack)),
    tracks=tracks,
    conditions=sorted(CONDITIONS, key=lambda condition: condition.label),
    implied=lambda creature: death_saves.fate(creature, DOWNED),
    checks=(
        Check(INITIATIVE, "Initiative", "Checks", initiative),
        *fifth.checks_and_saves(check, save),
        Check("concentration_save", "Concentration save", "Saves", concentration_save),
        death_saves.check(DOWNED, death_save, after_death_save),
        hit_dice.CHECK,
    ),
    rests=(
        Rest("short", "Short rest", heals=True, each=hit_dice.short_rest),
        Rest("long", "Long rest", each=hit_dice.long_rest),
    ),
    turns=Turns(tiebreak=lambda creature: creature.sheet.dexterity),
    catalogue=CATALOGUE,
    implied_abilities=fifth.implied_abilities,
    concentration=lambda damage: ("concentration_save", max(10, damage // 2)),
    reactions=(fifth_sheets.CAST_SHIELD,),
    samples=Path(__file__).with_suffix(".toml"),
)
