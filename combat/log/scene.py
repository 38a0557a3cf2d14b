"""A campaign at one moment: its characters' sheets, and the fold of its log."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import blake2s
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet

from characters.compiled_sql import compiled_once
from characters.models import Campaign, Character, Seat, Weapon

from ..models import LogPosition
from ..rules.attack import Attack, Attempt, Options
from ..rules.attack import Weapon as Stats
from ..rules.creature import Role, Sheet
from ..rules.fields import Allies, Record
from ..rules.ruleset import Ruleset, SomeAttack, SomeAttempt, SomeCreature
from ..rules.tracks import TABLE, Effect, State, fold
from .entries import Body, Snapshot

UNKNOWN = "Unknown foe"
ASKED = "asked:"
"""Before a check's key: the track that holds the GM's request for it."""
FIGHTS_ENDED = "fights_ended"
SECRET_INITIATIVE = "secret_initiative"
"""Set while a character's initiative comes from a roll that the table has not seen."""


@dataclass(frozen=True)
class CarriedWeapon:
    """One of a character's weapons."""

    key: str
    name: str
    stats: Stats


@dataclass(frozen=True, eq=False)
class Member:
    key: str
    name: str
    role: Role
    sheet: Sheet
    id: int = 0
    group: str = ""
    alias: str = ""
    starts: str = "table"
    weapons: tuple[CarriedWeapon, ...] = ()
    seat: str = ""
    """The secret of its seat, if it has one."""

    @cached_property
    def fingerprint(self) -> str:
        """Changes when the sheet or a weapon is edited."""
        weapons = [(weapon.key, weapon.name, weapon.stats.as_json()) for weapon in self.weapons]
        return blake2s(repr((self.sheet.as_json(), weapons)).encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Scene:
    campaign: Campaign
    members: Mapping[str, Member]
    house: Record
    party: int
    state: State
    seq: int = 0
    session: int = 1
    worked_out: dict[object, Any] = field(default_factory=dict, init=False, compare=False)
    """For `Sight.shared`."""
    _creatures: dict[str, SomeCreature] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def rules(self) -> Ruleset:
        return self.campaign.rules

    def value(self, subject: str, track: str, default: Any = None) -> Any:
        return self.state.get(subject, {}).get(track, default)

    def creature(self, key: str) -> SomeCreature:
        if key not in self._creatures:
            values = self.state.get(key, {})
            if key == TABLE:
                self._creatures[key] = self.rules.table(self.party, values)
            else:
                member = self.members[key]
                self._creatures[key] = self.rules.creature(key, member.name, member.role, member.sheet, values)
        return self._creatures[key]

    @property
    def table(self) -> SomeCreature:
        return self.creature(TABLE)

    def is_present(self, key: str) -> bool:
        return key in self.members and bool(self.value(key, "present", self.members[key].starts != "reserve"))

    def is_hidden(self, key: str) -> bool:
        member = self.members[key]
        return member.role == "npc" and bool(self.value(key, "hidden", member.starts == "hidden"))

    def is_seen(self, key: str) -> bool:
        """Whether players know that it is at the table."""
        return self.is_present(key) and not self.is_hidden(key)

    def alias(self, key: str) -> str:
        """The name that players know it by, while that is not its own."""
        member = self.members[key]
        veiled = member.role == "npc" and self.value(key, "veiled", bool(member.alias))
        return (member.alias or UNKNOWN) if veiled else ""

    @cached_property
    def present(self) -> list[Member]:
        return [member for member in self.members.values() if self.is_present(member.key)]

    @property
    def players(self) -> list[Member]:
        return [member for member in self.present if member.role == "pc"]

    @property
    def fighting(self) -> bool:
        return bool(self.value(TABLE, "fight"))

    @property
    def turn(self) -> list[str]:
        # The start of a fight can be undone, and its turns are left behind.
        return list(self.value(TABLE, "turn", ())) if self.fighting else []

    @property
    def shown_turn(self) -> list[str]:
        """While a hidden foe acts, players are still shown the turn before it, and must not be told otherwise."""
        return list(self.value(TABLE, "shown_turn", ())) if self.fighting else []

    def in_turn(self, key: str) -> bool:
        return key in self.turn or key in self.shown_turn

    def attempt(self, actor: str, options: Options) -> SomeAttempt:
        allies = {key: self.creature(key) for key in allies_in(options) if key in self.members}
        return Attempt(
            actor=self.creature(actor),
            options=options,
            house=self.house,
            table=self.table,
            allies=allies,
            in_turn=self.in_turn(actor),
        )

    def attack(self, actor: str, weapon: Stats, options: Options, target: str) -> SomeAttack:
        return Attack(**vars(self.attempt(actor, options)), weapon=weapon, target=self.creature(target))

    def after(self, effects: Iterable[Effect]) -> "Scene":
        return replace(self, state=fold(self.state, effects))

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
            key: Member(key, each.name, each.role, self.rules.sheet.read(each.sheet)) for key, each in body.cast.items()
        }
        house = self.rules.house_rules.read(body.house_rules)
        return replace(self, members={**self.members, **then}, house=house, party=body.party, state=state)


def allies_in(options: Options) -> list[str]:
    return [key for name, each in options.fields.items() if isinstance(each, Allies) for key in options[name]]


def scene_of(campaign_id: int) -> Scene:
    """Raises LogPosition.DoesNotExist if the campaign has been deleted."""
    return scene_at(position_of(campaign_id))


def position_of(campaign_id: int, lock: bool = False) -> LogPosition:
    """Raises LogPosition.DoesNotExist. A lock lasts until the transaction ends."""
    for row in (_locked_table if lock else _table)(campaign_id):
        return LogPosition.from_db(DEFAULT_DB_ALIAS, [each.attname for each in LogPosition._meta.concrete_fields], row)
    raise LogPosition.DoesNotExist


@compiled_once(1)
def _table(campaign_id: int) -> QuerySet[LogPosition, Any]:
    return LogPosition.objects.filter(pk=campaign_id).values_list()


@compiled_once(1)
def _locked_table(campaign_id: int) -> QuerySet[LogPosition, Any]:
    return LogPosition.objects.select_for_update().filter(pk=campaign_id).values_list()


def scene_at(table: LogPosition) -> Scene:
    return replace(_sheets(table.pk, table.edition), state=table.state, seq=table.seq, session=table.session)


@lru_cache(maxsize=512)
def _sheets(campaign_id: int, edition: str) -> Scene:
    """Sheets change far less often than tracks, so each edition of them is read once."""
    campaign = Campaign.objects.select_related("owner").get(pk=campaign_id)
    ruleset = campaign.rules
    weapons: dict[int, list[CarriedWeapon]] = {}
    for weapon in Weapon.objects.filter(character__campaign=campaign):
        weapons.setdefault(weapon.character_id, []).append(
            CarriedWeapon(weapon.key, weapon.name, ruleset.weapon.read(weapon.stats))
        )
    seats = dict(Seat.objects.filter(character__campaign=campaign).values_list("character", "secret"))
    members = {
        each.key: Member(
            key=each.key,
            name=each.name,
            role="pc" if each.role == "pc" else "npc",
            sheet=ruleset.sheet.read(each.sheet),
            id=each.pk,
            group=each.group,
            alias=each.alias,
            starts=each.starts,
            weapons=tuple(weapons.get(each.pk, ())),
            seat=seats.get(each.pk, ""),
        )
        for each in Character.objects.filter(campaign=campaign)
    }
    party = sum(member.role == "pc" and member.starts != "reserve" for member in members.values())
    return Scene(campaign, members, ruleset.house_rules.read(campaign.house_rules), party, {})
