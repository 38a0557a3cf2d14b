import os
import re
import signal
import socket
import time
from pathlib import Path

import pytest

from combat.rules.registry import rulesets

from .clients import Table, Visitor, at_once
from .conftest import sqlite_only
from .hosts import PATIENCE, free_port, linux_only, until
from .seed import PASSWORD


def test_servers_that_start_together_on_nothing_agree_on_one_demo_and_one_link_for_the_gm(bare):
    servers = [bare.start("serve", "--demo", "--host", "127.0.0.1", "--port", 0) for _ in range(2)]
    first, second = (server.ready() for server in servers)
    assert len(first.links("join")) == len(rulesets())
    assert (first.links("join"), first.links("setup")) == (second.links("join"), second.links("setup"))

    def sign_up(server):
        account = {"username": f"gm{server.port}", "password1": PASSWORD, "password2": PASSWORD}
        return Visitor(server.port).post(first.links("setup")[0], **account).status

    assert sorted(at_once(sign_up, servers)) == [302, 404]
    again = bare.serve("--demo")
    assert (again.links("join"), again.links("setup")) == (first.links("join"), [])
    assert [server.complaints for server in bare.servers] == ["", "", ""]
    assert (bare.data / "secret_key").stat().st_mode & 0o777 == 0o600
    assert not (bare.data / "backups").exists()


def test_a_taken_port_gets_one_line(bare):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in bare.refusal("serve", "--host", "127.0.0.1", "--port", port)


def test_an_unwritable_data_folder_gets_one_line(bare):
    # Under a file, since permissions would not stop root.
    (bare.folder / "file").touch()
    folder = str(bare.folder / "file" / "data")
    assert f"cannot write to the data folder {folder}" in bare.refusal("runserver", TOHIT_DATA_DIR=folder)


def test_a_command_before_the_first_serve_says_what_to_run(bare):
    assert "run `tohit serve` or `tohit migrate` first" in bare.refusal("verify")


@sqlite_only
def test_a_database_that_cannot_be_used_gets_one_line(bare):
    bare.data.mkdir()
    (bare.data / "tohit.sqlite3").write_text("Not a database at all.")
    assert "file is not a database" in bare.refusal("serve", "--host", "127.0.0.1", "--port", 0)


def test_runserver_has_a_live_log_and_styles(host, follow):
    table = Table(host.start("runserver", "127.0.0.1:0").ready().port, host.keys)
    stream = follow(table.tv)
    table.player.attack()
    assert stream.first(1) == table.cards
    assert table.tv.get("/static/tohit/base.css").status == 200


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_waits_for_no_stream_and_no_stalled_upload(host, follow, workers):
    server = host.serve("--workers", workers)
    table = Table(server.port, host.keys)
    stream = follow(table.gm)
    with table.player.open_raw(f"POST {table.player.base}note/ HTTP/1.1\r\nContent-Length: 99"):
        table.player.attack()
        stream.first(1)
        assert (server.interrupt(), server.complaints) == (0, "")
    assert sum(log.stat().st_size for log in host.data.glob("*-wal")) == 0


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("seconds", [0, 0.1, 0.7])
def test_ctrl_c_while_the_server_is_still_starting_stops_it_quietly(host, workers, seconds):
    server = host.serve("--workers", workers)
    time.sleep(seconds)
    assert (server.interrupt(), server.complaints) == (0, "")


def test_ctrl_c_just_before_the_event_loop_starts_stops_the_server_quietly(host):
    interrupted = (
        "import signal, uvicorn\n"
        "def factory(config, real=uvicorn.Config.get_loop_factory, signal=signal):\n"
        "    signal.raise_signal(signal.SIGINT)\n"
        "    return real(config)\n"
        "uvicorn.Config.get_loop_factory = factory"
    )
    code = f"{interrupted}\nfrom config.cli import main\nmain(['serve', '--host', '127.0.0.1', '--port', '0'])"
    assert host.run("shell", "-c", code).endswith("Press Ctrl-C to stop.\n")


@linux_only
def test_a_worker_that_dies_is_replaced_and_none_outlives_the_server(host, follow):
    server = host.serve("--workers", 2)
    table = Table(server.port, host.keys)
    streams = [follow(table.tv) for _ in range(4)]
    at_once(lambda _: table.player.attack(), range(6))
    killed = server.workers
    for pid in killed:
        os.kill(pid, signal.SIGKILL)
    until(lambda: len(set(server.workers) - set(killed)) == 2, "both are replaced")
    at_once(lambda _: table.player.attack(), range(6))
    for stream in streams:
        assert stream.first(12) == table.cards

    workers = server.workers
    server.process.kill()
    server.process.wait(PATIENCE)
    until(lambda: not any(map(is_running, workers)), "the workers have followed it")


def is_running(pid):
    try:
        return not re.search(r"State:\s+[ZX]", Path(f"/proc/{pid}/status").read_text())
    except OSError:
        return False


def test_a_locked_out_gm_gets_back_in_with_changepassword(host, table):
    def sign_in(password):
        return Visitor(table.gm.port).post("/admin/login/", username="owner", password=password).status

    lock = "AccessAttempt.objects.create(username='owner', ip_address='127.0.0.1', failures_since_start=10)"
    host.run("shell", "-c", lock)
    assert "Name one of the GMs: owner." in host.refusal("changepassword", "onwer")
    assert "owner can now sign in" in host.run("changepassword", typed="quite another one\n" * 2)
    assert sign_in("quite another one") == 302
    assert table.gm.get().headers["Location"].startswith("/admin/login/")


def test_with_an_https_address_the_deployment_check_is_clean_and_plain_http_is_sent_there(host):
    public, port = {"TOHIT_PUBLIC_URL": "https://table.test"}, free_port()
    assert "no issues" in host.run("check", "--deploy", "--fail-level", "WARNING", **public)
    server = host.start("serve", "--host", "127.0.0.1", "--port", port, **public)
    until(lambda: "https://table.test/join/" in server.console, "it has printed its links")
    assert Visitor(port).get("/admin/").headers["Location"] == "https://table.test/admin/"
    reply = Visitor(port).get("/admin/login/", **{"Host": "table.test", "X-Forwarded-Proto": "https"})
    assert (reply.status, "Secure" in reply.headers["Set-Cookie"]) == (200, True)
