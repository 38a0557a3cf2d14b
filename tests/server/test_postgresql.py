from contextlib import ExitStack

import pytest

from combat.live.gateway import THREADS

from .clients import Table, at_once
from .conftest import postgres_only, sql

pytestmark = postgres_only


def connections(host):
    found = sql(
        "SELECT pid FROM pg_stat_activity WHERE datname = %s AND backend_type = 'client backend'", host.database
    )
    return [pid for (pid,) in found]


def cut(host):
    return sql("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = %s", host.database)


def test_a_roll_reaches_another_server_by_notification_alone(host, table, follow):
    """The watcher's sweep would hide a notification that never came, so this server has none."""
    code = (
        "import combat.live.watcher as watcher; watcher.SWEEP_SECONDS = 3600; from config.cli import main;"
        "main(['serve', '--host', '127.0.0.1', '--port', '0'])"
    )
    stream = follow(Table(host.start("shell", "-c", code).ready().port, host.keys).tv)
    for count in range(1, 6):
        table.player.attack()
        assert stream.first(count) == table.cards
    at_once(lambda _: table.player.attack(), range(20))
    assert stream.first(25) == table.cards
    assert stream.openings == 1


def test_when_a_server_is_killed_its_viewers_carry_on_at_another_with_nothing_lost(host, server, table, follow):
    other = Table(host.serve("--workers", 2).port, host.keys)
    stream = follow(table.gm, other.gm)
    table.player.attack(token="0" * 24)
    other.player.attack()
    stream.first(2)
    server.kill()
    assert "already been made" in other.player.attack(token="0" * 24).text
    other.player.attack()
    assert stream.first(3) == other.cards
    assert stream.openings == 2


def test_cutting_every_database_connection_loses_nothing(host, server, table, follow):
    other = Table(host.serve().port, host.keys)
    stream = follow(table.tv)
    for count in range(1, 4):
        assert cut(host)
        # Made while the first server is not listening.
        assert other.player.attack().status == 200
        assert stream.first(count) == table.cards
    assert stream.openings == 1
    assert [each.complaints for each in host.servers] == ["", ""]


def test_while_the_database_is_down_a_roll_gets_an_error_and_afterwards_all_goes_on(host, table, follow):
    stream = follow(table.tv)
    sql(f"ALTER DATABASE {host.database} ALLOW_CONNECTIONS false")
    cut(host)
    reply = table.player.attack(token="0" * 24)
    assert (reply.status, "The database failed" in reply.text) == (500, True)

    sql(f"ALTER DATABASE {host.database} ALLOW_CONNECTIONS true")
    assert table.player.attack(token="0" * 24).status == 200
    assert stream.first(1) == table.cards
    assert stream.openings == 1


def test_database_connections_do_not_grow_with_viewers(host, table, follow):
    with ExitStack() as stack:
        viewers = [stack.enter_context(table.tv.open_raw(f"GET {table.tv.base}stream/ HTTP/1.1")) for _ in range(200)]
        table.gm.note("To everyone.")
        for viewer in viewers:
            lines = stack.enter_context(viewer.makefile("rb"))
            assert any(b"To everyone." in line for line in lines)
        # Django's threads, the hub, the watcher, the sender to Discord, and the one that set the database up.
        assert 0 < len(connections(host)) <= THREADS + 4


def test_servers_on_other_machines_must_share_the_secret_key(host, server):
    elsewhere = {"TOHIT_DATA_DIR": str(host.folder / "elsewhere")}
    assert "TOHIT_SECRET_KEY" in host.refusal("serve", "--host", "127.0.0.1", "--port", 0, **elsewhere)
    second = host.serve(**elsewhere, TOHIT_SECRET_KEY=(host.data / "secret_key").read_text())
    assert Table(second.port, host.keys).gm.get().status == 200


def test_a_database_that_is_not_there_gets_one_line(bare):
    missing = bare.env["DATABASE_URL"].replace(bare.database, "test_tohit_missing")
    assert "does not exist" in bare.refusal("serve", "--host", "127.0.0.1", "--port", 0, DATABASE_URL=missing)


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_cannot_hold_every_letter_is_refused_before_anything_is_put_in_it(bare, encoding):
    sql(f"DROP DATABASE {bare.database}")
    sql(f"CREATE DATABASE {bare.database} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    refusal = bare.refusal("serve", "--host", "127.0.0.1", "--port", 0)
    assert f"encoding is {encoding}, and ToHit needs UTF8" in refusal
    assert "createdb --encoding UTF8" in refusal
    assert "[X]" not in bare.run("showmigrations")
