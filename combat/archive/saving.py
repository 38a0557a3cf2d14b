"""Saves an unpacked campaign in short transactions. It is set aside until the last of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import TypeVar

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils import timezone

from characters.models import Campaign, Character, Fight, FightFoe, Portrait, Weapon

from ..log import writer
from ..log.entries import LogEntry
from ..models import Checkpoint, Entry, LogPosition
from ..rules.errors import RulesError
from ..rules.fields import MAX_NAME
from ..rules.tracks import State, fold
from . import batches
from .batches import short_transaction
from .layout import BEFORE_THEY_EXISTED, CHARACTER_COLUMNS, SETTINGS, ExportedCampaign
from .set_aside import keep_alive

MAX_BATCH_TEXT = 1024 * 1024
"""An attack on 30 targets is a long entry, so those are counted by their length as well."""

M = TypeVar("M", bound=Model)


def begin(exported: ExportedCampaign) -> Campaign:
    """A new and empty campaign, with new links, that is set aside. Raises RulesError."""
    campaign = Campaign(
        name=exported.name,
        ruleset=exported.ruleset,
        house_rules=exported.house_rules,
        set_aside_at=timezone.now(),
        **{name: value for name, value in (BEFORE_THEY_EXISTED | exported.settings).items() if name in SETTINGS},
    )
    try:
        campaign.full_clean()
    except ValidationError as error:
        raise RulesError(f"The campaign's settings cannot be used: {' '.join(error.messages)}") from None
    with short_transaction():
        campaign.save()
    return campaign


def save_characters(campaign: Campaign, exported: ExportedCampaign, portraits: Mapping[str, bytes]) -> None:
    """With their portraits and weapons, and the fights prepared for them."""
    characters = {
        each.key: Character(campaign=campaign, **{name: getattr(each, name) for name in CHARACTER_COLUMNS})
        for each in exported.characters
    }
    for character in characters.values():
        # It may have been replaced while the file was being written.
        if character.portrait not in portraits:
            character.portrait = ""
    _save_all(campaign, characters.values())
    in_use = {each.portrait for each in characters.values() if each.portrait}
    _save_all(campaign, (Portrait(campaign=campaign, key=key, picture=portraits[key]) for key in in_use))
    weapons = (
        Weapon(character=characters[each.key], key=weapon.key, name=weapon.name, stats=weapon.stats)
        for each in exported.characters
        for weapon in each.weapons
    )
    _save_all(campaign, weapons)
    fights = [Fight(campaign=campaign, name=each.name) for each in exported.fights]
    _save_all(campaign, fights)
    foes = (
        FightFoe(fight=fight, character=characters[key], count=copies, hidden=hidden)
        for fight, each in zip(fights, exported.fights, strict=True)
        for key, copies, hidden in each.foes
    )
    _save_all(campaign, foes)


def save_log(campaign: Campaign, log: Sequence[LogEntry]) -> None:
    """With the checkpoints and the state that the writer would have left."""
    revised = {entry.thread: entry.seq for entry in log if entry.thread != entry.seq}
    state: State = {}
    rows, checkpoints, length, session = list[Entry](), list[Checkpoint](), 0, 1
    for entry in log:
        if entry.seq == entry.thread:
            latest = log[revised[entry.seq] - 1] if entry.seq in revised else entry
            state = fold(state, latest.body.effects)
        if entry.seq % writer.CHECKPOINT_EVERY == 0:
            checkpoints.append(Checkpoint(campaign=campaign, seq=entry.seq, state=state))
        rows.append(writer.row_of(campaign.pk, entry))
        length, session = length + len(rows[-1].body), max(session, entry.session)
        if len(rows) == batches.ROWS or length > MAX_BATCH_TEXT or entry.seq == len(log):
            with short_transaction():
                keep_alive(campaign.pk)
                Entry.objects.bulk_create(rows)
                Checkpoint.objects.bulk_create(checkpoints)
            rows, checkpoints, length = [], [], 0
    if log:
        with short_transaction():
            LogPosition.objects.filter(pk=campaign.pk).update(seq=len(log), session=session, at=log[-1].at, state=state)


def finish(campaign: Campaign, owner: User) -> None:
    """From here on it can be seen and played."""
    with short_transaction():
        keep_alive(campaign.pk)
        taken = {name.casefold() for name in Campaign.objects.filter(owner=owner).values_list("name", flat=True)}
        campaign.name = next(name for name in _names_for(campaign.name) if name.casefold() not in taken)
        campaign.owner, campaign.set_aside_at = owner, None
        campaign.save()


def _names_for(name: str) -> Iterator[str]:
    yield name
    for ending in chain([" (imported)"], (f" (imported {number})" for number in count(2))):
        yield name[: MAX_NAME - len(ending)].rstrip() + ending


def _save_all(campaign: Campaign, rows: Iterable[M]) -> None:
    waiting = iter(rows)
    while batch := list(islice(waiting, batches.ROWS)):
        with short_transaction():
            keep_alive(campaign.pk)
            type(batch[0])._default_manager.bulk_create(batch)
