"""Copies of a foe share a row, and what is hidden is marked for the GM alone."""

import re

import pytest

from .party import FIREBALL, Party


@pytest.fixture
def t(party):
    return party()


def buttons(page, label):
    return [url.replace("&amp;", "&") for url in re.findall(rf'formaction="([^"]*)">{label}<', page.text)]


def test_hidden_copies_are_revealed_in_one_tap_and_move_up_together(t):
    t.gm.do("add-foes/", foe=t.goblin.key, count=3, hidden="on")
    assert buttons(t.anas.get(), "Reveal all") == []
    (reveal,) = buttons(t.gm.get(), "Reveal all")
    t.gm.do(reveal)
    copies = [row.key for name, row in t.anas.roster.items() if name.startswith("Goblin ")]
    assert (len(copies), "3 of 3" in t.anas.get().text) == (3, True)
    t.gm.do("start-fight/")
    order = {name: "" for name in t.gm.dialog("initiative/").values if name not in ("token", "csrfmiddlewaretoken")}
    assert t.gm.submit("initiative/", **order | {t.ana.key: 9, copies[0]: 9}) == ""
    assert len(buttons(t.gm.get(), "Move up")) == 1


def test_the_gm_is_not_aimed_at_a_hidden_foe_for_a_player_character(t):
    t.show(t.goblin, "hide")
    form = t.gm.dialog(f"attack/?actor={t.ana.key}")
    assert (form.values["target"], "Goblin (hidden)" in form.labels) == ([t.ogre.key], True)


def test_roll_counts_those_who_are_ticked_and_says_why_the_fallen_cannot(owner):
    t = Party(owner, "5e", ana={"weapons": {"Fireball": FIREBALL}})
    fireball = t.ana.weapons.get().key
    assert "2 targets" in t.anas.get("attack/", weapon=fireball, target=[t.goblin.key, t.ogre.key]).text
    t.adjust("damage", "20", t.bo)
    assert re.search('id="odds"[^>]*>(dying|unconscious)<', t.bos.get().text)


def test_healing_by_amount_reads_as_healing(t):
    t.adjust("heal", "4", t.ana)
    (row,) = t.tv.cards[-1].rows
    assert (row.helps, row.damage, row.damage_type, row.fortune) == (True, 4, "healing", "good")


def test_end_turn_works_after_the_gm_has_moved_on_to_a_hidden_foe_but_not_once_it_is_revealed(t):
    t.show(t.goblin, "hide")
    t.fight(t.ana, t.goblin, t.bo, t.ogre)
    t.gm.do("next-turn/")
    t.show(t.goblin, "reveal")
    assert (t.anas.status.may_end_turn, t.anas.status.turn) == (False, "Goblin · round 1")
    t.show(t.goblin, "hide")
    t.anas.do("end-turn/")
    assert (t.anas.status.turn, t.gm.status.turn) == ("Bo · round 1", "Goblin · round 1")


def test_a_shared_turn_does_not_call_a_named_foe_by_anothers_alias(t):
    t.gm.do("add-foes/", foe=t.ogre.key, count=3)
    copies = list(t.campaign.characters.filter(group="Ogre"))
    for each in copies[:2]:
        t.show(each, "veil")
    t.gm.do("start-fight/")
    assert t.gm.submit("initiative/", **{copies[0].key: 90}) == ""
    t.gm.do("next-turn/")
    assert (t.gm.status.turn, t.tv.status.turn) == ("Ogre ×3 · round 1", "Unknown foe ×2 and Ogre 4 · round 1")
