"""Two GMs, each on a server process of their own."""

import re

import pytest

from .clients import Table, Visitor, at_once
from .hosts import until
from .seed import PASSWORD


@pytest.fixture
def ports(host, server):
    return server.port, host.serve().port


def campaign_page(table):
    return re.search(r"/admin/characters/campaign/\d+/", table.gm.get("/admin/").text)[0]


def invite(table):
    assert table.gm.post(f"{campaign_page(table)}gms/invite/", name="Olga").status == 302
    return re.search(r"/invitation/\w+/", table.gm.get(f"{campaign_page(table)}change/").text)[0]


def accept(port, link, name):
    return Visitor(port).post(link, name=name, username=name, password1=PASSWORD, password2=PASSWORD)


@pytest.fixture
def sam(host, table, ports):
    cookies = str(accept(ports[1], invite(table), "Sam").headers)
    return Table(ports[1], host.keys | {"session": re.search(r"sessionid=(\w+)", cookies)[1]}).gm


def test_of_four_who_race_for_one_link_one_gets_a_place_and_an_account(table, ports):
    link = invite(table)
    replies = at_once(lambda number: accept(ports[number % 2], link, f"racer{number}"), range(4))
    assert sorted(each.status for each in replies) == [302, 404, 404, 404]
    for page in (f"{campaign_page(table)}change/", "/admin/auth/user/"):
        assert len(set(re.findall(r"racer\d", table.gm.get(page).text))) == 1


def test_two_gms_who_tap_next_turn_together_move_one_turn(table, sam):
    table.gm.post("start-fight/")
    for _ in range(3):
        address, before = re.search(r'formaction="([^"]*/next-turn/[^"]*)"', sam.get().text)[1], len(table.log)
        replies = at_once(lambda gm, address=address: gm.post(address), (table.gm, sam))
        assert [(each.status, 'class="problem"' in each.text) for each in replies] == [(200, False)] * 2
        assert [entry["body"]["kind"] for entry in table.log[before:]] == ["turn"]


@pytest.mark.parametrize("what", ["removed", "new password"])
def test_a_co_gms_stream_ends_in_another_process(host, table, sam, follow, what):
    sams, olgas = follow(sam), follow(table.gm)
    if what == "removed":
        table.gm.post(re.search(r'[^"]*/gms/remove/\d+/', table.gm.get(f"{campaign_page(table)}change/").text)[0])
    else:
        host.run("changepassword", "Sam", typed="another long one\n" * 2)
    until(lambda: sams.told_goodbye, "the co-GM's stream has ended")
    table.gm.note("After")
    olgas.shows("After")
    assert "After" not in sams.text
