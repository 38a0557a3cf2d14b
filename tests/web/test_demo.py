"""What a newcomer finds after `tohit serve --demo`."""

from dataclasses import replace

import pytest

from characters.models import Campaign
from combat.archive.verify import verify
from combat.log.scene import scene_of
from combat.models import Entry
from combat.rules.dice import throwing
from combat.rules.errors import RulesError
from combat.rules.registry import rulesets
from combat.rules.samples import samples
from combat.scripted import demo as opening
from combat.scripted.demo import open_demo, play_opening

from .people import gm, player, screen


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


def test_every_roll_of_the_opening_can_be_fixed_and_undone(opened):
    master = gm(opened)
    rolls = [place for place, card in enumerate(master.cards) if card.kind == "attack"]
    assert len(rolls) >= 6
    for place in reversed(rolls):
        assert any(offer.label.startswith("Fix") for offer in master.cards[place].offers)
        assert master.tap("Undo", place) == ""
    assert all(row.hp.value == row.hp.most for row in master.roster.values())
    assert verify(opened.pk).faults == []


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
