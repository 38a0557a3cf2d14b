"""The log itself: tokens, cursors, checkpoints, and what the admin cannot break."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from combat.archive.verify import differences
from combat.forms.base import new_token
from combat.log import reading, writer
from combat.models import Checkpoint, Entry

from ..building import edit, track
from .party import Party
from .people import Filled, gm

PAGES = ("", "cards/", "stream/?once", "sheet/", "log/", "recap/", "export.md", "export.csv")


@pytest.fixture
def t(owner, dice):
    return Party(owner)


def cards_in(stream):
    return re.findall(r'<article id="card-(\w+)"', stream)


def cursor_in(stream):
    return re.search(r"^id: (\w+)$", stream, re.MULTILINE)[1]


def test_a_retried_attack_rolls_once_even_after_its_target_has_left(t, dice):
    token = new_token()
    dice.next(d20=[15], d8=[3])
    assert t.anas.attack(t.goblin, token=token) == ""
    t.show(t.goblin, "leave")
    assert t.anas.attack(t.goblin, token=token) == "That roll had already been made."
    assert (dice.thrown, track(t.goblin)) == (2, 7)


def test_a_retried_correction_succeeds_once_though_it_has_changed_the_card(t):
    t.adjust("damage", 4, t.ana)
    undo, token = t.gm.offer("Undo"), new_token()
    t.gm.do(undo, token=token)
    t.gm.do(undo, token=token)
    assert t.gm.cards[-1].history == ("The GM undid this",)


def test_a_retry_is_not_asked_for_damage_that_has_since_been_typed(t):
    again = {"token": new_token(), "real": "on", "face:d20:d20:0": 15}
    t.anas.attack(t.goblin, **again)
    assert t.anas.throw(3) == ""
    t.anas.attack(t.goblin, **again)
    assert "face:" not in t.anas.reply.text


def test_a_refusal_does_not_spend_the_token(t):
    token = new_token()
    assert t.anas.post("dice/", dice="2d", token=token)
    t.anas.do("dice/", dice="2d6", token=token)
    assert len(t.anas.cards) == 1


def test_one_token_serves_different_buttons_and_different_people(t):
    token = new_token()
    for person in (t.anas, t.bos):
        person.do("dice/", dice="d6", token=token)
        person.do("check/?check=strength", token=token)
    assert len(t.gm.cards) == 4


def test_a_post_without_a_token_is_a_bad_request(t):
    assert t.anas.client.post(t.anas.viewer.base + "dice/", {"dice": "d6"}).status_code == 400


@pytest.mark.django_db(transaction=True)
def test_at_the_same_moment_a_double_tap_rolls_once_and_the_second_correction_is_refused(t):
    def together(post):
        def alone(person):
            try:
                return post(person)
            finally:
                connection.close()

        with ThreadPoolExecutor(2) as pool:
            return sorted(pool.map(alone, [gm(t.campaign), gm(t.campaign)]))

    token = new_token()
    together(lambda person: person.post("adjust/", how="damage", amount=3, targets=t.ana.key, token=token))
    assert track(t.ana) == 17
    undo = t.gm.offer("Undo")
    done, refused = together(lambda person: person.post(undo))
    assert (done, refused[:34], track(t.ana)) == ("", "Someone has just changed this card", 20)


def test_a_phone_that_was_away_gets_each_missed_card_once_in_order_and_as_it_now_stands(t):
    t.anas.do("dice/", dice="d4")
    cursor = cursor_in(t.bos.stream())
    for amount in (1, 2, 3):
        t.adjust("damage", amount, t.bo)
    assert t.gm.tap("Undo", -3) == ""
    missed = t.bos.stream(cursor)
    assert cards_in(missed) == [card.id for card in t.bos.cards[1:]]
    assert missed.count(">Undone<") == 1
    assert 'value="15" max="20"' in missed
    assert cards_in(t.bos.stream(cursor_in(missed))) == []


def test_a_long_absence_is_caught_up_in_batches(t, monkeypatch):
    monkeypatch.setattr(reading, "BATCH", 2)
    for private in ("", "on", "on", "on", ""):
        t.gm.do("note/", text="Drums.", private=private)
    cursor, received = "", []
    for _ in range(3):
        stream = t.tv.stream(cursor)
        cursor, received = cursor_in(stream), received + cards_in(stream)
    assert received == [card.id for card in t.tv.cards]
    assert len(received) == 2


def test_a_cursor_that_the_log_does_not_know_ends_the_stream(t):
    assert t.anas.stream("0123456789ab").startswith("event: goodbye")


def test_a_correction_rewrites_the_checkpoints_after_it_and_refolds_from_the_one_before(t, monkeypatch):
    monkeypatch.setattr(writer, "CHECKPOINT_EVERY", 3)
    for _ in range(8):
        t.adjust("damage", 1, t.ogre)
    # Were the first entries read again, this would fail.
    Entry.objects.filter(campaign=t.campaign, seq__lte=3).update(body="")
    card = reading.head(t.campaign.pk, 5).body
    t.gm.do(f"undo/?card={card.card}&version={card.version}")
    points = Checkpoint.objects.filter(campaign=t.campaign).order_by("seq")
    assert [(each.seq, each.state[t.ogre.key]["hp"]) for each in points] == [(3, 47), (6, 45), (9, 43)]
    assert track(t.ogre) == 43


def test_12_damage_on_5_hp_undone_gives_5(t):
    t.set_tracks(t.ana, hp=5)
    t.adjust("damage", 12, t.ana)
    assert track(t.ana) == 0
    assert t.gm.tap("Undo") == ""
    assert track(t.ana) == 5


def test_unused_temporary_hp_never_becomes_healing(t):
    t.adjust("damage", 10, t.ana)
    t.adjust("temporary", 8, t.ana)
    t.adjust("damage", 3, t.ana)
    assert (track(t.ana), track(t.ana, "temp_hp")) == (10, 5)
    assert t.gm.tap("Undo") == ""
    assert (track(t.ana), track(t.ana, "temp_hp")) == (10, 8)
    assert t.gm.tap("Redo") == t.gm.tap("Undo", -2) == ""
    assert (track(t.ana), track(t.ana, "temp_hp")) == (7, 0)


def test_an_admin_page_saved_late_cannot_overwrite_a_fight(t):
    address = f"/admin/characters/character/{t.goblin.pk}/change/"
    page = t.gm.get(address).text
    form = Filled(page[page.index('id="character_form"') :])
    t.adjust("damage", 5, t.goblin)
    t.show(t.goblin, "hide")
    assert t.gm.client.post(address, form.values | {"name": "Hobgoblin"}).status_code == 302
    assert (t.gm.roster["Hobgoblin"].hp.value, t.gm.roster["Hobgoblin"].marks) == (7, ("hidden",))


def test_a_character_set_to_full_health_follows_a_raised_maximum(t):
    t.adjust("damage", 5, t.ana)
    t.set_tracks(t.ana, hp=20)
    edit(t.ana, sheet={"max_hp": 28})
    assert track(t.ana) == 28


def test_a_correction_uses_the_sheets_and_the_weapon_of_the_time(t, dice):
    dice.next(d20=[10], d8=[3])
    t.anas.attack(t.goblin)
    edit(t.goblin, sheet={"max_hp": 12, "defense": 30, "immune": ["slashing"]})
    t.ana.weapons.all().delete()
    assert t.gm.fix(extra_damage="2") == ""
    assert (track(t.goblin), differences(t.campaign.pk)) == (5, [])


@pytest.mark.parametrize("ruleset", ["psr", "daggerheart"])
@pytest.mark.parametrize("fate", ["deleted", "put in reserve", "made to change sides"])
def test_characters_changed_in_mid_fight_break_no_page_correction_or_verify(owner, dice, ruleset, fate):
    t = Party(owner, ruleset)
    t.fight(t.bo, t.goblin, t.ana, t.ogre)
    assert t.bos.attack(t.goblin) == t.gm.attack(t.bo, actor=t.goblin) == ""
    t.bless(t.bo, attack="1d4", lasts="turn")
    for each in (t.bo, t.goblin):
        if fate == "deleted":
            each.delete()
        elif fate == "put in reserve":
            edit(each, starts="reserve")
        else:
            edit(each, role={"pc": "npc", "npc": "pc"}[each.role])
    assert t.gm.fix(-3, bonus="1") == t.gm.fix(-2, **{"verdict-0": "hit"}) == t.gm.tap("Undo") == ""
    t.gm.do("next-turn/")
    assert {person.get(page).status_code for person in (t.gm, t.anas) for page in PAGES} == {200}
    assert t.bos.get().status_code == (200 if fate == "put in reserve" else 302)
    assert differences(t.campaign.pk) == []


def test_forty_creatures_take_no_more_queries_than_four(t, dice):
    def queries():
        counts = []
        dice.next(d20=[2])
        for act in (t.gm.get, t.anas.get, t.tv.get, t.gm.stream, lambda: t.anas.attack(t.ogre)):
            # Each time, the sheets must be read afresh.
            t.campaign.save()
            with CaptureQueriesContext(connection) as caught:
                act()
            counts.append(len(caught))
        return counts

    t.anas.do("dice/", dice="d6")
    t.gm.do("dice/", dice="d6")
    few = queries()
    for count in (30, 6):
        t.gm.do("add-foes/", foe=t.goblin.key, count=count)
    assert len(t.gm.roster) == 40
    assert queries() == few
