"""A whole campaign as versioned JSON. Seats and links are left out: they are keys to one server."""

import codecs
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from msgspec import Meta, Struct

from characters.models import MAX_COPIES, Campaign, Character, Fight, FightFoe, Weapon
from characters.signals import edited

from ..log import reading
from ..log.entries import LogEntry
from ..log.writer import CHECKPOINT_EVERY, row_of
from ..models import Checkpoint, Entry, LogPosition
from ..rules.creature import Role
from ..rules.errors import RulesError
from ..rules.fields import MAX_NAME
from ..rules.registry import find_ruleset
from ..rules.tracks import State, fold
from .validation import check_log

FORMAT, VERSION = "tohit-campaign", 1
SETTINGS = ("show_defense", "show_hp", "show_totals", "real_dice", "players_correct", "players_edit")

NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")
"""In JSON. PostgreSQL cannot store one."""

Name = Annotated[str, Meta(max_length=MAX_NAME)]
Key = Annotated[str, Meta(pattern=r"\A[0-9a-f]{1,16}\Z")]


class PackedWeapon(Struct):
    key: Key
    name: Name
    stats: dict[str, Any]


class PackedCharacter(Struct):
    key: Key
    name: Name
    role: Role
    starts: Literal["table", "hidden", "reserve", ""]
    alias: Name
    group: Name
    sheet: dict[str, Any]
    weapons: list[PackedWeapon]


class PackedFight(Struct):
    name: Name
    foes: list[tuple[Key, Annotated[int, Meta(ge=1, le=MAX_COPIES)], bool]]


class Heading(Struct):
    format: str = ""
    version: int = 0


class Archive(Heading, kw_only=True):
    name: Name
    ruleset: str
    house_rules: dict[str, Any]
    settings: dict[str, bool | str]
    characters: list[PackedCharacter]
    fights: list[PackedFight]
    log: list[LogEntry]


def pack(campaign_id: int) -> Iterator[bytes]:
    """In pieces, with each entry on a line of its own."""
    last = LogPosition.objects.get(pk=campaign_id).seq
    campaign = Campaign.objects.get(pk=campaign_id)
    characters = [
        PackedCharacter(
            **{name: getattr(each, name) for name in PackedCharacter.__struct_fields__ if name != "weapons"},
            weapons=[PackedWeapon(weapon.key, weapon.name, weapon.stats) for weapon in each.weapons.all()],
        )
        for each in campaign.characters.prefetch_related("weapons")
    ]
    fights = [
        PackedFight(fight.name, [(each.character.key, each.count, each.hidden) for each in fight.foes.all()])
        for fight in campaign.fights.prefetch_related("foes__character")
    ]
    archive = Archive(
        FORMAT,
        VERSION,
        name=campaign.name,
        ruleset=campaign.ruleset,
        house_rules=campaign.house_rules,
        settings={name: getattr(campaign, name) for name in SETTINGS},
        characters=characters,
        fights=fights,
        log=[],
    )
    yield msgspec.json.encode(archive).removesuffix(b"]}")
    for entry in reading.everything(campaign_id, last):
        yield (b"\n" if entry.seq == 1 else b",\n") + msgspec.json.encode(entry)
    yield b"\n]}\n"


def read(content: bytes) -> Archive:
    """Raises RulesError, with the cause."""
    try:
        utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = content.decode("utf-16" if utf16 else "utf-8-sig")
        heading = msgspec.json.decode(text, type=Heading)
        if heading.format != FORMAT:
            raise RulesError("This is not a campaign exported from ToHit.")
        if not 1 <= heading.version <= VERSION:
            raise RulesError(f"This export is format version {heading.version}; upgrade ToHit, which reads {VERSION}.")
        archive = msgspec.json.decode(text, type=Archive)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RulesError(f"This is not a whole ToHit campaign: {error}") from None
    if NUL.search(text):
        raise RulesError("This file holds a null character, which no export does.")
    ruleset = find_ruleset(archive.ruleset)
    try:
        ruleset.house_rules.read(archive.house_rules)
    except RulesError as error:
        raise RulesError(f"House rules: {error}") from None
    for character in archive.characters:
        try:
            ruleset.sheet.read(character.sheet)
            for weapon in character.weapons:
                ruleset.weapon.read(weapon.stats)
        except RulesError as error:
            raise RulesError(f"{character.name}: {error}") from None
    check_log(archive.log)
    return archive


@transaction.atomic
def unpack(archive: Archive, owner: User) -> Campaign:
    """A new campaign, with new links. Raises RulesError."""
    settings = {name: value for name, value in archive.settings.items() if name in SETTINGS}
    campaign = Campaign(
        owner=owner, name=archive.name, ruleset=archive.ruleset, house_rules=archive.house_rules, **settings
    )
    try:
        campaign.full_clean()
        campaign.save()
        _unpack_characters(archive, campaign)
        _unpack_log(archive.log, campaign.pk)
    except ValidationError as error:
        raise RulesError(f"The campaign's settings cannot be used: {' '.join(error.messages)}") from None
    except IntegrityError:
        raise RulesError("Two characters, or two entries, have the same key.") from None
    edited(campaign.pk)
    return campaign


def _unpack_characters(archive: Archive, campaign: Campaign) -> None:
    fields = [name for name in PackedCharacter.__struct_fields__ if name != "weapons"]
    made = Character.objects.bulk_create(
        Character(campaign=campaign, **{name: getattr(each, name) for name in fields}) for each in archive.characters
    )
    characters = {each.key: each for each in made}
    Weapon.objects.bulk_create(
        Weapon(character=characters[each.key], key=weapon.key, name=weapon.name, stats=weapon.stats)
        for each in archive.characters
        for weapon in each.weapons
    )
    for packed in archive.fights:
        if any(key not in characters for key, _, _ in packed.foes):
            raise RulesError(f"The prepared fight “{packed.name}” lists a foe that is not in the file.")
        fight = Fight.objects.create(campaign=campaign, name=packed.name)
        for key, count, hidden in packed.foes:
            FightFoe.objects.create(fight=fight, character=characters[key], count=count, hidden=hidden)


def _unpack_log(log: list[LogEntry], campaign_id: int) -> None:
    heads = {entry.thread: entry for entry in log}
    state: State = {}
    for entry in log:
        state = fold(state, heads[entry.seq].body.effects if entry.seq in heads else ())
        if entry.seq % CHECKPOINT_EVERY == 0:
            Checkpoint.objects.create(campaign_id=campaign_id, seq=entry.seq, state=state)
    for start in range(0, len(log), reading.BATCH):
        Entry.objects.bulk_create(row_of(campaign_id, entry) for entry in log[start : start + reading.BATCH])
    if log:
        session = max(entry.session for entry in log)
        LogPosition.objects.filter(pk=campaign_id).update(seq=len(log), session=session, at=log[-1].at, state=state)
