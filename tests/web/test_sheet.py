"""What is done from a character's sheet: amounts, runs of taps, and abilities."""

from datetime import timedelta

import pytest
from django.utils import timezone

from combat.rules.registry import rulesets
from tests.building import track

from .party import SWORD

CASTER = {"class": "cleric", "level": 5, "slots": [1, 2], "abilities": ["Bless", "Rage", "Second Wind"]}
WARD = {"whom": "self", "does": "nothing", "resolution": "automatic", "to_defense": 1, "level": 1}
HOPE = "step/?track=hope&by=1"


def lines(person):
    return [" ".join(card.notes) for card in person.cards if card.kind == "event"]


def key_of(t, name):
    return next(each.key for each in t.gm.sight.scene.weapons(t.ana.key) if each.name == name)


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_a_player_takes_damage_and_healing_as_the_gm_would_give_them(party, ruleset):
    t = party(ruleset)
    for how, amount in (("damage", "9"), ("damage", "4"), ("heal", "1")):
        t.anas.do("hp/", how=how, amount=amount)
        t.adjust(how, amount, t.bo)
        assert track(t.ana) == track(t.bo) < 20
    assert 'data-shows="' + t.ana.key in t.anas.reply.text
    assert [card.tags for card in t.tv.cards[-2:]] == [("Entered by Ana",), ()]


def test_own_damage_meets_temporary_hp_resistance_and_concentration(party, dice):
    t = party("5e", ana=CASTER | {"resistant": ["fire"]}, players_save=True)
    assert t.anas.attack(t.ana, "Bless") == ""
    t.anas.do("hp/", how="temporary", amount="3", type="fire")
    t.anas.do("hp/", how="damage", amount="10", type="fire")
    assert (track(t.ana, "temp_hp"), track(t.ana)) == (0, 18)
    assert "roll-save/" in t.anas.reply.text
    t.anas.do("hp/", how="damage", amount="18")
    assert (t.tv.roster["Ana"].down, t.tv.roster["Ana"].concentrating) == (True, "")


def test_own_damage_is_open_and_reaches_nobody_else(party):
    t = party("5e")
    assert "no longer at the table" in t.anas.post(f"hp/?character={t.ogre.key}", how="damage", amount="5")
    assert "in secret" in t.anas.post("hp/", how="heal", amount="/gmroll 5")
    assert "how much" in t.anas.post("hp/", how="damage", amount="")
    assert "positive" in t.anas.post("hp/", how="damage", amount="-5")
    assert "type once" in t.anas.post("hp/", how="damage", amount="5 cold", type="fire")
    t.anas.do("hp/", how="damage", amount="5")
    assert t.anas.offers() == ["Undo"]
    assert "Undo it" in t.anas.post(t.anas.offer("Undo").replace("undo/", "fix/"), targets=t.ogre.key, notation="5")
    assert (t.anas.tap("Undo"), track(t.ana), track(t.ogre)) == ("", 20, 50)


def test_a_pool_takes_an_amount(party):
    t, pool = party("5e", ana={"supplies": ["Arrows 20"], "counters": ["Ki 15"]}), "step/?track=counter:Ki&by="
    t.anas.do(f"{pool}-1", amount="12")
    assert t.anas.post(f"{pool}-1", amount="4") == "Ana has only 3 Ki left."
    assert t.anas.post(f"{pool}1", amount="13") == "Ki has room for only 12 more."
    assert all(t.anas.post(f"{pool}1", amount=bad) for bad in ("0", "-2", "two", "9" * 5_000))
    t.anas.do(f"{pool}1", amount="")
    assert lines(t.tv) == ["Ana: Ki 15 → 4."]


@pytest.mark.parametrize("ruleset", ["5e", "bg3"])
def test_death_saves_show_only_at_0_hp_and_a_players_sheet_has_no_buttons_for_them(party, ruleset):
    t = party(ruleset)
    assert "Death saves" not in t.anas.get("sheet/").text
    t.adjust("damage", 20, t.ana)
    t.adjust("damage", 1, t.ana)
    sheet = t.anas.get("sheet/").text
    assert ("Death saves failed" in sheet, "track=death" in sheet) == (True, False)
    assert ("more-hp" in sheet, "more-hp" in t.gm.get("sheet/", character=t.ana.key).text) == (False, True)
    # Release 0.1.0 took these posts, and everyone sees what they did.
    t.anas.do("step/?track=death_failures&by=-1")
    assert (track(t.ana, "death_failures"), "Death saves failed" in lines(t.tv)[-1]) == (0, True)
    t.anas.do("step/?track=hp&by=1")
    assert track(t.ana) == 1


def test_taps_on_one_counter_make_one_line_that_one_undo_takes_back(party):
    t = party("daggerheart")
    for token in "abbca":
        t.anas.do(HOPE, token=token * 24)
    assert (lines(t.tv), track(t.ana, "hope")) == (["Ana: Hope 2 → 5."], 5)
    assert (t.anas.tap("Undo"), track(t.ana, "hope")) == ("", 2)
    assert (t.anas.tap("Redo"), track(t.ana, "hope")) == ("", 5)
    t.anas.do(HOPE)
    assert lines(t.tv) == ["Ana: Hope 2 → 5.", "Ana: Hope 5 → 6."]


@pytest.mark.parametrize("between", ["card", "track", "hand", "pause"])
def test_a_run_of_taps_ends(party, monkeypatch, between):
    t = party("daggerheart")
    t.anas.do(HOPE)
    if between == "card":
        t.bos.do("note/", text="Wait.")
    if between == "track":
        t.anas.do("step/?track=stress&by=1")
    if between == "pause":
        later = timezone.now() + timedelta(seconds=30)
        monkeypatch.setattr(timezone, "now", lambda: later)
    (t.gm if between == "hand" else t.anas).do(f"{HOPE}&character={t.ana.key}")
    assert [line for line in lines(t.tv) if "Hope" in line] == ["Ana: Hope 2 → 3.", "Ana: Hope 3 → 4."]


def test_a_secret_roll_between_taps_does_not_show_as_a_second_line(party):
    t = party("daggerheart")
    for person, tap in ((t.anas, HOPE), (t.gm, "step/?character=table&track=fear&by=1")):
        person.do(tap)
        t.gm.do("dice/", dice="d20", secrecy="gm")
        person.do(tap)
    assert len(lines(t.tv)) == 2


def test_taps_are_not_joined_across_a_secret_change_to_their_track_or_a_fall(party):
    t = party("5e", ana={"max_hp": 6})
    t.anas.do("step/?track=hp&by=-1")
    t.adjust("damage", 2, t.ana, secrecy="gm")
    for _ in range(3):
        t.anas.do("step/?track=hp&by=-1")
    assert lines(t.tv) == ["Ana: HP 6 → 5.", "Ana: HP 3 → 1.", "Ana: HP 1 → 0."]


def test_an_ability_with_nothing_to_choose_is_used_with_one_tap(party):
    t = party("5e", ana=CASTER | {"weapons": {"Sword": SWORD, "Ward": WARD}})
    sheet, ward = t.anas.get("sheet/").text, key_of(t, "Ward")
    assert f"use/?character={t.ana.key}&amp;weapon={key_of(t, 'Rage')}" in sheet
    assert f'?weapon={key_of(t, "Bless")}" data-choose' in sheet
    t.anas.do(f"use/?weapon={key_of(t, 'Rage')}")
    assert t.tv.roster["Ana"].conditions == ("Rage",)
    for _ in range(3):
        t.anas.do(f"use/?weapon={ward}")
    assert (track(t.ana, "slot:1"), track(t.ana, "slot:2")) == (0, 0)
    assert "no 1st slot left" in t.anas.post(f"use/?weapon={ward}")
    assert f"weapon={ward}" not in t.anas.get("sheet/").text
    assert "needs a target" in t.anas.post(f"use/?weapon={key_of(t, 'Sword')}")
    assert "no longer at the table" in t.bos.post(f"use/?character={t.ana.key}&weapon={ward}")


def test_an_ability_used_from_the_sheet_asks_for_real_dice_if_they_are_on(party):
    t = party("5e", ana=CASTER)
    t.adjust("damage", 15, t.ana)
    t.anas.client.cookies["real"] = "on"
    t.anas.do(f"use/?weapon={key_of(t, 'Second Wind')}")
    assert (t.anas.throw(4), track(t.ana)) == ("", 5 + 4 + 5)
