"""Whose forwarded headers a real server believes, when a tunnel connects to it from loopback."""

from http.client import HTTPConnection

import pytest

from .clients import Table, Visitor
from .hosts import PATIENCE, linux_only

TUNNEL = "https://away.test"
STRANGER, FRIEND = "203.0.113.9", "198.51.100.4"


def through_tunnel(visitor, address=FRIEND):
    visitor.headers |= {"Host": "away.test", "Origin": TUNNEL, "X-Forwarded-Proto": "https"}
    if address:
        visitor.headers["X-Forwarded-For"] = address
    return visitor


class Phone(Visitor):
    """It connects from an address that is not a proxy's."""

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE, source_address=("127.0.0.2", 0))


def sign_in(visitor, password="a long password"):
    return visitor.post("/admin/login/", username="owner", password=password).status


@pytest.fixture
def server(host):
    fast_hashes = "from django.contrib.auth.hashers import PBKDF2PasswordHasher as each; each.iterations = 1"
    return host.serve_after(fast_hashes, "--tunnel", TUNNEL)


@pytest.mark.parametrize(
    ("options", "env"),
    [([], {"TOHIT_TUNNEL_URL": TUNNEL}), (["--tunnel", TUNNEL, "--workers", 2], {})],
    ids=["the setting", "the flag, with workers"],
)
def test_players_here_and_away_roll_at_one_table_and_the_console_gives_both_links(host, follow, options, env):
    server = host.serve(*options, **env)
    (join,) = server.links("join")
    assert TUNNEL + join in server.console
    table = Table(server.port, host.keys)
    here, away = table.players[0], through_tunnel(table.players[1])
    streams = [follow(here), follow(away)]
    assert [here.attack().status, away.attack().status] == [200, 200]
    assert [each.first(2) for each in streams] == [table.cards] * 2
    assert away.attack(headers={"Origin": "https://elsewhere.test"}).status == 403
    assert (away.get(Host="elsewhere.test").status, server.complaints) == (400, "")


def test_a_bad_flag_is_named(host):
    assert "--tunnel must start with https://" in host.refusal(
        "serve", "--host", "127.0.0.1", "--tunnel", "http://a.test"
    )


def test_a_strangers_wrong_passwords_lock_out_nobody_else_even_if_they_claim_anothers_address(server):
    stranger = through_tunnel(Visitor(server.port), f"{FRIEND}, 127.0.0.1, {STRANGER}")
    assert [sign_in(stranger, "a wrong guess") for _ in range(10)][-1] == 429
    assert sign_in(through_tunnel(Visitor(server.port), STRANGER)) == 429
    assert [sign_in(Visitor(server.port)), sign_in(through_tunnel(Visitor(server.port)))] == [302, 302]


@pytest.mark.parametrize("address", ["", "127.0.0.1", "nobody"])
def test_a_visitor_whom_the_tunnel_does_not_name_cannot_lock_out_the_gm_at_the_keyboard(server, address):
    stranger = through_tunnel(Visitor(server.port), address)
    assert [sign_in(stranger, "a wrong guess") for _ in range(10)][-1] == 429
    assert (sign_in(Visitor(server.port)), server.complaints) == (302, "")


def test_a_strangers_wrong_links_stop_nobody_else(host):
    hasty = "from characters.limits import GUESSES; GUESSES.burst, GUESSES.per_second = 2, 0.001"
    server = host.serve_after(hasty, "--tunnel", TUNNEL)
    stranger, (join,) = through_tunnel(Visitor(server.port), STRANGER), server.links("join")
    assert [stranger.get("/join/wrong/").status for _ in range(3)] == [404, 404, 429]
    assert [each.get(join).status for each in (Visitor(server.port), through_tunnel(Visitor(server.port)))] == [200] * 2


@linux_only
def test_a_local_phones_forwarded_headers_are_ignored(server):
    phone = Phone(server.port)
    phone.headers |= {"X-Forwarded-Proto": "https", "X-Forwarded-For": FRIEND}
    assert "Secure" not in phone.get("/admin/login/").headers["Set-Cookie"]
    assert phone.get("/admin/login/", Host="away.test").status == 400
    assert [sign_in(phone, "a wrong guess") for _ in range(10)][-1] == 429
    assert [sign_in(Phone(server.port)), sign_in(through_tunnel(Visitor(server.port)))] == [429, 302]
