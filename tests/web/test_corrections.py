"""Any roll of the session can be changed, and keeps its dice."""

import pytest

from combat import play
from combat.play.attacks import Attack
from combat.rules.errors import Refused

from ..building import conditions, edit, make_campaign, make_character, statuses, track
from . import people
from .party import FIREBALL, SWORD, Party

WIZARD = {"feats": ["shield_spell"]}
DARTS = {"kind": "ranged_spell", "attack_bonus": "5", "damage": "1d4[force]", "scaling": "slot_darts"}


@pytest.fixture
def t(party):
    return party()


def row(person, card=-1):
    return person.cards[card].rows[0]


def faces(person, card=-1):
    return [face.value for line in row(person, card).natural for face in line.faces]


def test_undo_and_redo_work_in_any_order_and_the_card_keeps_its_history(t, dice):
    dice.next(d20=[15, 15], d8=[3, 6])
    t.anas.attack(t.ogre)
    t.bos.attack(t.ogre)
    assert (t.gm.tap("Undo", 0), track(t.ogre)) == ("", 42)
    assert (t.bos.tap("Undo"), track(t.ogre)) == ("", 50)
    assert (t.gm.tap("Redo", 0), track(t.ogre)) == ("", 45)
    assert [card.history for card in t.tv.cards] == [("The GM undid this", "The GM redid this"), ("Bo undid this",)]


def test_a_retarget_keeps_the_dice_stands_the_first_target_up_and_leaves_later_rolls_alone(party, dice):
    t = party(goblin={"max_hp": 5})
    dice.next(d20=[15, 12], d8=[8, 1])
    t.anas.attack(t.goblin)
    t.bos.attack(t.ogre)
    later = t.gm.cards[-1]
    assert t.gm.fix(0, targets=t.ogre.key) == ""
    assert (track(t.goblin), track(t.ogre), dice.thrown) == (5, 37, 4)
    assert t.gm.cards[-1] == later
    assert t.bos.cards[0].history == ("The GM retargeted this from Goblin",)


def test_a_forgotten_advantage_adds_one_die_and_toggling_it_fishes_for_nothing(t, dice):
    dice.next(d20=[4, 16, 20], d8=[5, 8])
    t.anas.attack(t.goblin)
    for _ in range(2):
        assert t.anas.fix(advantage=1) == ""
        assert (faces(t.anas), track(t.goblin)) == ([4, 16], 5)
        assert t.anas.fix(advantage=0) == ""
        assert (faces(t.anas), track(t.goblin)) == ([4], 12)
    assert dice.thrown == 3
    assert t.gm.cards[-1].history[:2] == ("Ana added Advantage: 1", "Ana took off Advantage")


def test_damage_added_after_the_hit_goes_on_the_same_card_and_keeps_its_faces(t, dice):
    dice.next(d20=[15], d8=[3], d6=[1, 2, 6, 6])
    t.anas.attack(t.ogre)
    for extra, left in (("2d6", 42), ("", 45), ("1d6[fire]+1d6", 42), ("3d6", 36)):
        assert (t.anas.fix(extra_damage=extra), track(t.ogre)) == ("", left)
    assert (len(t.gm.cards), dice.thrown) == (1, 5)


def test_a_modifier_turns_a_miss_into_a_hit(t, dice):
    dice.next(d20=[6], d4=[2], d8=[1])
    t.anas.attack(t.goblin)
    assert t.gm.fix(bonus="1d4") == ""
    assert (row(t.gm).total, row(t.gm).word, track(t.goblin)) == (13, "Hit", 9)


def test_editing_the_notation_of_a_roll_keeps_the_dice_already_thrown(t, dice):
    dice.next(d6=[1, 2, 6, 6])
    t.anas.do("dice/", dice="2d6")
    for notation, total in (("1d6+1d6", 3), ("(2d6)+1 Stealth", 4), ("1d6", 1), ("3d6", 9), ("2d6", 3)):
        assert (t.anas.fix(notation=notation), row(t.anas).total) == ("", total)
    assert dice.thrown == 3


def test_adding_a_dart_keeps_the_dice_of_the_first(party, dice):
    t = party(ana={"weapons": {"Darts": DARTS}})
    dice.next(d20=[2, 3, 20])
    t.anas.attack(t.ogre)
    assert t.anas.fix(upcast=1) == ""
    assert [each.total for each in t.anas.cards[-1].rows] == [7, 8]


def test_a_target_taken_off_a_spell_and_put_back_has_the_same_save(party, dice):
    t = party(ana={"weapons": {"Fireball": FIREBALL}})
    dice.next(d20=[18, 2, 1], d6=[4, 4])
    t.anas.attack([t.goblin, t.ogre])
    assert (t.anas.fix(targets=[t.ogre.key]), track(t.goblin)) == ("", 12)
    assert t.anas.fix(targets=[t.ogre.key, t.goblin.key]) == ""
    assert (track(t.goblin), track(t.ogre), dice.thrown) == (8, 42, 4)


def test_the_gm_overrules_the_verdict_or_the_damage_and_can_let_the_dice_decide_again(t, dice):
    dice.next(d20=[2], d8=[3, 4])
    t.anas.attack(t.ogre)
    assert (t.gm.fix(**{"verdict-0": "critical"}), track(t.ogre)) == ("", 41)
    assert (t.gm.fix(**{"damage-0": 0}), track(t.ogre)) == ("", 50)
    assert (t.gm.fix(**{"damage-0": 30}), track(t.ogre)) == ("", 20)
    assert (t.gm.fix(**{"verdict-0": "", "damage-0": ""}), track(t.ogre), row(t.gm).word) == ("", 50, "Miss")
    assert t.anas.cards[-1].history[-2:] == ("The GM let the dice decide", "The GM restored the damage")


def test_a_ruling_stays_with_its_own_target(party, dice):
    t = party(ana={"weapons": {"Fireball": FIREBALL}})
    dice.next(d20=[2, 2, 2], d6=[4, 4])
    t.anas.attack([t.goblin, t.ogre])
    assert t.gm.fix(**{"damage-0": 1, "verdict-1": "success"}) == ""
    assert t.gm.fix(targets=[t.ogre.key, t.bo.key]) == ""
    assert (track(t.goblin), track(t.ogre), track(t.bo)) == (12, 46, 12)


def test_a_retarget_and_a_new_ruling_can_be_made_in_one_step(t, dice):
    dice.next(d20=[2], d8=[3])
    t.anas.attack(t.goblin)
    assert t.gm.fix(targets=t.ogre.key, **{"verdict-0": "hit"}) == ""
    assert (track(t.goblin), track(t.ogre)) == (12, 45)


def test_healing_and_checks_can_be_corrected_too(t, dice):
    t.adjust("damage", 10, t.ana, t.bo)
    dice.next(d4=[3], d20=[11])
    t.adjust("heal", "1d4", t.ana)
    assert (t.gm.fix(targets=[t.bo.key], notation="1d4+2"), track(t.ana), track(t.bo)) == ("", 10, 15)
    t.anas.do("check/?check=wisdom")
    assert (t.gm.fix(difficulty=12), row(t.anas).word) == ("", "Failure")


def test_a_form_sent_back_untouched_changes_nothing_whatever_has_happened_since(party, dice):
    t = party("psr", ana={"weapons": {"Bow": SWORD | {"kind": "ranged", "range": 80}}})
    t.afflict(t.ogre, "prone")
    assert t.anas.attack(t.ogre, distance=20, bonus="1d4", cover="half") == ""
    t.gm.do(f"end-status/?character={t.ogre.key}&status=status:prone")
    assert t.anas.fix(1) == t.gm.fix(1) == "Nothing has been changed."


def test_a_roll_can_be_corrected_when_everyone_else_has_left(t, dice):
    dice.next(d20=[15], d8=[3])
    t.anas.attack(t.goblin)
    for each in (t.bo, t.goblin, t.ogre):
        each.delete()
    assert (t.gm.fix(extra_damage="1"), row(t.gm).damage) == ("", 6)


def test_a_chase_critical_falls_to_a_plain_hit(party, dice):
    t = party("chase")
    dice.next(d20=[16], d8=[3, 5])
    t.anas.attack(t.ogre)
    assert (row(t.gm).word, track(t.ogre)) == ("Critical ×2", 38)
    assert (t.gm.fix(bonus="-1"), row(t.gm).word, track(t.ogre)) == ("", "Hit", 45)


def test_actions_follow_a_correction(party):
    t = party("chase")
    t.fight(t.ana, t.ogre)
    t.anas.attack(t.ogre, actions=3)
    assert track(t.ana, "actions") == 0
    assert (t.anas.fix(actions=1), track(t.ana, "actions")) == ("", 2)
    assert (t.anas.tap("Undo"), track(t.ana, "actions")) == ("", 3)


def test_hope_and_fear_follow_a_correction(party, dice):
    t = party("daggerheart")
    dice.next(d12=[3, 9])
    t.anas.attack(t.ogre, helpers=[t.bo.key])
    assert (track(t.bo, "hope"), t.gm.sight.scene.table["fear"]) == (1, 3)
    t.adjust("damage", 99, t.goblin)
    assert (t.gm.fix(0, helpers=[]), track(t.bo, "hope")) == ("", 2)
    assert (t.gm.tap("Undo", 0), t.gm.sight.scene.table["fear"]) == ("", 2)


def test_conditions_follow_a_correction(t, dice):
    dice.next(d20=[15])
    t.gm.attack(t.ana, actor=t.ogre, extra_damage="20")
    assert conditions(t.ana) == ["Downed"]
    assert (t.gm.fix(extra_damage=""), conditions(t.ana)) == ("", [])


def test_a_later_roll_that_a_correction_touches_is_flagged_and_stands_until_it_is_judged_again(t, dice):
    t.bless(t.ana, attack="3")
    dice.next(d20=[6, 15], d8=[2, 2])
    t.anas.attack(t.goblin)
    t.bos.attack(t.ogre)
    assert t.gm.tap("Undo", 0) == ""
    assert [card.flagged for card in t.gm.cards] == [False, True, False]
    assert (row(t.gm, 1).word, track(t.goblin), t.anas.cards[1].flagged) == ("Hit", 8, False)
    assert t.gm.tap("Judge again", 1) == ""
    assert (row(t.gm, 1).word, track(t.goblin), t.gm.cards[1].flagged, dice.thrown) == ("Miss", 12, False, 4)


def test_a_flagged_roll_that_could_not_have_happened_says_why_and_stands(t):
    t.adjust("damage", 20, t.ana)
    t.anas.do("check/?check=death_save")
    assert t.gm.tap("Undo", 0) == ""
    assert t.gm.tap("Judge again").endswith("Death save is not open to Ana just now. Undo it, or let it stand.")
    assert t.gm.cards[-1].flagged


def test_a_flag_goes_when_its_cause_does_and_never_makes_a_correction_stale(t):
    t.bless(t.ana, attack="3")
    t.anas.attack(t.goblin)
    undo = t.anas.offer("Undo")
    assert t.gm.tap("Undo", 0) == t.gm.tap("Redo", 0) == ""
    assert not t.gm.cards[1].flagged
    assert t.anas.post(undo) == ""


def test_of_two_corrections_made_at_once_the_second_is_refused(t):
    t.anas.attack(t.ogre)
    mine, theirs = t.anas.dialog(t.anas.offer("Fix…")), t.gm.dialog(t.gm.offer("Fix…"))
    assert t.anas.submit(mine, advantage=1) == ""
    assert t.gm.submit(theirs, bonus="2").startswith("Someone has just changed this card.")
    assert len(t.gm.cards[-1].history) == 1


def test_a_player_corrects_only_their_own_latest_roll_and_not_after_the_gm(t):
    t.anas.attack(t.ogre)
    undo = t.anas.offer("Undo")
    t.anas.attack(t.ogre)
    assert (t.anas.offers(0), t.anas.post(undo)) == ([], "You can correct only your latest roll. Ask the GM.")
    assert t.bos.offers() == t.tv.offers() == []
    assert t.bos.post(t.anas.offer("Undo").replace(t.anas.viewer.base, "")) == "That card is not yours to change."
    assert t.anas.fix(**{"verdict-0": "critical", "damage-0": 99}) == "Nothing has been changed."
    assert t.gm.fix(bonus="1") == ""
    assert t.anas.offers() == []


def test_a_campaign_can_keep_corrections_for_the_gm(t):
    t.anas.attack(t.ogre)
    undo = t.anas.offer("Undo")
    edit(t.campaign, players_correct=False)
    assert (t.anas.offers(), t.anas.post(undo)) == ([], "That card is not yours to change.")


def test_cards_of_an_earlier_session_are_closed(t):
    t.fight(t.ana)
    t.anas.attack(t.ogre)
    undo = t.gm.offer("Undo")
    t.gm.do("new-session/")
    assert t.gm.offers(-2) == []
    assert "earlier game session" in t.gm.post(undo)
    assert "earlier game session" in t.gm.post("step-back/")


def test_shield_turns_a_hit_into_a_miss_and_lasts_until_the_casters_turn(party, dice):
    t = party(bo=WIZARD)
    t.fight(t.ogre, t.goblin, t.bo)
    dice.next(d20=[13, 13], d6=[6])
    t.gm.attack(t.bo, actor=t.ogre)
    shield = t.bos.offer("Shield")
    assert (track(t.bo), t.anas.offers(), t.anas.post(shield)) == (13, [], "That reaction is not open to you.")
    assert t.bos.post(shield) == ""
    assert (track(t.bo), row(t.bos).against, t.tv.cards[-1].history) == (20, "against AC 19", ("Bo used Shield",))
    t.gm.do("next-turn/")
    t.gm.attack(t.bo, actor=t.goblin)
    assert (row(t.bos).word, statuses(t.bo)) == ("Miss", ["Shield"])
    t.gm.do("next-turn/")
    assert statuses(t.bo) == []


def test_a_reaction_stays_open_until_the_fight_ends(party, dice):
    t = party(bo=WIZARD)
    t.fight(t.ogre, t.bo)
    dice.next(d20=[13])
    t.gm.attack(t.bo, actor=t.ogre)
    t.gm.do("next-turn/")
    shield, stamp = t.bos.offer("Shield"), t.bos.status.log_stamp
    t.gm.do("end-fight/")
    assert (t.bos.post(shield), t.bos.status.log_stamp != stamp) == ("That reaction is not open to you.", True)


def test_the_gm_can_take_a_reaction_back(party, dice):
    t = party(bo=WIZARD)
    dice.next(d20=[13], d6=[6])
    t.gm.attack(t.bo, actor=t.ogre)
    assert t.bos.tap("Shield") == t.gm.fix(take_back="on") == ""
    assert (track(t.bo), statuses(t.bo)) == (13, [])


def test_an_armor_slot_takes_one_hit_point_off_and_is_offered_while_there_is_one(party, dice):
    t = party("daggerheart", bo={"armor_score": 1, "major": 5, "severe": 20})
    dice.next(d20=[15, 15], d6=[6, 6])
    t.gm.attack(t.bo, actor=t.ogre)
    t.gm.attack(t.bo, actor=t.ogre)
    assert (t.bos.tap("Armor Slot", 0), track(t.bo), track(t.bo, "armor")) == ("", 17, 0)
    assert t.bos.offers(0) == t.bos.offers(1) == []


def test_a_reroll_is_offered_once_on_a_miss_or_a_failed_save(party, dice):
    spell = FIREBALL | {"save": "reflex_save", "range": 60}
    t = party("psr", ana={"rerolls": True}, ogre={"weapons": {"Flame": spell}})
    dice.next(d20=[2, 3, 2, 19], d6=[4, 4])
    t.anas.attack(t.ogre)
    assert (t.anas.tap("Reroll"), faces(t.anas), "Reroll" in t.anas.offers()) == ("", [2, 3], False)
    t.gm.attack(t.ana, actor=t.ogre)
    assert (track(t.ana), t.anas.tap("Reroll"), track(t.ana)) == (12, "", 16)


def test_a_player_who_undoes_a_roll_and_rolls_again_gets_the_same_dice(t, dice):
    dice.next(d20=[3, 19])
    for _ in range(2):
        t.anas.attack(t.ogre)
        assert faces(t.anas) == [3]
        assert t.anas.tap("Undo") == ""
        t.anas.do("dice/", dice="1d6")
    t.anas.attack(t.goblin)
    assert (faces(t.anas), t.tv.cards[-1].tags) == ([3], ("With the dice of the roll that was undone",))
    t.anas.attack(t.goblin)
    assert faces(t.anas) == [19]


def test_a_roll_that_the_gm_undoes_is_made_afresh(t, dice):
    dice.next(d20=[3, 19])
    t.anas.attack(t.ogre)
    assert t.gm.tap("Undo") == ""
    t.anas.attack(t.ogre)
    assert faces(t.anas) == [19]


def test_negative_damage_is_refused(t):
    assert "Give a positive amount" in t.gm.post("adjust/", how="damage", amount="-5", targets=t.ogre.key)


def test_a_reaction_does_not_judge_the_card_again_or_say_what_became_of_its_attacker(party, dice):
    t = party(ana=WIZARD)
    t.gm.do("adjust/", how="damage", amount="1", targets=t.ogre.key)
    dice.next(d20=[19])
    t.gm.attack(t.ana, actor=t.ogre)
    assert t.gm.fix(0, notation="999") == ""
    assert t.anas.tap("Shield") == ""
    assert t.gm.cards[-1].flagged


def test_a_request_is_answered_once(t):
    t.gm.do("ask/", check="wisdom", targets=t.ana.key, secrecy="blind")
    address = f"check/?actor={t.ana.key}&check=wisdom&asked"
    assert address.replace("&", "&amp;") in t.anas.get().text
    assert (t.gm.post(address), t.anas.post(address)) == ("", "That has already been answered.")


def test_a_new_password_shuts_the_gms_open_stream_out(t):
    assert t.gm.sight.is_admitted
    t.campaign.owner.set_password("another long password")
    t.campaign.owner.save()
    assert not t.gm.sight.is_admitted


@pytest.mark.parametrize(("traits", "offers"), [([], ["Armor Slot"]), (["direct"], [])])
def test_an_armor_slot_is_not_offered_against_direct_damage(owner, dice, traits, offers):
    campaign = make_campaign(owner, "daggerheart")
    ana = make_character(campaign, "Ana", armor_score=2)
    wraith = make_character(campaign, "Wraith", "npc", {"Touch": {"damage": "3", "traits": traits}})
    dice.next(d20=[19])
    people.gm(campaign).attack(ana, actor=wraith)
    assert [offer.label for offer in people.player(ana).cards[-1].offers] == offers


def test_a_player_cannot_correct_a_roll_that_they_may_not_see(t):
    t.anas.attack(t.ogre, secrecy="blind")
    undo = t.gm.offer("Undo").replace(t.gm.viewer.base, t.anas.viewer.base)
    assert t.anas.post(undo) == "That card is not yours to change."


def test_play_itself_refuses_a_player_a_hidden_target_whatever_a_form_lets_through(t):
    t.gm.do(f"show/?character={t.ogre.key}&how=hide")
    scene = t.anas.sight.scene
    attack = Attack(t.ana.key, scene.weapons(t.ana.key)[0].key, (t.ogre.key,), scene.rules.options())
    with pytest.raises(Refused, match="no longer at the table"):
        play.run(t.anas.viewer, attack)


def test_a_ruling_on_an_area_passes_to_the_target_that_takes_anothers_place(owner, dice):
    t = Party(owner, ana={"weapons": {"Fireball": FIREBALL}})
    t.anas.attack(t.ogre)
    assert t.gm.fix(**{"damage-0": 3}) == t.gm.fix(targets=[t.goblin.key]) == ""
    assert (track(t.ogre, "hp"), track(t.goblin, "hp")) == (50, 9)


def test_what_has_been_done_again_since_cannot_be_redone(owner, dice):
    t = Party(owner, "daggerheart")
    t.gm.do("start-fight/")
    t.gm.tap("Undo")
    t.gm.do("start-fight/")
    assert t.gm.offers(0) == []


def test_the_dead_cannot_undo_their_way_back(owner, dice):
    t = Party(owner, "5e")
    t.anas.do("step/?track=hp&by=-1")
    t.adjust("damage", "39", t.ana)
    assert t.anas.offers(0) == []


@pytest.mark.parametrize(
    ("higher", "buttons"),
    [({}, ["Jolt"]), ({"higher_targets": 1}, ["Jolt"]), ({"higher_damage": "1d4"}, ["Jolt 1st", "Jolt 2nd"])],
)
def test_an_answer_has_a_button_for_each_slot_only_where_a_higher_one_deals_more(party, dice, higher, buttons):
    jolt = {"when": "after_my_hit", "level": 1, "damage": "1d4[lightning]"} | higher
    t = party("5e", ana={"slots": [2, 2], "weapons": {"Sword": SWORD, "Jolt": jolt}})
    dice.next(d20=[15])
    t.anas.attack(t.ogre)
    assert [label for label in t.anas.offers() if label.startswith("Jolt")] == buttons
