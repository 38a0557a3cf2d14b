"""Writes a whole campaign as versioned JSON, plain or gzipped."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from errno import EEXIST
from pathlib import Path
from typing import Any

import msgspec
from django.utils.text import compress_sequence

from characters.models import Campaign, Character

from ..log import reading
from ..models import LogPosition
from ..rules.fields import UNSTORABLE
from . import portraits
from .layout import (
    CHARACTER_COLUMNS,
    FORMAT,
    SETTINGS,
    VERSION,
    ExportedCampaign,
    ExportedCharacter,
    ExportedFight,
    ExportedWeapon,
)


def pack(campaign_id: int) -> Iterator[bytes]:
    """In pieces, with each entry on a line of its own. Sheets go as they are stored, even those that need repair."""
    last = LogPosition.objects.get(pk=campaign_id).seq
    campaign = _campaign(campaign_id)
    opening = json.dumps(campaign, default=msgspec.structs.asdict, ensure_ascii=False, separators=(",", ":"))
    yield UNSTORABLE.sub("\ufffd", opening).removesuffix("}").encode()
    if in_use := {each.portrait for each in campaign.characters if each.portrait}:
        yield from _listed(b"portraits", portraits.packed(campaign_id, in_use))
    yield from _listed(b"log", map(msgspec.json.encode, reading.everything(campaign_id, last)))
    yield b"}\n"


def _listed(name: bytes, items: Iterable[bytes]) -> Iterator[bytes]:
    yield b',"%s":[' % name
    for place, item in enumerate(items):
        yield (b",\n" if place else b"\n") + item
    yield b"\n]"


def pack_gzipped(campaign_id: int) -> Iterator[bytes]:
    # Padded as Django pads its pages, so that the size tells a listener nothing about the secrets inside.
    return compress_sequence(pack(campaign_id), max_random_bytes=100)


def write_new_file(file: Path, pieces: Iterable[bytes]) -> None:
    """The file appears whole or not at all. Raises OSError, and never replaces a file."""
    if os.path.lexists(file):
        raise FileExistsError(EEXIST, os.strerror(EEXIST))
    handle, name = tempfile.mkstemp(".partial", dir=file.parent)
    try:
        with os.fdopen(handle, "wb") as draft:
            draft.writelines(pieces)
            draft.flush()
            os.fsync(handle)
        # Takes the name, unless something else has meanwhile. A hard link would too, but not on a memory stick.
        file.touch(exist_ok=False)
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)


def _campaign(campaign_id: int) -> ExportedCampaign:
    campaign = Campaign.objects.get(pk=campaign_id)
    characters = {each.pk: _character(each) for each in campaign.characters.prefetch_related("weapons")}
    fights = []
    for fight in campaign.fights.prefetch_related("foes"):
        # A foe may have been made, and added, since the characters were read.
        foes = [each for each in fight.foes.all() if each.character_id in characters]
        fights.append(
            ExportedFight(fight.name, [(characters[each.character_id].key, each.count, each.hidden) for each in foes])
        )
    return ExportedCampaign(
        format=FORMAT,
        version=VERSION,
        name=campaign.name,
        ruleset=campaign.ruleset,
        house_rules=_record(campaign.house_rules),
        settings={name: getattr(campaign, name) for name in SETTINGS},
        characters=list(characters.values()),
        fights=fights,
    )


def _character(character: Character) -> ExportedCharacter:
    columns = {name: getattr(character, name) for name in CHARACTER_COLUMNS} | {"sheet": _record(character.sheet)}
    weapons = [ExportedWeapon(each.key, each.name, _record(each.stats)) for each in character.weapons.all()]
    return ExportedCharacter(**columns, weapons=weapons)


def _record(stored: object) -> dict[str, Any]:
    """Anything but names with values is read as an empty record at the table, too."""
    return stored if isinstance(stored, dict) else {}
