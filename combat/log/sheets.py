"""A campaign's characters, read from the database once for each edition of them."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2s

from cachetools import LRUCache

from characters.access import with_its_gms
from characters.models import Campaign, Character, Seat, Weapon

from ..rules.abilities.owned import MAX_ABILITIES, Owned, key_of
from ..rules.attack import Weapon as Stats
from ..rules.creature import Role, Sheet
from ..rules.errors import RulesError
from ..rules.fields import Record
from ..rules.ruleset import Ruleset
from .memory import Memory

CACHE_BYTES = 32_000_000
RECORD_BYTES = 3_500
"""About what a sheet or a weapon takes in memory, with what is worked out from it."""


CarriedWeapon = Owned


@dataclass(frozen=True, eq=False)
class Member:
    """One of a campaign's characters."""

    key: str
    name: str
    role: Role
    sheet: Sheet
    id: int = 0
    group: str = ""
    alias: str = ""
    starts: str = "table"
    weapons: tuple[Owned, ...] = ()
    """Its own weapons and abilities, then those that it has from the catalogue."""
    seat: str = ""
    """The secret of its seat, if it has one."""
    notes: str = ""
    printed: str = ""
    """These two are kept apart from its sheet, which every card copies."""
    portrait: str = ""

    @cached_property
    def fingerprint(self) -> str:
        """Changes when the sheet or a weapon is edited."""
        weapons = [(each.key, each.name, each.stats.as_json()) for each in self.weapons]
        return blake2s(
            repr((self.sheet.as_json(), weapons, self.notes, self.printed)).encode(), digest_size=6
        ).hexdigest()


@dataclass(eq=False)
class Sheets:
    """Threads share this, so nothing may change its campaign."""

    edition: str
    campaign: Campaign
    members: Mapping[str, Member]
    house: Record
    party: int
    gms: Mapping[str, str]
    """By each GM's proof: the name for their cards, which is empty unless there are several."""
    summaries: dict[tuple[str, str], str] = field(default_factory=dict)
    """Each weapon's button, by its character's key and its own. They last as long as this edition does."""
    memory: Memory | None = None
    """That of the latest scene made from them, which the next one starts from."""

    @cached_property
    def party_keys(self) -> list[str]:
        """Of the player characters, oldest first."""
        return [key for key, member in self.members.items() if member.role == "pc"]

    @cached_property
    def portrayed(self) -> list[str]:
        """The keys of those that have a portrait."""
        return [key for key, member in self.members.items() if member.portrait]


def _size(sheets: Sheets) -> int:
    """One campaign that is larger than the cache has it to itself."""
    records = 1 + sum(1 + len(each.weapons) for each in sheets.members.values())
    texts = (
        len(each.notes + each.printed) + sum(len(own.stats.text) for own in each.weapons)
        for each in sheets.members.values()
    )
    return min(CACHE_BYTES, records * RECORD_BYTES + sum(texts))


# One edition for each campaign: saving a sheet replaces it.
_latest: LRUCache[int, Sheets] = LRUCache(CACHE_BYTES, _size)
_lock = threading.Lock()


def sheets_of(campaign_id: int, edition: str) -> Sheets:
    with _lock:
        sheets = _latest.get(campaign_id)
    if sheets is None or sheets.edition != edition:
        sheets = _read(campaign_id, edition)
        with _lock:
            _latest[campaign_id] = sheets
    return sheets


def _read(campaign_id: int, edition: str) -> Sheets:
    """What no longer validates is left out. The admin says so, and can repair it."""
    campaign, gms = with_its_gms(campaign_id)
    rules = campaign.rules
    weapons: dict[int, list[CarriedWeapon]] = {}
    rows = Weapon.objects.filter(character__campaign=campaign).values_list("character", "key", "name", "stats")
    for character, key, name, stored in rows:
        if stats := _usable(rules, stored):
            weapons.setdefault(character, []).append(CarriedWeapon(key, name, stats))
    seats = dict(Seat.objects.filter(character__campaign=campaign).values_list("character", "secret"))
    members = {
        each.key: _member(rules, each, weapons.get(each.pk, []), seats.get(each.pk, ""))
        for each in Character.objects.filter(campaign=campaign)
    }
    party = sum(member.role == "pc" and member.starts != "reserve" for member in members.values())
    return Sheets(edition, campaign, members, rules.house_rules.salvage(campaign.house_rules)[0], party, gms)


def _member(rules: Ruleset, character: Character, own: list[Owned], seat: str) -> Member:
    sheet, names = rules.sheet.salvage(character.sheet)[0], {key_of(each.name) for each in own}
    listed = [each for each in rules.abilities(sheet) if each.key not in names]
    return Member(
        key=character.key,
        name=character.name,
        role="pc" if character.role == "pc" else "npc",
        sheet=_with_own_abilities(sheet.without_text, own),
        notes=sheet.notes,
        printed=sheet.printed,
        id=character.pk,
        group=character.group,
        alias=character.alias,
        starts=character.starts,
        weapons=(*own, *listed),
        seat=seat,
        portrait=character.portrait,
    )


def _with_own_abilities(sheet: Sheet, own: list[Owned]) -> Sheet:
    """Those that bear on more than their own roll join the sheet, since a card keeps that and no more."""
    joining = [each for each in own if each.stats.when != "action" or each.stats.is_limited]
    records = [{"name": each.name, **each.stats.but(text="").as_json()} for each in joining]
    return sheet.but(abilities=(*sheet.abilities, *records)[:MAX_ABILITIES]) if records else sheet


def _usable(rules: Ruleset, stored: object) -> Stats | None:
    stats = rules.weapon.salvage(stored)[0]
    try:
        stats.validate()
    except RulesError:
        return None
    return stats
