"""The frozen snapshots that rules are functions of, and the fields that every ruleset shares."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

from .abilities import costs
from .abilities.lasting import Clock, effect_of
from .abilities.owned import Owned, key_of
from .abilities.record import Ability
from .creature import Creature, Edge, S_co, Sheet, Status
from .dice.notation import Secrecy, parse
from .errors import RulesError
from .fields import Chip, Choice, DiceField, Fold, Number, OptionalNumber, Record, Toggle, Words, titled
from .terms import Term, terms_of
from .tracks import SLOT, Effect, put

MAX_VOLLEY = 20


HEALING = "healing"
"""As a damage type, it heals."""


class Weapon(Ability):
    """A weapon, a spell, or any other ability."""

    kind = Choice("Kind", "melee", titled("melee", "ranged", "melee_spell", "ranged_spell", "unarmed"))
    damage = DiceField(
        "Damage",
        typed=True,
        help="Such as {example}. Leave out any ability modifier, unless the attack bonus is printed.",
    )
    attack_bonus = DiceField(
        "Printed attack bonus",
        help="For a stat block. It replaces ability, proficiency, enchantment and feats; damage stays as typed.",
    )
    resolution = Choice(
        "Decided by",
        "attack",
        {
            "attack": "An attack roll",
            "automatic": "Nothing: it always hits",
            "save_half": "A save, for half damage",
            "save_none": "A save, for no damage",
        },
    )
    save = Choice("Save", "", {"": "None"})
    save_dc = OptionalNumber("Printed save DC", low=1, help="Leave empty to work it out from the sheet.")
    rolls = Number(
        "Beams or darts", 1, 1, MAX_VOLLEY, fold=Fold.RARE, help="Each is rolled by itself, at any of the targets."
    )
    area = Toggle(
        "Several targets", fold=Fold.RARE, help="One roll for all of them. Whatever allows a save always can."
    )

    def validate(self) -> None:
        super().validate()
        if not self.damage and self.kind != "unarmed" and self.is_plain:
            example = self.damage_types.example
            raise RulesError(f"damage: Give the damage, such as {example}. Only an unarmed attack needs none.")
        if self.allows_save and not self.save:
            raise RulesError("save: Choose which save the target makes.")

    @property
    def is_spell(self) -> bool:
        return self.kind.endswith("spell")

    @property
    def is_ranged(self) -> bool:
        return self.kind.startswith("ranged")

    @property
    def rolls_to_hit(self) -> bool:
        return self.resolution == "attack" and self.is_hostile and not self.sequence

    @property
    def can_be_warded(self) -> bool:
        """What raises the target's defense can answer it."""
        return self.rolls_to_hit

    @property
    def is_hostile(self) -> bool:
        return not self.helps

    @property
    def always_lands(self) -> bool:
        return not self.rolls_to_hit and not self.allows_save

    @property
    def gives(self) -> str:
        """What its dice are: "damage", "healing", "temporary" or "nothing"."""
        if self.does == "damage" and {part.type for part in self.damage.parts} - {""} == {HEALING}:
            return "healing"
        has_amount = self.damage or self.pool or self.plus or (self.kind == "unarmed" and not self.sequence)
        return self.does if has_amount else "nothing"

    @property
    def helps(self) -> bool:
        return self.whom != "foe" or self.gives in ("healing", "temporary")

    @property
    def covers_area(self) -> bool:
        """One roll is for several targets."""
        return (
            self.area
            or self.targets > 1
            or bool(self.higher_targets and self.rolls == 1)
            or (self.allows_save and not self.targets)
        )

    @property
    def allows_save(self) -> bool:
        return self.resolution.startswith("save") and not self.sequence


class Rider(NamedTuple):
    """An ability that goes with a hit, such as a smite."""

    ability: Owned
    slot: int = 0


def _slots(attack: "AnyAttack") -> list[Chip]:
    actor, weapon = attack.actor, attack.weapon
    if attack.sustained_slot is not None:
        return []
    if not any(attack.sheet.spell_slots):
        levels = range(weapon.level, 10)[:4] if weapon.grows_with_slot else ()
        return [Chip(str(level), costs.ordinal(level)) for level in levels]
    left = {level: actor[f"{SLOT}{level}"] for level in costs.slot_levels(actor, attack.ability)}
    return [Chip(str(level), costs.ordinal(level), f"{count} left") for level, count in left.items()]


def _amounts(attack: "AnyAttack") -> list[Chip]:
    left = costs.uses_left(attack.actor, attack.ability, attack.clock) or 0
    return [Chip(str(amount), str(amount)) for amount in sorted({1, 5, 10, left // 2, left}) if 0 < amount <= left]


def _optional(attempt: "AnyAttempt") -> list[Chip]:
    found = (each for each in attempt.actor.abilities if each.stats.when == "option")
    return [Chip(each.key, each.name) for each in found if attempt.can_use(each.stats)]


class Options(Record):
    """What the player chooses for one roll."""

    advantage = Number("Advantage", 0, checks=True)
    disadvantage = Number("Disadvantage", 0, checks=True)
    bonus = DiceField("Bonus to the roll", checks=True, lasting=True, help="Such as 1d4 or -2. It stays until cleared.")
    extra_damage = DiceField("Extra damage", typed=True, help="Such as 2d6. With no type, it takes the weapon's.")
    slot = Number(
        "Slot", 0, 0, 9, prominent=True, for_any_ability=True, chips=_slots, when=lambda attack: attack.weapon.level
    )
    amount = Number(
        "Amount",
        0,
        0,
        999,
        prominent=True,
        for_any_ability=True,
        chips=_amounts,
        when=lambda attack: attack.weapon.pool,
    )
    using = Words("Using", checks=True, prominent=True, chips=_optional)


W_co = TypeVar("W_co", bound=Weapon, covariant=True)
O_co = TypeVar("O_co", bound=Options, covariant=True)
H_co = TypeVar("H_co", bound=Record, covariant=True)


@dataclass(frozen=True, kw_only=True)
class Attempt(Generic[S_co, O_co, H_co]):
    """Somebody about to roll."""

    actor: Creature[S_co]
    options: O_co
    house: H_co
    table: Creature[Sheet]
    """Holds the tracks that belong to the whole table."""
    allies: Mapping[str, Creature[S_co]] = field(default_factory=dict)
    in_turn: bool = False
    """A fight is on, and it is the actor's turn."""
    secrecy: Secrecy = "public"
    check: str = ""
    """The key of the check or save, if it is one."""
    against_spell: bool = False
    boosts: tuple[Status, ...] = ()
    """Effects on this roll alone, such as an inspiration die."""
    clock: Clock = field(default_factory=Clock)
    facing: "Attack[Any, Any, Any, Any] | None" = None
    """For a save: the spell or blow that called for it."""

    @property
    def sheet(self) -> S_co:
        return self.actor.sheet

    @property
    def chosen(self) -> list[Owned]:
        """The abilities that were ticked for this roll."""
        ticked = (each for each in self.actor.abilities if each.key in self.options.using)
        return [each for each in ticked if each.stats.when == "option" and self.can_use(each.stats)]

    @property
    def effects(self) -> list[Status]:
        """The actor's, that bear on this roll."""
        own = (*self.actor.effects, *map(effect_of, self.chosen), *self.boosts)
        return [each for each in own if "marked" not in each.grants and self.bears_on(each)]

    @property
    def is_save(self) -> bool:
        return self.check.endswith(("_save", "_reaction"))

    def bears_on(self, effect: Status) -> bool:
        return effect.applies_to(self.check)

    def fits(self, only_with: str) -> bool:
        return not only_with

    def can_use(self, option: Weapon) -> bool:
        return self.fits(option.only_with) and not option.only_for


@dataclass(frozen=True, kw_only=True)
class Attack(Attempt[S_co, O_co, H_co], Generic[S_co, W_co, O_co, H_co]):
    weapon: W_co
    target: Creature[S_co]
    name: str = ""
    """The weapon's."""
    taken: tuple[Rider, ...] = ()
    """The offers on its card that the attacker has taken."""
    sustained_slot: int | None = None
    """If it is a spell that is still going, and so costs nothing: the slot that was paid for it."""

    @property
    def automatic(self) -> list[Rider]:
        """What goes with every hit that it fits, for as long as it can be paid for."""
        found = (each for each in self.actor.abilities if each.stats.when == "on_my_hit" and self.weapon.rolls_to_hit)
        return [
            Rider(each, costs.usual_slot(self.actor, each))
            for each in found
            if self.fits(each.stats.only_with) and costs.can_pay(self.actor, self.table, each, self.clock)
        ]

    @property
    def riders(self) -> list[Rider]:
        return [
            *(Rider(each, costs.usual_slot(self.actor, each)) for each in self.chosen),
            *self.automatic,
            *self.taken,
        ]

    @property
    def ability(self) -> Owned:
        return Owned("", self.name, self.weapon)

    @property
    def struck(self) -> Creature[S_co]:
        """The target, with the resistances that it has against this attack."""
        sheet = self.target.sheet.struck_by(self)
        return self.target if sheet is self.target.sheet else replace(self.target, sheet=sheet)

    @property
    def steps_above(self) -> int:
        return self.weapon.steps_above(self.options.slot)

    def bears_on(self, effect: Status) -> bool:
        return self.fits(effect.only_with)

    def can_use(self, option: Weapon) -> bool:
        """Each attack of a Multiattack is asked in its turn."""
        names = [name for name, _ in self.weapon.sequence] or [self.name]
        named = not option.only_for or any(key_of(name).startswith(key_of(option.only_for)) for name in names)
        return named and (bool(self.weapon.sequence) or self.fits(option.only_with))

    def fits(self, only_with: str) -> bool:
        weapon, sheet = self.weapon, self.sheet
        if only_with in ("", "spell"):
            return not only_with or weapon.is_spell
        if weapon.is_spell or not weapon.rolls_to_hit:
            return False
        melee = self.options.given.get("use", "") != "ranged" and not weapon.is_ranged
        finesse = "finesse" in weapon.given.get("traits", ())
        nimble = finesse and "dexterity" in sheet.fields and sheet["dexterity"] > sheet["strength"]
        fitting = {"melee_weapon": melee, "strength_melee": melee and not nimble}
        return (fitting | {"finesse_or_ranged": finesse or weapon.is_ranged}).get(only_with, True)


@dataclass(frozen=True, kw_only=True)
class Blow(Generic[S_co, W_co, O_co, H_co]):
    """Damage about to land, after resistance."""

    target: Creature[S_co]
    by_type: Mapping[str, int]
    house: H_co
    critical: bool = False
    attack: Attack[S_co, W_co, O_co, H_co] | None = None
    """None for a trap, a fall, or anything else that is no attack."""
    answered: tuple[str, ...] = ()
    """The keys of the reactions taken against damage that is no attack."""

    @property
    def amount(self) -> int:
        return sum(self.by_type.values())


AnyAttempt = Attempt[Sheet, Options, Record]
AnyAttack = Attack[Sheet, Weapon, Options, Record]
AnyBlow = Blow[Sheet, Weapon, Options, Record]


def bonuses(attempt: AnyAttempt, to: str) -> list[Term]:
    """The typed bonus, and what named effects add to an "attack", a "save" or a "check"."""
    terms = typed_bonus(attempt)
    for status in attempt.effects:
        if notation := getattr(status, to):
            terms += terms_of(status.name, parse(notation).dice, key=status.key or status.name)
    return terms


def used_up(attempt: AnyAttempt) -> list[Effect]:
    """Ends whatever lasted only until it had changed a roll, and has changed this one."""
    actor, to = attempt.actor, "attack" if isinstance(attempt, Attack) else "save" if attempt.is_save else "check"
    own = (each for each in actor.statuses if f"used:{actor.key}" in each.until and each in attempt.effects)
    changed = [each for each in own if getattr(each, to) or any(grant.endswith(f"_{to}s") for grant in each.grants)]
    ended = [put(actor.key, each.track, None) for each in changed]
    if isinstance(attempt, Attack):
        target = attempt.target
        theirs = (each for each in target.statuses if f"used:{target.key}" in each.until)
        changed = [each for each in theirs if each.defense or any(grant.endswith("_against") for grant in each.grants)]
        ended += [put(target.key, each.track, None) for each in changed]
        ended += actor.lose(*(each for each in actor.conditions if each.once and each.own))
        ended += target.lose(*(each for each in target.conditions if each.once and each.against))
    return ended


def typed_bonus(attempt: AnyAttempt) -> list[Term]:
    return terms_of("Bonus", attempt.options.bonus, key="Bonus")


def printed(weapon: Weapon) -> list[Term]:
    return terms_of("Attack bonus", weapon.attack_bonus, key="Attack bonus")


def edges(attempt: Attempt[Any, Options, Any], edge: Edge) -> list[str]:
    """Each source of advantage, or of disadvantage, that is the same in every ruleset."""
    sources = ["chosen"] * int(attempt.options[edge])
    if isinstance(attempt, Attack):
        sources += [each.label for each in attempt.actor.conditions if each.own == edge]
        sources += [f"target {each.label}" for each in attempt.target.conditions if each.against == edge]
        sources += [f"target's {each.name}" for each in attempt.target.effects if f"{edge}_against" in each.grants]
    wanted = {f"{edge}_{'attacks' if isinstance(attempt, Attack) else 'saves' if attempt.is_save else 'checks'}"}
    if attempt.against_spell:
        wanted.add(f"{edge}_against_spells")
    return sources + [each.name for each in attempt.effects if wanted & set(each.grants)]


def edge_term(label: str, sources: list[str]) -> Term:
    """A remark that names where advantage or disadvantage came from."""
    named = [source for source in dict.fromkeys(sources) if source != "chosen"]
    count = f" ×{len(sources)}" if len(sources) > 1 else ""
    return Term(f"{label}{count} ({', '.join(named)})" if named else label + count, key="edge")
