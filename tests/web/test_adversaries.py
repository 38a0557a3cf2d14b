"""Daggerheart's Minions and Terrifying foes, from the phones and the GM's screen."""

from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from django.http import QueryDict

from combat.archive.export import pack
from combat.archive.importing import import_campaign
from combat.archive.verify import differences
from combat.display.stat_block import stat_block
from combat.forms.draft import AttackDraft
from combat.forms.lineup import TOGETHER
from combat.log.scene import scene_of
from tests.building import edit, make_campaign, make_character, track

from .people import gm, player, screen

SWARM = {"attack_bonus": "0", "damage": "2[physical]", "group_attack": True, "spends": "Fear"}
PRINTED = "## Features\nMinion (3) - Passive. Falls.\nGroup Attack - Action. Bites.\nHorde (1d4) - Passive. Is not one."
TWO_MORE = "Minion: 2 more…"


def minions(owner):
    campaign = make_campaign(owner, "daggerheart")
    ash, bryn = (
        make_character(campaign, name, weapons={"Axe": {"damage": "d8"}}, major=5, severe=8) for name in ("Ash", "Bryn")
    )
    weapons = {"Pinch": {"attack_bonus": "0", "damage": "2"}, "Group Attack": SWARM}
    sheet = {"max_hp": 1, "defense": 9, "minion": 3, "printed": PRINTED}
    imps = [make_character(campaign, f"Imp {n}", "npc", weapons, group="Imp", **sheet) for n in range(1, 5)]
    return SimpleNamespace(campaign=campaign, ash=ash, bryn=bryn, imps=imps)


@pytest.fixture
def t(owner):
    """Whatever a test leaves must verify, and come whole through an export."""
    t = minions(owner)
    t.gm, t.ashs, t.bryns = gm(t.campaign), player(t.ash), player(t.bryn)
    t.standing = lambda: [track(each) for each in t.imps]
    yield t
    moved = import_campaign(b"".join(pack(t.campaign.pk)), owner)
    assert differences(t.campaign.pk) == differences(moved.pk) == []


def cleave(t, dice):
    dice.next(d12=[8, 3], d8=[7])
    assert t.ashs.attack(t.imps[0]) == ""


def test_the_attacker_chooses_which_minions_fall_and_undo_raises_them(t, dice):
    cleave(t, dice)
    url = t.ashs.offer(TWO_MORE)
    assert TWO_MORE not in t.bryns.offers() + screen(t.campaign).offers()
    assert "not open to you" in t.bryns.post(url, targets=[t.imps[1].key])
    assert "only 2 more" in t.ashs.post(url, targets=[each.key for each in t.imps[1:]])
    assert t.ashs.submit(url, targets=[t.imps[3].key]) == ""
    assert t.ashs.submit(t.ashs.offer("Minion: 1 more…")) == ""
    assert (t.standing(), t.ashs.offers()) == ([0, 0, 1, 0], ["Undo", "Fix…"])
    assert t.ashs.tap("Undo") == ""
    assert t.standing() == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("changes", "standing"),
    [({"damage-0": 3}, [0, 0, 1, 1]), ({"verdict-0": "miss"}, [1, 1, 1, 1]), ({"take_back": "on"}, [0, 1, 1, 1])],
)
def test_a_fix_raises_those_that_the_blow_no_longer_reaches(t, dice, changes, standing):
    cleave(t, dice)
    assert t.gm.submit(t.gm.offer(TWO_MORE)) == ""
    assert t.gm.fix(**changes) == ""
    assert t.standing() == standing


def test_only_the_gm_can_choose_a_hidden_or_disguised_minion_or_one_of_another_kind(t, dice):
    edit(t.imps[1], starts="hidden")
    edit(t.imps[2], alias="Shape")
    rat = make_character(t.campaign, "Rat", "npc", max_hp=1, defense=11, minion=2)
    tough = make_character(t.campaign, "Tough", "npc", max_hp=1, defense=12, minion=2)
    cleave(t, dice)
    url = t.ashs.offer("Minion: 1 more…")
    for other in (t.imps[1], t.imps[2], rat):
        assert other.name not in t.ashs.client.get(url).text
        assert t.ashs.post(url, targets=[other.key])
    url = t.gm.offer(TWO_MORE)
    assert t.gm.post(url, targets=[tough.key])
    assert t.gm.post(url, targets=[t.imps[1].key, rat.key]) == ""
    assert (t.standing(), track(rat)) == ([0, 0, 1, 1], 0)
    assert "Imp 2" not in t.ashs.cards[-1].printed


def test_a_disguised_minion_is_not_named_as_one(t, dice):
    edit(t.imps[0], alias="Shape")
    cleave(t, dice)
    assert (t.ashs.offers(), t.gm.offers()[0]) == (["Undo", "Fix…"], TWO_MORE)


@pytest.mark.parametrize("prefix", ["", TOGETHER])
def test_a_group_attack_is_one_card_for_one_fear_and_fix_changes_who_joined(t, dice, prefix):
    edit(t.imps[3], starts="hidden")
    weapon = t.imps[0].weapons.get(name="Group Attack").key
    dice.next(d20=[15])
    t.gm.do("attack/", actor=prefix + t.imps[0].key, weapon=weapon, target=t.ash.key)
    assert (len(t.gm.cards), t.gm.cards[-1].rows[0].damage, track(t.ash)) == (1, 6, 4)
    assert t.gm.fix(minions=[each.key for each in t.imps[1:]]) == ""
    assert (track(t.ash), scene_of(t.campaign.pk).table["fear"]) == (3, 1)
    assert "Imp 4" not in t.ashs.cards[-1].printed
    assert t.gm.tap("Undo") == ""
    assert (track(t.ash), scene_of(t.campaign.pk).table["fear"]) == (6, 2)


def test_the_form_gives_the_odds_of_the_whole_group(t):
    chosen = {"actor": t.imps[0].key, "weapon": t.imps[0].weapons.get(name="Group Attack").key}
    form = AttackDraft(t.gm.sight, QueryDict(urlencode(chosen)))
    assert form.attack.options.minions == tuple(each.key for each in t.imps[1:])
    assert form.forecast.text.startswith("55%")


def test_only_foes_join_and_only_a_group_attack(t):
    assert t.gm.attack(t.ash, "Pinch", t.imps[0], minions=[t.imps[1].key])
    assert t.gm.attack(t.ash, "Group Attack", t.imps[0], minions=[t.bryn.key])
    assert t.gm.attack(t.ash, "Group Attack", t.imps[0], minions=["nobody"])
    assert t.gm.cards == []


def test_a_terrifying_hit_costs_its_target_a_hope_and_the_gm_says_who_else(t, dice):
    wraith = make_character(t.campaign, "Wraith", "npc", {"Touch": {"damage": "1"}}, terrifying=True)
    dice.next(d20=[15])
    assert t.gm.attack(t.ash, actor=wraith) == ""
    assert ([track(each, "hope") for each in (t.ash, t.bryn)], t.bryns.offers()) == ([1, 2], [])
    assert t.gm.submit(t.gm.offer("Terrifying…")) == ""
    assert [track(each, "hope") for each in (t.ash, t.bryn)] == [1, 1]
    assert scene_of(t.campaign.pk).table["fear"] == 3


def test_the_stat_block_marks_what_runs(t):
    sight = t.gm.sight
    assert [each.runs for each in stat_block(sight, sight.scene.members[t.imps[0].key])] == [True, True, False]
