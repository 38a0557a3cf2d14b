"""Fills a data folder, and leaves the addresses and cookies of its tables in tables.json there.

hall TABLES: that many tables, with empty logs.
history SHORT LONG FOLDER: one table with LONG entries, and in FOLDER a copy made when it had SHORT.
fights CREATURES...: a table of each size, in a fight. The rolls to make there are left in rolls.json.
neighbours LONG: one table with LONG entries, and one with none.
"""

import itertools
import json
import os
import shutil
import sys
from collections import Counter
from datetime import timedelta
from pathlib import Path

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup()

# ruff: noqa: E402 (these need Django to be set up)
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.http import HttpResponse
from django.test import Client
from msgspec.structs import replace

from characters import access
from characters.models import Campaign, Character, Seat, Weapon, new_key
from combat.log import reading
from combat.log.scene import scene_of
from combat.log.writer import CHECKPOINT_EVERY, row_of
from combat.models import Checkpoint, Entry, LogPosition
from combat.play import run
from combat.play.attacks import Attack
from combat.play.tracks import Adjust
from combat.rules.registry import find_ruleset
from combat.rules.samples import samples
from combat.rules.tracks import fold
from config.hosting.database import migrate

from .seed_fight import rolls_at, start_fight

RULESET = "5e"
PLAYERS = 4
HIT_POINTS = 99_999
REAL_ATTACKS = 39
BATCH = 2_000


def add_table(number: int, creatures: int = 0) -> Campaign:
    """The demo's fight, in which nobody falls and no supply runs out. More foes bring it up to `creatures`."""
    found = samples(find_ruleset(RULESET))
    owner = User.objects.create(username=f"gm{number}", is_staff=True)
    campaign = Campaign.objects.create(owner=owner, name=f"Table {number}", ruleset=RULESET)
    cast = [(hero, hero.name, "") for hero in found.party[:PLAYERS]]
    copies = Counter(found.fight)
    more = max(0, creatures - len(cast) - copies.total())
    copies.update(foe.name for foe in itertools.islice(itertools.cycle(found.foes), more))
    for foe in found.foes:
        cast += [(foe, f"{foe.name} {copy + 1}", foe.name) for copy in range(copies[foe.name])]
    characters, weapons = [], []
    for sample, name, group in cast:
        sheet = {key: value for key, value in sample.sheet.items() if key != "supplies"} | {"max_hp": HIT_POINTS}
        if creatures:
            # So that a spell can be cast for ever.
            sheet.pop("slots_by_class", None)
        characters.append(Character(campaign=campaign, name=name, role=sample.role, group=group, sheet=sheet))
        weapons += [
            Weapon(character=characters[-1], name=weapon, stats=stats) for weapon, stats in sample.weapons.items()
        ]
    Character.objects.bulk_create(characters)
    Weapon.objects.bulk_create(weapons)
    Seat.objects.bulk_create(Seat(character=each) for each in characters if each.role == "pc")
    return campaign


def seats_at(campaign: Campaign) -> list[dict[str, object]]:
    """The GM, the players and the TV, each as they would be after signing in or joining."""
    client = Client()
    client.force_login(campaign.owner)
    seats = [(access.gm_of(campaign), client.cookies)]
    for seat in (
        Seat.objects.filter(character__campaign=campaign).select_related("character__campaign").order_by("character_id")
    ):
        joined = HttpResponse()
        access.remember(joined, seat)
        seats.append((access.player_in(seat, campaign.key), joined.cookies))
    seats.append((access.screen_of(campaign), {}))
    return [{"base": viewer.base, "cookies": {name: jar[name].value for name in jar}} for viewer, jar in seats]


def play(campaign: Campaign) -> None:
    """Real attacks, and then healing, so that they can be repeated for ever and leave the foes standing."""
    scene = scene_of(campaign.pk)
    foes = tuple(each.key for each in scene.present if each.role == "npc")
    seats = list(Seat.objects.filter(character__campaign=campaign))
    moves = []
    for number, seat in zip(range(REAL_ATTACKS), itertools.cycle(seats)):
        actor, target = seat.character.key, foes[number % len(foes)]
        weapon = scene.members[actor].weapons[0]
        attack = Attack(actor, weapon.key, (target,), scene.rules.options())
        moves.append((access.player_in(seat, campaign.key), attack))
    moves.append((access.gm_of(campaign), Adjust("heal", "999", foes)))
    for viewer, command in moves:
        run(viewer, command)


@transaction.atomic
def lengthen(campaign: Campaign, length: int) -> None:
    """With copies of the real entries, all in one game session, and the checkpoints that the writer would leave."""
    table = LogPosition.objects.get(pk=campaign.pk)
    real = list(reading.everything(campaign.pk, REAL_ATTACKS + 1))
    for first in range(table.seq + 1, length + 1, BATCH):
        rows, points = [], []
        for seq in range(first, min(first + BATCH, length + 1)):
            entry, ref = real[(seq - 1) % len(real)], new_key()
            table.seq, table.at = seq, table.at + timedelta(microseconds=1)
            table.state = fold(table.state, entry.body.effects)
            body = replace(entry.body, card=ref, version=ref, began=table.at)
            rows.append(row_of(campaign.pk, replace(entry, seq=seq, thread=seq, ref=ref, at=table.at, body=body)))
            if seq % CHECKPOINT_EVERY == 0:
                points.append(Checkpoint(campaign=campaign, seq=seq, state=table.state))
        Entry.objects.bulk_create(rows)
        Checkpoint.objects.bulk_create(points)
    table.save()


def describe(campaigns: list[Campaign]) -> None:
    with transaction.atomic():
        tables = [
            {
                "seats": seats_at(each),
                "cursor": each.entry_set.order_by("seq").values_list("ref", flat=True).last() or "",
            }
            for each in campaigns
        ]
    (settings.DATA_DIR / "tables.json").write_text(json.dumps(tables))
    # Closing moves the write-ahead log into the database's file, which can then be copied.
    connection.close()


def hall(tables: str) -> None:
    with transaction.atomic():
        campaigns = [add_table(number) for number in range(int(tables))]
    describe(campaigns)


def history(short: str, long: str, folder: str) -> None:
    campaign = add_table(0)
    play(campaign)
    lengthen(campaign, int(short))
    describe([campaign])
    shutil.copytree(settings.DATA_DIR, Path(folder))
    lengthen(campaign, int(long))
    describe([campaign])


def fights(*sizes: str) -> None:
    campaigns = [add_table(number, int(creatures)) for number, creatures in enumerate(sizes)]
    for campaign in campaigns:
        start_fight(campaign)
    (settings.DATA_DIR / "rolls.json").write_text(json.dumps([rolls_at(each) for each in campaigns]))
    describe(campaigns)


def neighbours(long: str) -> None:
    campaign = add_table(0)
    play(campaign)
    lengthen(campaign, int(long))
    describe([campaign, add_table(1)])


if __name__ == "__main__":
    migrate()
    {"hall": hall, "history": history, "fights": fights, "neighbours": neighbours}[sys.argv[1]](*sys.argv[2:])
