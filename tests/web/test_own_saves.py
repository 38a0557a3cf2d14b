"""Players roll their own saves, and nobody waits."""

import pytest

from combat.archive.verify import differences

from ..building import edit, make_character, track
from .party import CLUB, FIREBALL, SWORD, Party

CLERIC = {"class": "cleric", "slots": [2], "abilities": ["Bless", "Shield of Faith"]}
TONGUE = CLUB | {"then_save": "constitution_save", "then_dc": 12, "conditions": ["paralyzed"], "rounds": 10}
OGRE = {"weapons": {"Club": CLUB, "Fireball": FIREBALL, "Tongue": TONGUE, "Both": {"sequence": ["Tongue 1", "Club 1"]}}}


@pytest.fixture
def t(owner, dice):
    party = Party(owner, "5e", ana=CLERIC, ogre=OGRE, players_save=True)
    assert party.anas.viewer != party.bos.viewer
    yield party
    assert differences(party.campaign.pk) == []


def fireball(t):
    assert t.gm.attack([t.ana, t.bo, t.goblin], "Fireball", t.ogre) == ""


def words(person, card=-1):
    return [row.word for row in person.cards[card].rows]


def test_the_card_fills_in_as_players_answer_in_any_order(t, dice):
    dice.next(d20=[2], d6=[4, 4])
    fireball(t)
    assert words(t.tv) == ["Waiting", "Waiting", "Failed"]
    anas, bos = (person.status.me.prompts[0].url for person in (t.anas, t.bos))
    dice.next(d20=[19, 3])
    t.bos.do(bos)
    t.anas.do(anas)
    assert (words(t.tv), track(t.ana, "hp"), track(t.bo, "hp")) == (["Failed", "Saved", "Failed"], 12, 16)
    assert t.anas.post(anas) == "That save has already been rolled."
    assert t.anas.status.me.prompts == ()


def test_nobody_rolls_anothers_save(t):
    fireball(t)
    assert t.anas.offers() == ["Dexterity save"]
    assert t.anas.post(t.bos.offer("Dexterity save")) == "That save has already been rolled."


def test_real_dice_are_asked_for_by_a_plain_name_and_the_card_says_so(t, dice):
    fireball(t)
    t.anas.do(t.anas.offer("Dexterity save"), real="on")
    assert t.anas.asked == ["d20"]
    assert t.anas.throw(18) == ""
    assert (t.tv.cards[-1].rows[0].total, t.tv.cards[-1].history) == (18, ("Ana saved with real dice",))


def test_roll_the_rest_goes_on_to_the_saves_that_those_set_off(t):
    t.anas.attack(t.bo, "Bless")
    fireball(t)
    assert t.gm.tap("Roll the rest") == ""
    assert "Waiting" not in words(t.gm)
    assert "Concentration" in [row.name for row in t.gm.cards[-1].rows]


@pytest.mark.parametrize("ending", ["end-fight/", "new-session/", "next-turn/"])
def test_no_save_stays_open_for_ever(t, ending):
    t.fight(t.ana, t.ogre, t.bo, t.goblin)
    assert t.gm.attack(t.ana, "Fireball", t.ogre) == ""
    t.gm.do(ending)
    assert track(t.ana, "hp") < 20
    assert t.anas.sight.scene.owed(t.ana.key) == {}


def test_an_undone_card_asks_for_no_save(t):
    fireball(t)
    t.gm.tap("Undo")
    assert (t.anas.status.me.prompts, t.anas.offers()) == ((), [])


def test_later_attacks_roll_at_once_and_are_judged_again_when_the_save_arrives(t, dice):
    dice.next(d20=[15, 15], d6=[1, 1])
    assert t.gm.attack(t.bo, "Both", t.ogre) == ""
    assert words(t.gm) == ["Hit", "Waiting", "Hit"]
    dice.next(d20=[2, 3], d6=[1])
    t.bos.tap("Constitution save")
    assert words(t.gm) == ["Hit", "Failed", "Critical"]


def test_two_cards_that_waited_drop_their_target_between_them(t, dice):
    for _ in range(2):
        dice.next(d20=[2], d6=[6, 6])
        assert t.gm.attack([t.goblin, t.bo], "Fireball", t.ogre) == ""
    for card in (-2, -1):
        dice.next(d20=[1])
        t.bos.tap("Dexterity save", card)
    assert (track(t.bo, "hp"), "Bo is down." in t.tv.cards[-1].rows[1].notes) == (0, True)


def test_with_the_setting_off_or_no_phone_the_app_rolls(t):
    absent = t.hero("Cy")
    assert t.gm.attack(absent, "Fireball", t.ogre) == ""
    edit(t.campaign, players_save=False)
    fireball(t)
    assert "Waiting" not in words(t.gm) + words(t.gm, -2)


def test_a_player_ends_their_own_turn_once(t):
    t.fight(t.ana, t.bo, t.ogre, t.goblin)
    assert t.bos.post("end-turn/") == "It is not your turn."
    t.anas.do("end-turn/")
    assert t.anas.post("end-turn/") == "It is not your turn."
    assert t.bos.status.my_turn


def test_a_disguised_foes_abilities_are_named_nowhere_for_players(t, dice):
    own = {
        "Zzyzx Gaze": TONGUE | {"to_attacks": "-1d4", "uses": 3, "concentration": True, "ends_early": ["saved"]},
        "Quokka Breath": CLUB | {"per": "recharge"},
        "Wyrd Flurry": {"sequence": ["Zzyzx Gaze 1", "Quokka Breath 1"]},
        "Wyrd Fury": {"when": "always", "to_attacks": "1d4", "grants": ["disadvantage_against"]},
        "Wyrd Kiss": {"when": "on_my_hit", "damage": "1[poison]"},
        "Hexbolt Ward": {"when": "when_hit", "whom": "self", "to_defense": 9, "ends": "my_turn_start"},
    }
    edit(t.campaign, show_hp="number", players_save=False)
    foe = make_character(t.campaign, "Vorlag", "npc", own, alias="Hooded one", max_hp=90)
    t.fight(foe, t.ana, t.bo, t.ogre, t.goblin)
    dice.next(d20=[15, 1])
    assert t.gm.attack(t.ana, "Wyrd Flurry", foe) == ""
    dice.next(d20=[10, 10])
    t.bos.attack(foe)
    assert t.gm.tap("Hexbolt Ward") == ""
    pages = [t.anas.get(page).text for page in ("", "sheet/", f"sheet/?character={foe.key}")]
    for _ in range(5):
        t.gm.do("next-turn/")
    pages += [t.anas.get(page).text for page in ("", "log/", "export.md", "export.csv")] + [t.tv.get().text]
    assert [word for word in ("zzyzx", "quokka", "wyrd", "hexbolt") if word in " ".join(pages).lower()] == []


def test_sneak_attack_can_be_added_turns_later_but_once_for_each_turn(owner, dice):
    rogue = {"abilities": ["Sneak Attack"], "weapons": {"Sword": SWORD | {"traits": ["finesse"]}}}
    t = Party(owner, "5e", ana=rogue)
    t.fight(t.ana, t.bo, t.ogre, t.goblin)
    for _ in range(2):
        dice.next(d20=[15])
        t.anas.attack(t.ogre)
    t.gm.do("next-turn/")
    assert t.anas.tap("Sneak Attack") == ""
    assert not any(offer.label == "Sneak Attack" for card in t.anas.cards for offer in card.offers)


@pytest.mark.parametrize("place", [1, 4])
def test_ending_a_turn_does_not_give_away_the_hidden_foe_that_is_next(t, place):
    order = [t.ana, t.ogre, t.goblin, t.bo]
    order.insert(place, t.foe("Lurker", starts="hidden"))
    t.fight(*order)
    for _ in range(place - 1):
        t.gm.do("next-turn/")
    (t.anas if place == 1 else t.bos).do("end-turn/")
    shown = t.tv.status.turn, [card.text for card in t.tv.cards]
    assert (t.gm.status.turn, shown[0]) == ("Lurker · round 1", "Ogre · round 1" if place == 1 else "Ana · round 2")
    t.gm.do("next-turn/")
    assert (t.tv.status.turn, [card.text for card in t.tv.cards]) == shown


def test_a_late_save_leaves_no_spell_whose_caster_has_since_fallen(t, dice):
    mage = t.foe("Mage", abilities=["Hold Person"])
    assert t.gm.attack(t.bo, "Hold Person", mage) == ""
    t.adjust("damage", "12", mage)
    dice.next(d20=[1])
    assert t.bos.tap("Wisdom save", 0) == ""
    scene = t.gm.sight.scene
    assert (scene.creature(t.bo.key).conditions, scene.creature(mage.key).concentrating) == ((), "")


def test_a_player_rolls_the_save_that_they_owe_before_they_act(t):
    fireball(t)
    assert t.anas.attack(t.ogre) == "Roll your Dexterity save first: it may change what you can do."


def test_nobody_is_asked_for_a_save_that_cannot_succeed(t):
    t.afflict(t.bo, "stunned")
    fireball(t)
    assert words(t.gm)[:2] == ["Waiting", "Failed"]


def test_later_damage_catches_up_with_a_late_save_and_says_who_fell(t, dice):
    dice.next(d20=[2], d6=[6, 6])
    fireball(t)
    t.adjust("damage", "10", t.bo)
    dice.next(d20=[1])
    assert t.bos.tap("Dexterity save", 0) == ""
    assert (t.gm.cards[1].rows[0].notes, t.gm.cards[1].flagged) == (("Bo is down.",), False)


def test_one_who_falls_no_longer_owes_a_save_for_concentration(t):
    t.anas.attack(t.bo, "Bless")
    t.adjust("damage", "1", t.ana)
    assert list(t.gm.sight.scene.owed(t.ana.key).values()) == ["Constitution save"]
    t.adjust("damage", "19", t.ana)
    assert t.gm.sight.scene.owed(t.ana.key) == {}
