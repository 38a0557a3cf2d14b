"""What a newcomer finds after `tohit serve --demo`."""

from dataclasses import replace

import pytest

from characters.demo import add_demo
from characters.models import Campaign
from characters.views.first_gm import setup_code
from combat.archive.verify import verify
from combat.log.scene import scene_of
from combat.models import Entry
from combat.rules.dice import throwing
from combat.rules.errors import RulesError
from combat.rules.registry import rulesets
from combat.rules.samples import samples
from combat.scripted import demo as opening
from combat.scripted.demo import open_demo, play_opening
from config.hosting.welcome import welcome

from .people import gm, player, screen

ACCOUNT = {"username": "gm", "password1": "a long password", "password2": "a long password"}


@pytest.fixture(params=rulesets())
def opened(request, demo, monkeypatch):
    campaign = demo(request.param)
    with monkeypatch.context() as patch:
        # Every die of an opening is listed, so that it opens the same way each time.
        patch.setattr(throwing, "_SYSTEM", None)
        play_opening(campaign)
    return campaign


def with_opening(monkeypatch, steps):
    monkeypatch.setattr(opening, "samples", lambda rules: replace(samples(rules), opening=steps))


def test_it_opens_in_the_middle_of_a_fight_on_a_players_turn(opened):
    scene, cards = scene_of(opened.pk), screen(opened).cards
    rows = [row for card in cards for row in card.rows]
    foes = [scene.creature(each.key) for each in scene.present if each.role == "npc"]
    assert [scene.members[key].role for key in scene.fight.turn] == ["pc"]
    assert cards[-1].rows[0].fortune == "great"
    assert any(row.saving for row in rows)
    assert any(row.damage_type == "healing" for row in rows)
    assert sum(each.is_down for each in foes) == 1
    assert any(0 < each["hp"] < each.sheet.max_hp for each in foes)
    assert any(not status.unseen for each in foes if not each.is_down for status in each.statuses)
    assert not [card.sentence for card in cards if "out of turn" in card.printed]
    assert verify(opened.pk) == ([], [])


def test_whoever_has_the_turn_can_roll(opened):
    scene = scene_of(opened.pk)
    hero = opened.characters.get(key=scene.fight.turn[0])
    foe = opened.characters.get(key=scene.present[-1].key)
    phone = player(hero)
    assert phone.attack(foe, hero.weapons.first().name) == ""
    assert phone.cards[-1].actor == hero.name


def test_every_roll_of_the_opening_can_be_undone(opened):
    master = gm(opened)
    rolls = [place for place, card in enumerate(master.cards) if card.kind == "attack"]
    assert len(rolls) >= 6
    for place in reversed(rolls):
        assert master.tap("Undo", place) == ""
    assert all(row.hp.value == row.hp.most for row in master.roster.values())
    assert verify(opened.pk).faults == []


def test_the_last_roll_can_be_moved_to_another_foe(opened):
    master, scene = gm(opened), scene_of(opened.pk)
    other = next(each for each in scene.present if each.name.endswith(" 2"))
    assert master.fix(targets=other.key) == ""
    assert (master.cards[-1].rows[0].target, master.cards[-1].rows[0].fortune) == (other.name, "great")
    assert verify(opened.pk).faults == []


def test_an_offer_waits_for_its_player(demo):
    campaign = demo("5e")
    play_opening(campaign)
    tam = player(campaign.characters.get(name="Tam"))
    before = tam.cards[-1].rows[0].damage
    assert tam.tap("Sneak Attack") == ""
    assert tam.cards[-1].rows[0].damage >= before + 6


def test_starting_again_plays_nothing_again(db):
    open_demo()
    entries = Entry.objects.count()
    open_demo()
    assert (Campaign.objects.count(), Entry.objects.count()) == (len(rulesets()), entries)
    assert all(scene_of(each.pk).fight.is_on for each in Campaign.objects.all())


def test_a_ruleset_with_no_opening_still_gets_its_demo(db, monkeypatch):
    with_opening(monkeypatch, [])
    open_demo()
    assert [scene_of(each.pk).fight.is_on for each in Campaign.objects.all()] == [False] * len(rulesets())


@pytest.mark.parametrize(
    ("step", "cause"), [({"do": "next"}, "No fight is on"), ({"do": "revive", "at": "Nobody"}, "Nobody")]
)
def test_an_opening_that_fails_names_its_step_and_leaves_no_half_demo(db, monkeypatch, step, cause):
    with_opening(monkeypatch, [step])
    with pytest.raises(RulesError, match=f"step 1: .*{cause}"):
        open_demo()
    assert not Campaign.objects.exists()


def test_the_console_leads_to_a_players_screen_the_tv_and_the_gms(db):
    first = add_demo()[0]
    said = welcome("http://table.test", {})
    for path in (first.join_path, first.tv_path, f"/setup/{setup_code()}/"):
        assert f"http://table.test{path}" in said


def test_the_first_page_lists_the_demos_only_until_there_is_a_gm_and_never_the_gms_link(client, db):
    demos, code = add_demo(), setup_code()
    page = client.get("/").text
    assert all(each.join_path in page and each.tv_path in page for each in demos)
    assert ("There is no GM yet" in page, code in page) == (True, False)
    assert client.post(f"/setup/{code}/", ACCOUNT).url == "/admin/"
    page = client.get("/").text
    assert ("/join/" in page, "/tv/" in page, "I am the GM" in page) == (False, False, True)


@pytest.mark.parametrize("setting", ["PUBLIC_URL", "TUNNEL_URL"])
def test_the_first_page_lists_no_demo_for_the_internet(client, db, settings, setting):
    add_demo()
    setattr(settings, setting, "https://table.test")
    page = client.get("/", secure=True).text
    assert ("There is no GM yet" in page, "/join/" in page, "/tv/" in page) == (True, False, False)


def test_the_new_gm_goes_straight_to_the_demo_that_they_were_playing_in(client, db):
    tried, link = add_demo()[-1], f"/setup/{setup_code()}/"
    client.post(tried.join_path, {"character": tried.characters.filter(role="pc")[0].key})
    assert f'name="demo" value="{tried.key}"' in client.get(link).text
    reply = client.post(link, ACCOUNT | {"demo": tried.key}, follow=True)
    assert (reply.redirect_chain, reply.status_code) == ([(tried.get_absolute_url(), 302)], 200)
    admin = client.get("/admin/").text
    assert all(each in admin for each in (tried.get_absolute_url(), tried.join_path, tried.tv_path))


def test_the_new_gm_is_sent_nowhere_but_to_a_demo_or_the_admin(client, db):
    assert client.post(f"/setup/{setup_code()}/", ACCOUNT | {"demo": "/elsewhere/"}).url == "/admin/"
