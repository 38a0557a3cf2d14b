"""The frozen snapshots that rules are functions of."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

from ..abilities import costs
from ..abilities.lasting import Clock, effect_of
from ..abilities.owned import Owned, key_of
from ..creature import Creature, S_co, Sheet, Status
from ..dice.notation import Secrecy
from ..fields import Record
from .options import Options
from .weapon import Weapon


class Rider(NamedTuple):
    """An ability that goes with a hit, such as a smite."""

    ability: Owned
    slot: int = 0


def names_a_save(check: str) -> bool:
    """Of a check's key. Some games call a save a reaction roll."""
    return check.endswith(("_save", "_reaction"))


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
        return names_a_save(self.check)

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
        fitting = {
            "melee_weapon": melee,
            "strength_melee": melee and not nimble,
            "finesse_or_ranged": finesse or weapon.is_ranged,
        }
        return fitting.get(only_with, True)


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
