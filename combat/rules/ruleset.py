"""What a ruleset declares. Nothing outside its own module knows a ruleset by name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal
from weakref import WeakKeyDictionary

from .abilities import costs as ability_costs
from .abilities.lasting import effect_of
from .abilities.owned import Catalogue, Owned, key_of
from .attack import Attack, Attempt, Blow, Options, Weapon
from .creature import Condition, Creature, Role, Ruling, Sheet, Status, ruling, statuses_in
from .damage import Resist
from .damage_types import DamageTypes
from .errors import Refused, RulesError
from .fields import Record, unknown
from .terms import Outcome, Plan, Term, Throw
from .tracks import STATUS, TABLE, Track  # noqa: F401 (release 0.1.0 had STATUS here)

SomeAttack = Attack[Any, Any, Any, Any]
SomeAttempt = Attempt[Any, Any, Any]
SomeBlow = Blow[Any, Any, Any, Any]
SomeCreature = Creature[Any]

INITIATIVE = "initiative"
"""The key of the check that sets the turn order."""


_ABILITIES: WeakKeyDictionary[Sheet, tuple[Owned, ...]] = WeakKeyDictionary()
"""A sheet never changes, and its abilities go when it does."""


def _nothing(*_: object) -> Ruling:
    return Ruling()


def _no_save_dc(attack: SomeAttack) -> int:
    raise Refused("These rules give no way to work out the save's difficulty: type it on the weapon.")


def hit_points(sheet: Sheet) -> Track:
    return Track("hp", "HP", sheet.max_hp, sheet.max_hp, "bar", resets=("long",))


TEMPORARY_HP = Track("temp_hp", "Temporary HP", 0, 9_999, resets=("long",), quiet=True)


def lose_hit_points(blow: SomeBlow) -> Ruling:
    return ruling(blow.target.drain(("temp_hp", "hp"), blow.amount))


@dataclass(frozen=True)
class Check:
    """Anything but an attack that a character does in one tap: a check, a save, a death save, a rest move."""

    key: str
    label: str
    group: str
    plan: Callable[[SomeAttempt], Plan] | None = None
    """None where nothing is rolled."""
    then: Callable[[SomeAttempt, Outcome, Throw], Ruling] = _nothing
    costs: Callable[[SomeAttempt], Ruling] = _nothing
    difficulty: int | None = None
    offered: Callable[[SomeAttempt], object] | None = None
    """For one that is only sometimes possible. While it is, it stands beside the attack form."""
    once_a_turn: bool = False
    """In a fight, it is made once, on one's own turn."""
    counts_when_blind: bool = False
    """`then` keeps its own secrets, so it need not wait until a blind roll is revealed."""


@dataclass(frozen=True)
class Turns:
    """In initiative order, or else by a spotlight that the GM hands round."""

    spotlight: bool = False
    tiebreak: Callable[[SomeCreature], int] = lambda creature: 0
    seize: Callable[[SomeCreature], Ruling] = _nothing
    """What the table pays when a foe is spotlighted and the GM has no free move."""


@dataclass(frozen=True)
class Rest:
    key: Literal["short", "long"]
    label: str
    heals: bool = False
    """The rules give no figure, so the GM types the hit points regained."""
    each: Callable[[SomeCreature], Ruling] = _nothing
    dice: tuple[Term, ...] = ()
    then: Callable[[SomeCreature, int, int], Ruling] = _nothing
    """Given the table, the total of `dice`, and the size of the party."""


@dataclass(frozen=True)
class Reaction:
    """Something that a character may do about a roll already made. The roll is then judged again."""

    key: str
    label: str
    to: Literal["hit", "damage", "failed_save", "own_roll"]
    able: Callable[[SomeCreature], object]
    option: str = ""
    """A toggle that it switches on."""
    status: Status | None = None
    """Put on the defender until the start of their next turn."""
    not_against: str = ""
    """A trait of weapons that it cannot answer."""
    while_helpless: bool = False
    """It takes no action, so one who cannot act may still use it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Ruleset:
    key: str
    name: str
    sheet: type[Sheet] = Sheet
    weapon: type[Weapon] = Weapon
    options: type[Options] = Options
    house_rules: type[Record] = Record
    defense_words: Mapping[Role, str] = field(default_factory=lambda: {"pc": "defense", "npc": "defense"})

    to_hit: Callable[[SomeAttack], Plan]
    """Raises Refused for an attack that the rules forbid."""
    damage: Callable[[SomeAttack, Outcome], Sequence[Term]]
    resist: Resist = lambda target, kind, amount: (amount, "")
    wound: Callable[[SomeBlow], Ruling] = lose_hit_points
    marks: Callable[[SomeBlow], int] | None = None
    """Where damage is not taken from hit points one for one: how many it marks."""
    costs: Callable[[SomeAttack], Ruling] = _nothing
    """What an attack spends. Raises Refused if it cannot be paid."""
    ammunition: Callable[[SomeAttack], str] = lambda attack: ""
    """The name of the supply that it shoots, if the sheet has one."""
    aftermath: Callable[[SomeAttack, Outcome], Ruling] = _nothing
    """What the attacker gains or loses by the roll, once, however many targets there are."""
    volley: Callable[[SomeAttack], int] = lambda attack: int(attack.weapon.rolls)
    save_dc: Callable[[SomeAttack], int] = _no_save_dc
    halve: Callable[[int], int] = lambda amount: amount // 2

    tracks: Callable[[SomeCreature], Iterable[Track]] = lambda creature: (hit_points(creature.sheet),)
    table_tracks: Callable[[int], Iterable[Track]] = lambda party: ()
    conditions: Sequence[Condition] = ()
    implied: Callable[[SomeCreature], Iterable[Condition]] = lambda creature: ()
    """Conditions that follow from the tracks."""
    revive: Callable[[SomeCreature], Ruling] = lambda creature: ruling(*creature.heal(1))
    """What the GM's word does for one who is beyond healing."""
    checks: Sequence[Check] = ()
    turns: Turns = Turns()
    rests: Sequence[Rest] = (Rest("short", "Short rest", heals=True), Rest("long", "Long rest"))
    reactions: Sequence[Reaction] = ()
    catalogue: Catalogue = field(default_factory=dict)
    implied_abilities: Callable[[Any], Iterable[str]] = lambda sheet: ()
    """Names from the catalogue that follow from the rest of a sheet."""
    concentration: Callable[[int], tuple[str, int]] | None = None
    """Given the damage taken: the key of the save that keeps concentration, and its difficulty."""
    scenery: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    """Objects and places that any attack can be aimed at: by name, the sheet of each."""
    diverts: Callable[[SomeAttack, Any], str] = lambda attack, ability: ""
    """Given a hit and an ability taken with it: the object to roll at instead, if any. Raises Refused."""
    tints: Mapping[str, Literal["bright", "dark"]] = field(default_factory=dict)
    """Colours for natural dice, by their terms' keys, and for outcomes, by their tones."""
    samples: Path | None = None
    """A TOML file of a party, foes and weapons."""

    @cached_property
    def check(self) -> Mapping[str, Check]:
        return {check.key: check for check in self.checks}

    @cached_property
    def condition(self) -> Mapping[str, Condition]:
        return {condition.key: condition for condition in self.conditions}

    @cached_property
    def rest(self) -> Mapping[str, Rest]:
        return {rest.key: rest for rest in self.rests}

    @property
    def damage_types(self) -> DamageTypes:
        return self.weapon.damage_types

    def loaded(self, attack: SomeAttack) -> Weapon:
        """The weapon as a card stores it: naming its ammunition, so that an older card spends none when replayed."""
        weapon: Weapon = attack.weapon
        supply = "" if weapon.spends else self.ammunition(attack)
        return weapon.but(spends=supply) if supply else weapon

    def abilities(self, sheet: Sheet) -> tuple[Owned, ...]:
        """Those that the sheet lists, with the figures that they have for it. One that cannot be read is left out."""
        if sheet not in _ABILITIES:
            found = {}
            for listed in (*self.implied_abilities(sheet), *sheet.abilities):
                with suppress(RulesError):
                    ability = self.ability(listed, sheet)
                    found[ability.key] = ability
            _ABILITIES[sheet] = tuple(found.values())
        return _ABILITIES[sheet]

    def ability(self, listed: str | Mapping[str, object], sheet: Sheet) -> Owned:
        """From a name in the catalogue, or a whole record with its name. Raises RulesError."""
        if isinstance(listed, str):
            if (name := self._catalogue_names.get(key_of(listed))) is None:
                raise unknown("ability", listed, self.catalogue)
            entry = self.catalogue[name]
            return Owned(key_of(name), name, self.weapon.read(entry(sheet) if callable(entry) else entry))
        name, stats = str(listed["name"]), {key: value for key, value in listed.items() if key != "name"}
        return Owned(key_of(name), name, self.weapon.read(stats))

    @cached_property
    def _catalogue_names(self) -> Mapping[str, str]:
        return {key_of(name): name for name in self.catalogue}

    def check_sheet(self, sheet: Sheet) -> None:
        """Raises RulesError if it lists an ability that cannot be read."""
        try:
            for listed in sheet.abilities:
                self.ability(listed, sheet)
        except RulesError as error:
            raise RulesError(f"abilities: {error}") from None

    def creature(self, key: str, name: str, role: Role, sheet: Sheet, values: Mapping[str, Any]) -> SomeCreature:
        abilities, statuses = self.abilities(sheet), statuses_in(values)
        passives = tuple(effect_of(each) for each in abilities if each.stats.when == "always" and each.stats.has_effect)
        tracks = [
            *self.tracks(Creature(key, name, role, sheet, values)),
            *(Track(f"counter:{label}", label, most, most, resets=("long",)) for label, most in sheet.counters),
            *(Track(f"supply:{label}", label, start, 9_999) for label, start in sheet.supplies),
            *ability_costs.tracks_for(sheet, abilities),
        ]
        if resists := tuple(kind for each in (*statuses, *passives) for kind in each.resists):
            _ABILITIES[sheet := sheet.but(resistant=sheet.resistant + resists)] = abilities
        brought = {condition for each in statuses for condition in (each.condition, *each.conditions)}
        given = tuple(each for each in self.conditions if each.key in brought) if brought else ()
        creature = Creature(
            key, name, role, sheet, values, {each.key: each for each in tracks}, given, abilities, passives
        )
        implied = tuple(each for each in self.implied(creature) if each not in given)
        return replace(creature, conditions=given + implied) if implied else creature

    def table(self, party: int, values: Mapping[str, Any]) -> Creature[Sheet]:
        tracks = {track.key: track for track in self.table_tracks(party)}
        return Creature(TABLE, "The GM", "npc", Sheet(), values, tracks)
