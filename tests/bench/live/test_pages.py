"""The benchmark's pages against a real server, so that it keeps measuring what it says that it does."""

import asyncio
import json
import re
import sys

import pytest

from . import processes
from .hall import ROLLERS, tohit_hall
from .plan import SMALL_TABLE, SPELL_TARGETS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")


def play(folder, seeding, scenario):
    async def serve():
        await processes.seed(folder, *seeding)
        async with tohit_hall(folder) as hall:
            await hall.seat(1)
            await scenario(hall.tables[0])
            assert hall.errors == {}

    asyncio.run(serve())


def test_each_roller_makes_one_plain_attack_and_pages_ask_for_what_has_changed(tmp_path):
    async def scenario(table):
        assert table.tally()["here"] == ROLLERS
        for seat, weapon in zip(
            table.seats, ("Pick", "Greatsword", "Shortsword", "Fire Bolt", "Longbow"), strict=False
        ):
            assert await table.attack(seat)
            assert weapon in seat.latest.decode()
            await table.settle()

        gm, before = table.seats[0], table.tally()
        await gm.tap(f"{gm.base}new-session/")
        table.rolls += 1
        await until(lambda: all(len(each.cards) == table.rolls for each in table.seats))
        await table.settle()
        asked = table.tally() - before
        assert (asked["cards"], asked["roller_cards"]) == (len(table.seats) - 1, 1)

        for seat in table.seats[:ROLLERS]:
            held = seat.form.stamp
            await table.draw_form(seat)
            assert held == seat.form.stamp

    play(tmp_path / "hall", ("hall", 1), scenario)


def test_the_multiattack_and_the_spell_are_rolled_whole(tmp_path):
    async def scenario(table):
        rolls = json.loads((tmp_path / "fight" / "rolls.json").read_text())[0]
        for name, strikes in (("multiattack", 2), ("spell", SPELL_TARGETS)):
            seat = table.seats[rolls[name]["seat"]]
            await seat.choose(rolls[name]["choices"])
            assert await table.attack(seat)
            await table.settle()
            assert re.search(r'<article [^>]*aria-label="([^"]*)"', seat.latest.decode())[1].count(" at ") == strikes

    play(tmp_path / "fight", ("fights", SMALL_TABLE), scenario)


async def until(condition):
    async with asyncio.timeout(processes.START_SECONDS):
        while not condition():
            await asyncio.sleep(processes.POLL_SECONDS)
