"""What one creature can do to another in a turn, as the exact odds of each blow."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ..abilities import costs
from ..abilities.lasting import Clock
from ..abilities.owned import Owned, key_of, means_fists
from ..attack import Attack, Blow, Rider, Weapon
from ..creature import Role, Sheet
from ..dice.weights import Weights
from ..errors import Refused, RulesError
from ..fields import Number, Record
from ..odds import odds
from ..resolve import shots_of
from ..ruleset import Reaction, Ruleset, SomeAttack, SomeBlow, SomeCreature
from ..shared import fifth_sheets
from ..shared.classes import reached
from ..terms import Outcome
from ..tracks import SLOT, TABLE, USES, Effect, fold

CAUGHT = 2
"""How many an area is taken to catch."""
MOST_ATTACKS = 20
OVERWHELMING = 10**6
EXTRA_ATTACKS = {"fighter": (5, 11, 20), **dict.fromkeys(("barbarian", "monk", "paladin", "ranger"), (5,))}
"""The fifth edition's sheets do not list these, so they go by class and level."""


@dataclass(frozen=True)
class Fighter:
    name: str
    role: Role
    sheet: Sheet
    weapons: Sequence[Owned] = ()
    """Its own. Those that its sheet lists are added."""
    count: int = 1


@dataclass(frozen=True, eq=False)
class Strike:
    """One roll at one target."""

    name: str
    harm: Weights
    """In hit points, with misses as 0."""
    guarded: "Strike | None" = None
    """The same, if the target spends something to lessen it, such as an Armor Slot."""
    stops: tuple[int, ...] = ()
    """The amounts of health at which it is stopped, from the highest."""
    moves: tuple[tuple[int, float], ...] = ()
    """Under a spotlight: how many turns the roll may give the foes, each with its chance."""

    @cached_property
    def chances(self) -> list[float]:
        total = sum(self.harm.values())
        return [weight / total for weight in self.harm.values()]

    @cached_property
    def ladder(self) -> tuple[list[int], list[float]]:
        return list(self.harm), list(accumulate(self.chances))

    def mean(self, at_most: int) -> float:
        return sum(min(amount, at_most) * chance for amount, chance in zip(self.harm, self.chances, strict=True))


class Limit(NamedTuple):
    track: str
    uses: int
    recharge: int = 0
    """It returns on this or more of a d6."""


@dataclass(frozen=True, eq=False)
class Routine:
    """A turn's attacks."""

    name: str
    attacks: tuple[SomeAttack, ...]
    """Each has its user for a target, until it is aimed."""
    caught: int = 1
    limit: Limit | None = None


class Combatant:
    """A fighter, fresh, under a campaign's rules."""

    def __init__(self, rules: Ruleset, house: Record, table: SomeCreature, key: str, fighter: Fighter) -> None:
        self.rules, self.house, self.table, self.fighter = rules, house, table, fighter
        own = {key_of(each.name): each for each in fighter.weapons}
        joining = (each for each in own.values() if each.stats.when != "action" or each.stats.is_limited)
        records = [{"name": each.name, **each.stats.as_json()} for each in joining]
        sheet = fighter.sheet.but(abilities=(*fighter.sheet.abilities, *records)) if records else fighter.sheet
        self.creature = rules.creature(key, fighter.name, fighter.role, sheet, {})
        implied = set(map(key_of, rules.implied_abilities(sheet)))
        listed = {each.key: each for each in self.creature.abilities if each.key not in implied}
        self.actions = {name: each for name, each in (listed | own).items() if each.stats.when == "action"}
        self._strikes: dict[tuple[int, Combatant], Strike | None] = {}

    @cached_property
    def pools(self) -> set[str]:
        """The tracks that damage comes off."""
        blow: SomeBlow = Blow(target=self.creature, by_type={"": 1}, house=self.house)
        drains = (each for each in self.rules.wound(blow).effects if each.op == "drain")
        return {"hp", *(gauge.track for each in drains for gauge in each.gauges)}

    @cached_property
    def health(self) -> int:
        """Its hit points, and whatever is lost before them."""
        return sum(self.creature[track] for track in self.pools)

    @cached_property
    def guards(self) -> int:
        """How many blows it can lessen."""
        left = (each.able(self.creature) for each in self._guarding)
        return sum(each for each in left if isinstance(each, int))

    @property
    def _guarding(self) -> list[Reaction]:
        return [each for each in self.rules.reactions if each.to == "damage" and each.option][:1]

    @cached_property
    def routines(self) -> list[Routine]:
        found: list[Routine] = []
        for ability in self.actions.values():
            with suppress(RulesError):
                found += self._routines(ability)
        if not any(each.limit is None for each in found):
            with suppress(RulesError):
                found += self._routines(self._fists)
        return found

    @property
    def _fists(self) -> Owned:
        return Owned("unarmed", "Unarmed", self.rules.weapon({"kind": "unarmed"}))

    def _routines(self, ability: Owned) -> Iterator[Routine]:
        stats, limit = ability.stats, self._limit(ability)
        if not (stats.sequence or _hurts(stats)) or self._is_left_out(ability, limit):
            return
        for uses in self._turns(ability):
            attacks = [attack for use in uses[: 1 if limit else None] for attack in self._rolls(use)][:MOST_ATTACKS]
            if attacks:
                times = f" ×{len(attacks)}" if len(attacks) > 1 and not stats.sequence else ""
                yield Routine(ability.name + times, tuple(self._with_free_riders(attacks)), self._caught(stats), limit)

    def _caught(self, stats: Weapon) -> int:
        """Any save may have several targets. A hero's cantrip seldom does, so its record must say so."""
        if stats.sequence or stats.rolls > 1:
            return 1
        if stats.targets or stats.higher_targets:
            return min(max(stats.targets, 1), CAUGHT)
        return CAUGHT if stats.area or (stats.allows_save and not self.creature.is_pc) else 1

    def _limit(self, ability: Owned) -> Limit | None:
        stats, creature = ability.stats, self.creature
        if stats.is_limited and stats.per not in ("turn", "round"):
            track = USES + ability.name
            return Limit(track, creature[track] or 1, stats.recharge if stats.per == "recharge" else 0)
        if stats.level:
            track = f"{SLOT}{costs.usual_slot(creature, ability)}"
            return Limit(track, creature[track] if any(creature.sheet.spell_slots) else 1)
        return None

    def _is_left_out(self, ability: Owned, limit: Limit | None) -> bool:
        """The party saves what is limited. Nobody spends from a track, except for ammunition."""
        stats = ability.stats
        spent = stats.spends and (self.creature.track_named(stats.spends) or self.table.track_named(stats.spends))
        is_priced = bool(spent) and not spent.startswith("supply:")
        return is_priced or stats.pool or stats.reaction or (limit is not None and self.creature.is_pc)

    def _attack(self, ability: Owned, actor: SomeCreature | None = None, **options: int) -> SomeAttack:
        if ability.stats.level:
            options["slot"] = costs.usual_slot(self.creature, ability)
        return Attack(
            actor=actor or self.creature,
            target=self.creature,
            weapon=ability.stats,
            name=ability.name,
            options=self.rules.options(options),
            house=self.house,
            table=self.table,
            in_turn=True,
        )

    def _turns(self, ability: Owned) -> list[list[SomeAttack]]:
        """Its uses in one turn. Where an option sets their price, there is a turn for each price."""
        fields = self.rules.options.fields.items()
        priced = [(name, rule) for name, rule in fields if isinstance(rule, Number) and rule.priced]
        if not priced:
            return [[self._attack(ability)] * self._attacks_in_an_action(ability.stats)]
        name, rule = priced[0]
        varies = self.creature.is_pc and ability.stats.rolls_to_hit
        ways = [range(top, rule.low - 1, -1) for top in range(rule.low, rule.high + 1)] if varies else [[rule.default]]
        return [self._until_spent(ability, [{name: price} for price in prices]) for prices in ways]

    def _until_spent(self, ability: Owned, choices: Sequence[dict[str, int]]) -> list[SomeAttack]:
        """Each use is made with the first of the choices that can be paid for."""
        actor, uses = self.creature, list[SomeAttack]()
        for options in choices:
            with suppress(Refused):
                while len(uses) < MOST_ATTACKS:
                    attack = self._attack(ability, actor, **options)
                    paid = self.after(actor, self.rules.costs(attack).effects)
                    uses.append(attack)
                    if paid.values == actor.values:
                        return uses
                    actor = paid
        return uses

    def _attacks_in_an_action(self, stats: Weapon) -> int:
        sheet = self.creature.sheet
        if not (isinstance(sheet, fifth_sheets.Sheet) and self.creature.is_pc and stats.rolls_to_hit) or stats.is_spell:
            return 1
        if "loading" in stats.given.get("traits", ()):
            return 1
        return 1 + reached(sheet.level, *EXTRA_ATTACKS.get(sheet.class_, ()))

    def _rolls(self, use: SomeAttack) -> Iterator[SomeAttack]:
        if not use.weapon.sequence:
            yield from [use] * shots_of(self.rules, use)
        for name, count in use.weapon.sequence:
            part = self.actions.get(key_of(name), self._fists if means_fists(name) else None)
            if part and _hurts(part.stats):
                yield from [self._attack(part)] * count

    def _with_free_riders(self, attacks: list[SomeAttack]) -> list[SomeAttack]:
        """What can follow a hit once in every turn, such as a Sneak Attack, goes with the first roll."""
        first = attacks[0]
        offered = (each for each in self.creature.abilities if each.stats.when == "after_my_hit")
        fitting = (each for each in offered if first.weapon.rolls_to_hit and first.fits(each.stats.only_with))
        taken = tuple(Rider(each) for each in fitting if self._returns_each_turn(each))
        return [replace(first, taken=taken), *attacks[1:]] if taken else attacks

    def _returns_each_turn(self, ability: Owned) -> bool:
        stats = ability.stats
        if stats.level or not costs.can_pay(self.creature, self.table, ability, Clock()):
            return False
        if stats.spends:
            track = self.creature.tracks.get(self.creature.track_named(stats.spends))
            return track is not None and "turn_end" in track.resets
        return stats.per == "turn"

    def after(self, creature: SomeCreature, effects: Sequence[Effect]) -> SomeCreature:
        values = fold({creature.key: dict(creature.values)}, effects).get(creature.key, {})
        return self.rules.creature(creature.key, creature.name, creature.role, self.creature.sheet, values)

    def strikes(self, routine: Routine, target: "Combatant") -> list[Strike] | None:
        """None if the rules forbid it, or its odds are past the budget."""
        found = []
        for attack in routine.attacks:
            key = (id(attack), target)
            if key not in self._strikes:
                try:
                    self._strikes[key] = self._strike(replace(attack, target=target.creature), target)
                except RulesError:
                    self._strikes[key] = None
            if (strike := self._strikes[key]) is None:
                return None
            found.append(strike)
        return found

    def _strike(self, attack: SomeAttack, target: "Combatant") -> Strike:
        found = odds(self.rules, attack)
        strike = Strike(attack.name, found.hp_marked or found.damage, stops=target.stops(attack))
        if self.rules.turns.spotlight and self.creature.is_pc:
            moves = [(self._moves(attack, each), float(chance)) for each, chance in found.outcomes.items()]
            return replace(strike, moves=tuple(moves))
        for guard in self._guarding if target.guards else ():
            if guard.not_against not in attack.weapon.given.get("traits", ()):
                lessened = odds(self.rules, replace(attack, options=attack.options.but(**{guard.option: True})))
                return replace(strike, guarded=Strike(attack.name, lessened.hp_marked or lessened.damage))
        return strike

    def _moves(self, attack: SomeAttack, outcome: Outcome) -> int:
        """All that a roll gives the GM is spent on spotlights. A turn with no roll gives one."""
        if not attack.weapon.rolls_to_hit:
            return 1
        gains = self.rules.aftermath(attack, outcome).effects
        return sum(each.amount for each in gains if each.subject == TABLE and each.op == "add")

    def stops(self, attack: SomeAttack) -> tuple[int, ...]:
        """Found by asking the rules what the greatest of blows would leave."""
        creature, found = self.creature, list[int]()
        while not self.rules.marks:
            blow = Blow(target=creature, by_type={"": OVERWHELMING}, house=self.house, attack=attack)
            drains = [each for each in self.rules.wound(blow).effects if each.op == "drain"]
            if not 0 < sum(each.amount for each in drains) < sum(creature[track] for track in self.pools):
                break
            creature = self.after(creature, drains)
            found.append(sum(creature[track] for track in self.pools))
        return tuple(found)


def _hurts(stats: Weapon) -> bool:
    return stats.is_hostile and not stats.sequence and (stats.gives == "damage" or bool(stats.then_damage))
