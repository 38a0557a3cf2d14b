from datetime import timedelta
from types import SimpleNamespace

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from characters import limits
from characters.limits import GUESSES, JOINS, POSTS, SIGN_INS, Limit, TooFast
from combat.forms.base import new_token
from tests.building import make_campaign, make_character

from .people import gm, player

# These only label the test client's requests, which use no network.
HALL, ELSEWHERE = "127.0.0.2", "127.0.0.3"


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It stands still, and nothing has been counted yet."""
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(limits, "time", clock)
    monkeypatch.setattr(limits, "_opened", limits.Recent())
    for limit in (POSTS, JOINS, GUESSES, SIGN_INS):
        monkeypatch.setattr(limit, "_paid_off", limits.Recent())
    return clock


@pytest.fixture
def campaign(owner):
    return make_campaign(owner, "bg3")


def use_up(limit, key, but=0):
    for _ in range(limit.burst - but):
        limit.spend(key)


def test_a_limit_allows_its_burst_and_then_its_rate_and_saves_up_no_more_than_a_burst(clock):
    limit = Limit("tries", burst=3, per_second=0.5)
    for pause, allowed in ((0, 3), (1, 0), (1, 1), (4, 2), (3600, 3)):
        clock.now += pause
        for _ in range(allowed):
            limit.spend("key")
        with pytest.raises(TooFast, match="Too many tries"):
            limit.spend("key")


def test_a_flood_of_addresses_uses_bounded_memory():
    for number in range(limits.MOST_REMEMBERED + 50):
        GUESSES.spend(number)
    assert len(GUESSES._paid_off) == limits.MOST_REMEMBERED


def test_one_machines_ipv6_addresses_count_as_one(rf):
    networks = [
        limits.network_of(rf.get("/", REMOTE_ADDR=address))
        for address in ("2001:db8::1", "2001:db8::2:1", "2001:db8:0:1::1", f"::ffff:{HALL}", HALL)
    ]
    assert networks == ["2001:db8::/64", "2001:db8::/64", "2001:db8:0:1::/64", HALL, HALL]


def test_a_flood_of_rolls_stops_that_player_alone_and_only_for_a_moment(campaign, clock):
    flooder, other = (player(make_character(campaign, name)) for name in ("Wren", "Tam"))
    use_up(POSTS, flooder.viewer, but=2)
    flooder.do("dice/", dice="1d6")
    clock.now -= 0.06
    data = {"token": new_token(), "dice": "1d6"}
    refused = flooder.client.post(f"{flooder.viewer.base}dice/", data, headers={"HX-Request": "true"})
    assert (refused.status_code, refused["Retry-After"]) == (429, "1")
    assert refused.text == "Too many rolls at once. Nothing was changed. Try again in a moment."
    assert campaign.entry_set.count() == 1

    assert flooder.get().status_code == 200
    other.do("dice/", dice="1d6")
    gm(campaign).do("dice/", dice="1d6")
    clock.now += 1
    flooder.do("dice/", **data)
    assert campaign.entry_set.count() == 4


@pytest.mark.parametrize("wrong", ["/join/wrong/", "/join/wrong/new/", "/seat/wrong/", "/setup/wrong/", "/tv/wrong/"])
def test_guessing_links_stops_that_network_but_not_the_links_it_already_has(campaign, owner, clock, wrong):
    hall, unopened = Client(REMOTE_ADDR=HALL), make_campaign(owner, "psr").join_path
    opened = (campaign.join_path, campaign.tv_path)
    use_up(GUESSES, HALL, but=1)
    assert [hall.get(path).status_code for path in opened] == [200, 200]
    assert [hall.get(path).status_code for path in (wrong, wrong, unopened)] == [404, 429, 429]
    assert [hall.get(path).status_code for path in opened] == [200, 200]
    assert Client(REMOTE_ADDR=ELSEWHERE).get(unopened).status_code == 200
    clock.now += 1
    assert hall.get(unopened).status_code == 200


def test_joins_are_counted_for_each_table_so_a_hall_on_one_address_is_not_held_up(campaign, owner):
    wren, tam = make_character(campaign, "Wren"), make_character(campaign, "Tam")
    odo = make_character(make_campaign(owner, "psr"), "Odo")
    use_up(JOINS, (campaign.join_code, False), but=1)
    joins = [Client().post(each.campaign.join_path, {"character": each.key}) for each in (wren, tam, odo)]
    assert [each.status_code for each in joins] == [302, 429, 302]


def sign_in(name="owner", password="a long password", address=HALL):
    return Client(REMOTE_ADDR=address).post("/admin/login/", {"username": name, "password": password})


def test_ten_wrong_passwords_lock_that_name_on_that_network_for_a_while(owner, django_user_model):
    django_user_model.objects.create_user("neighbour", password="a long password", is_staff=True)
    assert [sign_in(password="a wrong guess").status_code for _ in range(10)] == [200] * 9 + [429]
    refused = sign_in()
    assert (refused.status_code, "tohit changepassword" in refused.text) == (429, True)
    assert "a wrong guess" not in str(list(AccessAttempt.objects.values()))
    assert [sign_in("neighbour").status_code, sign_in(address=ELSEWHERE).status_code] == [302, 302]

    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in().status_code == 302


def test_a_run_through_many_names_is_stopped_before_any_query(owner, django_assert_num_queries):
    use_up(SIGN_INS, HALL, but=1)
    assert sign_in("first").status_code == 200
    with django_assert_num_queries(0):
        assert sign_in("second").status_code == 429
    assert sign_in(address=ELSEWHERE).status_code == 302


def test_the_limits_can_be_switched_off(settings, campaign):
    use_up(GUESSES, HALL)
    settings.RATE_LIMITS = False
    assert Client(REMOTE_ADDR=HALL).get("/join/wrong/").status_code == 404
