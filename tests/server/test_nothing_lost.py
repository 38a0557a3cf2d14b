import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

import msgspec

from combat.log.entries import LogEntry

from .clients import Table, at_once, new_token
from .conftest import sqlite_only
from .hosts import linux_only, until
from .seed import FULL

KILLS = 20
MOST_ROLLS = 290
"""For each of three players, so that together they cannot fell the foe."""


def damage_in(log):
    results = (result for entry in msgspec.convert(log, list[LogEntry]) for result in entry.body.report.results)
    return sum(result.damage.dealt for result in results if result.damage)


def test_twenty_kills_under_load_lose_no_roll_and_repeat_none(host, server, table, follow):
    streams = [follow(each) for each in (table.gm, table.player, table.tv)]
    acknowledged, stopping = [], threading.Event()

    def send(player, number, token):
        with suppress(OSError, HTTPException):
            return player.attack(token=token, bonus=number)
        return None

    def keep_rolling(player):
        """As a phone does: a roll with no answer is sent again with its token. Its bonus tells it from the others."""
        for number in range(1, MOST_ROLLS):
            token = new_token()
            reply = until(lambda: send(player, number, token), "the roll is answered")  # noqa: B023 (called at once)
            assert reply.status == 200
            acknowledged.append((player.key, str(number)))
            if stopping.is_set():
                return

    with ThreadPoolExecutor(3) as threads:
        rolling = [threads.submit(keep_rolling, player) for player in table.players]
        try:
            for _ in range(KILLS):
                enough = len(acknowledged) + 3
                until(lambda: len(acknowledged) >= enough, "rolls are flowing")  # noqa: B023 (called at once)
                time.sleep(random.uniform(0, 0.03))
                server.kill()
                assert server.complaints == ""
                server = host.serve(port=server.port)
        finally:
            stopping.set()
        for each in rolling:
            each.result()

    log = table.log
    logged = [(entry["body"]["author"], entry["body"]["deed"]["options"]["bonus"]) for entry in log]
    assert sorted(logged) == sorted(acknowledged)
    assert [entry["seq"] for entry in log] == list(range(1, len(log) + 1))
    assert table.foe_hp == FULL - damage_in(log)
    for stream in streams:
        assert stream.first(len(log)) == table.cards
    assert "no differences" in host.run("verify")


def test_fifty_attacks_at_once_add_up_and_one_token_twenty_times_at_once_rolls_once(host, server, table, follow):
    stream = follow(table.tv)
    replies = at_once(lambda number: table.players[number % 3].attack(), range(50))
    assert [reply.status for reply in replies] == [200] * 50
    assert len(table.log) == 50
    assert table.foe_hp == FULL - damage_in(table.log) < FULL

    replies = at_once(lambda token: table.player.attack(token=token), [new_token()] * 20)
    assert [reply.status for reply in replies] == [200] * 20
    assert sum("already been made" in reply.text for reply in replies) == 19
    assert len(table.log) == 51
    assert table.foe_hp == FULL - damage_in(table.log)
    assert stream.first(51) == table.cards
    assert server.complaints == ""


@sqlite_only
@linux_only
def test_a_write_that_the_disk_refuses_shows_an_error_and_changes_nothing(host, server, table, follow):
    import resource

    stream, token = follow(table.tv), new_token()
    table.player.attack()
    log, hp = table.log, table.foe_hp
    # Room for a part of the next transaction, but not for all of it.
    room = (host.data / "tohit.sqlite3-wal").stat().st_size + 6000
    _, most = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, most))

    reply = table.player.attack(token=token)
    assert (reply.status, "disk may be full" in reply.text) == (500, True)
    assert (table.log, table.foe_hp) == (log, hp)

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, most))
    assert table.player.attack(token=token).status == 200
    assert len(table.log) == 2
    assert stream.first(2) == table.cards
    assert "no differences" in host.run("verify")


def test_two_servers_on_one_database_share_one_log(host, server, table, follow):
    other = Table(host.serve().port, host.keys)
    streams = follow(table.tv), follow(other.gm)
    at_once(lambda each: each.player.attack(), [table, other] * 10)
    at_once(lambda each: each.player.attack(token="0" * 24), [table, other] * 5)
    assert len(table.log) == 21
    assert other.foe_hp == FULL - damage_in(table.log)

    # With nothing written on its own server to wake it.
    other.player.note("From next door.")
    for stream in streams:
        assert stream.first(22) == table.cards
        assert stream.openings == 1
    assert [each.complaints for each in host.servers] == ["", ""]
