"""A campaign at one moment: its characters' sheets, and the fold of its log."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import TypeVar

from characters.models import Campaign

from ..models import LogPosition
from ..rules.abilities.costs import usual_slot
from ..rules.abilities.lasting import Clock, moved_on, sustaining
from ..rules.abilities.owned import Owned, key_of
from ..rules.attack import Attack, Attempt, Options, Weapon
from ..rules.fields import Allies, Record
from ..rules.ruleset import Ruleset, SomeAttack, SomeAttempt, SomeCreature
from ..rules.tracks import STATUS, TABLE, Effect, State, fold, put
from .entries import Body, Snapshot
from .memory import Memory, recall
from .position import position_of
from .scenery import Members, scenery_of
from .sheets import Member, Sheets, sheets_of
from .state import (
    ASKED,
    MADE,
    OWES,
    PLACE,
    WITHDRAWN,
    Fight,
    RollRequest,
    Standing,
    read_fight,
    read_request,
    read_standing,
    set_standing,
)

UNKNOWN = "Unknown foe"

T = TypeVar("T")


@dataclass(frozen=True)
class Scene:
    sheets: Sheets
    members: Mapping[str, Member]
    house: Record
    party: int
    state: State
    seq: int = 0
    session: int = 1
    # A scene never changes, so what is worked out from it cannot go stale.
    _worked_out: dict[object, object] = field(default_factory=dict, init=False, compare=False)
    earlier: InitVar[Memory | None] = None
    """That of another scene with the same sheets."""
    memory: Memory = field(init=False, compare=False)

    def __post_init__(self, earlier: Memory | None) -> None:
        if earlier is None or earlier.session != self.session:
            object.__setattr__(self, "memory", Memory(self.state, self.session))
            return
        changed = earlier.changed_in(self.state)
        object.__setattr__(self, "memory", earlier.less(changed, self.state, self.session) if changed else earlier)
        if changed and earlier.settled and all(self._only_numbers_differ(key, earlier) for key in changed):
            self.memory.keep(earlier, changed)

    def _only_numbers_differ(self, key: str, earlier: Memory) -> bool:
        if key not in self.members:
            return False
        was = earlier.creatures.get(key) or self.creature_with(key, earlier.state)
        return self._outline(was) == self._outline(self.creature(key))

    def _outline(self, creature: SomeCreature) -> tuple[object, ...]:
        """All of a character that bears on the others, or on the table as a whole."""
        values = creature.values
        return (
            [values.get(track) for track in PLACE],
            {track: value for track, value in values.items() if track.startswith(STATUS)},
            creature.is_down,
            creature.conditions,
            [track.secrecy for track in creature.tracks.values()],
            self.able_to_join(creature),
        )

    def able_to_join(self, creature: SomeCreature) -> list[bool]:
        """For each way that the rules have of joining in another's roll: whether it could pay."""
        return [bool(rule.able(creature)) for rule in self._ways_to_join if creature.is_pc]

    @cached_property
    def _ways_to_join(self) -> list[Allies]:
        return [rule for rule in self.rules.options.fields.values() if isinstance(rule, Allies)]

    @property
    def campaign(self) -> Campaign:
        return self.sheets.campaign

    @cached_property
    def rules(self) -> Ruleset:
        return self.campaign.rules

    def once(self, key: object, work_out: Callable[[], T]) -> T:
        return recall(self._worked_out, key, work_out)

    def settled(self, key: object, work_out: Callable[[], T]) -> T:
        """For what reads only the sheets, the table's tracks and each character's `_outline`. Later scenes keep it."""
        return recall(self.memory.settled, key, work_out)

    def about(self, character: str, key: object, work_out: Callable[[], T]) -> T:
        """For what reads this one character's tracks too."""
        return recall(self.memory.about.setdefault(character, {}), key, work_out)

    # Characters

    def creature(self, key: str) -> SomeCreature:
        known = self.memory.creatures
        if key not in known:
            known[key] = self.creature_with(key, self.state)
        return known[key]

    def creature_with(self, key: str, state: State) -> SomeCreature:
        if key == TABLE:
            return self.rules.table(self.party, state.get(key, {}))
        member = self.members[key]
        return self.rules.creature(key, member.name, member.role, member.sheet, state.get(key, {}))

    @property
    def table(self) -> SomeCreature:
        return self.creature(TABLE)

    def weapons(self, key: str) -> tuple[Owned, ...]:
        """What it can choose to do. One with no weapon has its fists. What anyone can do comes last."""
        return self.settled(("weapons", key), lambda: self._weapons(key))

    def _weapons(self, key: str) -> tuple[Owned, ...]:
        found, implied = [each for each in self.members[key].weapons if each.stats.when == "action"], self.implied(key)
        own = [each for each in found if each.key not in implied]
        armed = any(each.stats.is_plain or (each.stats.rolls_to_hit and not each.stats.level) for each in own)
        return (*(own if armed else [self.fists, *own]), *(each for each in found if each.key in implied))

    def implied(self, key: str) -> frozenset[str]:
        """The keys of the abilities that it has without its sheet listing them, other than plain weapons."""
        member = self.members[key]
        plain = {each.key for each in member.weapons if each.stats.is_plain}
        return frozenset(map(key_of, self.rules.implied_abilities(member.sheet))) - plain

    @property
    def scenery(self) -> Mapping[str, Member]:
        """The objects and places that can be attacked."""
        return scenery_of(self.rules)

    @property
    def fists(self) -> Owned:
        return Owned("unarmed", "Unarmed", self.rules.weapon({"kind": "unarmed"}))

    def standing(self, key: str) -> Standing:
        known = self.memory.standings
        if key not in known:
            known[key] = read_standing(self.state.get(key, {}))
        return known[key]

    def is_present(self, key: str) -> bool:
        if key not in self.members:
            return False
        standing = self.standing(key)
        if self.members[key].role == "pc" and standing.present is False:
            # Only a foe leaves the table, and this one has been made a player character since.
            return self.members[key].starts != "reserve"
        if standing.cleared_away and self.state[key].get("hp") != 0:
            return True
        return self.members[key].starts != "reserve" if standing.present is None else standing.present

    def is_hidden(self, key: str) -> bool:
        member, hidden = self.members[key], self.standing(key).hidden
        return member.role == "npc" and (member.starts == "hidden" if hidden is None else hidden)

    def is_seen(self, key: str) -> bool:
        """Whether players know that it is at the table."""
        return self.is_present(key) and not self.is_hidden(key)

    @property
    def present(self) -> list[Member]:
        return self.settled("present", lambda: [each for each in self.members.values() if self.is_present(each.key)])

    @property
    def players(self) -> list[Member]:
        return self.settled("players", lambda: [each for each in self.present if each.role == "pc"])

    # Names

    def bare_alias(self, key: str) -> str:
        member, veiled = self.members[key], self.standing(key).veiled
        is_veiled = member.role == "npc" and (bool(member.alias) if veiled is None else veiled)
        return (member.alias or UNKNOWN) if is_veiled else ""

    def alias(self, key: str) -> str:
        """The name that players know it by, while that is not its own. No two that they see have the same."""
        if not (alias := self.bare_alias(key)):
            return ""
        number = self.standing(key).alias_number or self.alias_numbers.get(key, 1)
        return f"{alias} {number}" if number > 1 else alias

    @property
    def alias_numbers(self) -> dict[str, int]:
        """For each foe that players see under an alias: the number that it was given, or else the lowest free."""
        return self.settled("alias numbers", self._alias_numbers)

    def _alias_numbers(self) -> dict[str, int]:
        veiled = {each.key: self.bare_alias(each.key) for each in self.present if not self.is_hidden(each.key)}
        numbers = {
            key: number for key, alias in veiled.items() if alias and (number := self.standing(key).alias_number)
        }
        taken = {(veiled[key], number) for key, number in numbers.items()}
        for key, alias in veiled.items():
            if alias and key not in numbers:
                numbers[key] = next(number for number in count(1) if (alias, number) not in taken)
                taken.add((alias, numbers[key]))
        return numbers

    def keeping_alias_numbers(self) -> list[Effect]:
        """What keeps the numbers that players have seen as they are, whoever then comes or goes."""
        loose = {key: number for key, number in self.alias_numbers.items() if not self.standing(key).alias_number}
        return [effect for key, number in loose.items() for effect in set_standing(key, alias_number=number)]

    # The fight

    @cached_property
    def fight(self) -> Fight:
        fight = read_fight(self.state.get(TABLE, {}))
        # The start of a fight can be undone, and its turns are left behind.
        return fight if fight.is_on else Fight(fights_ended=fight.fights_ended)

    @cached_property
    def clock(self) -> Clock:
        return self.clock_of(self.fight)

    def clock_of(self, fight: Fight) -> Clock:
        acting, counts_rounds = next(iter(fight.turn), ""), not self.rules.turns.spotlight
        return Clock(fight.is_on, counts_rounds, fight.round, acting, fight.last_turn, fight.acted or ())

    def owed(self, key: str) -> dict[str, str]:
        """The cards that wait for this character's save, each with the name of the save."""
        values = self.state.get(key, {})
        return {track.removeprefix(OWES): label for track, label in values.items() if track.startswith(OWES)}

    def sustained_slot(self, key: str, ability: Owned) -> int | None:
        """If it can be used again for nothing: the slot that was paid. A mark moves only once its bearer is down."""
        going = self.state.get(key, {}).get(sustaining(ability).track) if ability.stats.sustained else None
        if going is None:
            return None
        standing = (self.creature(each.key) for each in self.present if not self.creature(each.key).is_down)
        marked = any(moved_on(key, ability) in status.until for each in standing for status in each.statuses)
        return None if marked else int(going.get("slot", 0))

    def in_turn(self, key: str) -> bool:
        return key in self.fight.turn or key in self.fight.shown_turn

    def request(self, key: str, check: str) -> RollRequest | None:
        """The GM's request to this character for a check, while it is open."""
        if (stored := self.state.get(key, {}).get(ASKED + check)) is None:
            return None
        request = read_request(stored)
        lapsed = request.session not in (None, self.session) or request.fights_ended not in (
            None,
            self.fight.fights_ended,
        )
        return None if lapsed else request

    def has_made(self, key: str, check: str) -> bool:
        """In this turn."""
        return MADE + check in self.state.get(key, {})

    def undone_roll(self, key: str, rolled: str) -> int | None:
        """The thread of this character's roll of this weapon or check, if its player has undone one in this turn."""
        thread: int | None = self.state.get(key, {}).get(WITHDRAWN + rolled)
        return thread

    def clearing(self, *prefixes: str) -> list[Effect]:
        """What clears everyone's tracks of these kinds."""
        found = ((key, track) for key, values in self.state.items() for track in values)
        return [put(key, track, None) for key, track in found if track.startswith(prefixes)]

    # For the rules

    def attempt(self, actor: str, options: Options) -> SomeAttempt:
        allies = {key: self.creature(key) for key in allies_in(options) if key in self.members}
        return Attempt(
            actor=self.creature(actor),
            options=options,
            house=self.house,
            table=self.table,
            allies=allies,
            in_turn=self.in_turn(actor),
            clock=self.clock,
        )

    def attack(self, actor: str, weapon: Weapon, options: Options, target: str, name: str = "") -> SomeAttack:
        """A spell's slot is the lowest that is left, unless one is chosen."""
        ability = Owned("", name, weapon)
        sustained = self.sustained_slot(actor, ability)
        if sustained and options.slot not in (0, sustained):
            sustained = None  # Another slot casts it anew.
        if weapon.level and (sustained or not options.slot):
            options = options.but(slot=sustained or usual_slot(self.creature(actor), ability))
        attempt = vars(self.attempt(actor, options))
        return Attack(**attempt, weapon=weapon, target=self.creature(target), name=name, sustained_slot=sustained)

    # Other moments

    def after(self, effects: Iterable[Effect]) -> "Scene":
        return replace(self, state=fold(self.state, effects), earlier=self.memory)

    def snapshot(self, key: str, sheet: bool = False) -> Snapshot:
        member = self.members[key]
        return Snapshot(
            name=member.name,
            role=member.role,
            sheet=member.sheet.as_json() if sheet else {},
            alias=self.alias(key),
            hidden=self.is_hidden(key),
        )

    def as_recorded(self, body: Body, state: State) -> "Scene":
        """With the sheets and house rules that an entry was made under, whatever has been edited since."""
        then = {
            key: Member(key, each.name, each.role, self.rules.sheet.salvage(each.sheet)[0])
            for key, each in body.cast.items()
        }
        house = self.rules.house_rules.salvage(body.house_rules)[0]
        members = Members({**self.members, **then}, self.scenery)
        return replace(self, members=members, house=house, party=body.party, state=state, earlier=None)


def allies_in(options: Options) -> list[str]:
    return [key for name, each in options.fields.items() if isinstance(each, Allies) for key in options[name]]


def scene_of(campaign_id: int) -> Scene:
    """Raises LogPosition.DoesNotExist if the campaign has been deleted."""
    return scene_at(position_of(campaign_id))


def scene_at(position: LogPosition) -> Scene:
    sheets = sheets_of(position.pk, position.edition)
    members, earlier = Members(sheets.members, scenery_of(sheets.campaign.rules)), sheets.memory
    scene = Scene(sheets, members, sheets.house, sheets.party, position.state, position.seq, position.session, earlier)
    sheets.memory = scene.memory
    return scene
