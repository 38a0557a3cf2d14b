"""A foe's whole stat block is on the GM's screen, and on nobody else's."""

import re

import pytest

from combat.display.stat_block import stat_block

from .party import CLUB, Party

PRINTED = """## Details
Speed. 30 ft.
## Traits
Quokka Stench. Anyone near <b>must</b> make a DC 12 Constitution saving throw, or take 2d6 + 1 poison damage.
## Actions
Club (Recharge 6). Dexterity Saving Throw: DC 13. To get free takes a DC 14 Strength (Athletics) check."""


@pytest.fixture
def t(owner, dice):
    return Party(owner, "5e", ogre={"printed": PRINTED, "notes": "Fears zzyzx."}, ana={"notes": "Owes Bo a wombat."})


def test_each_trait_is_marked_and_its_dice_and_difficulties_can_be_tapped(t):
    paragraphs = stat_block(t.gm.sight, t.gm.sight.scene.members[t.ogre.key])
    assert [(each.name, each.runs) for each in paragraphs] == [
        ("Quokka Stench", False),
        ("Club (Recharge 6)", True),
        ("Speed", None),
    ]
    assert [piece.dice or piece.ask for each in paragraphs for piece in each.pieces if piece.dice or piece.ask] == [
        "check=constitution_save&difficulty=12",
        "2d6+1",
        "check=dexterity_save&difficulty=13",
        "check=athletics&difficulty=14",
    ]
    asked = t.gm.dialog("ask/?check=constitution_save&difficulty=12")
    assert t.gm.submit(asked) == ""
    assert t.gm.sight.scene.request(t.ana.key, "constitution_save").difficulty == 12


def test_it_is_under_the_acting_foes_actions_as_text(t):
    for page in (t.gm.get("attack/", actor=t.ogre.key).text, t.gm.get("sheet/", character=t.ogre.key).text):
        assert "near &lt;b&gt;must&lt;/b&gt;" in page
        assert "Fears zzyzx." in page
        assert "<dt>Class</dt>" not in page


def test_players_get_none_of_a_foes_text_and_no_card_keeps_it(t):
    t.show(t.ogre, "all")
    t.gm.attack(t.ana, actor=t.ogre)
    paths = ("", "attack/", f"attack/?actor={t.ogre.key}", f"sheet/?character={t.ogre.key}", "log/", "export.csv")
    seen = " ".join((*(t.bos.get(path).text for path in paths), *t.campaign.entry_set.values_list("body", flat=True)))
    assert [word for word in ("Quokka", "zzyzx", "wombat") if word in seen] == []
    assert "wombat" in t.anas.get("sheet/").text


def test_a_mark_says_what_is_left_for_the_gm_to_do(t):
    own = {"Club": CLUB, "Pack": {"when": "option", "to_attacks": "2"}, "Parry": {"when": "when_hit", "to_defense": 2}}
    foe = t.foe("Wolf", weapons=own, printed="Club. a\nPack. b\nParry. c\nHowl. d\n## Partly left to the GM\nClub")
    marks = [each.mark for each in stat_block(t.gm.sight, t.gm.sight.scene.members[foe.key])]
    assert marks == ["Partly automatic", "Tick it", "On the card", "Your call"]


def test_a_foes_page_in_the_admin_gives_it_no_class_unless_it_has_one(t):
    def chosen(character):
        page = t.gm.client.get(f"/admin/characters/character/{character.pk}/change/").text
        return re.search(r'name="class".*?selected>(.*?)<', page, re.DOTALL)[1]

    assert [chosen(each) for each in (t.ogre, t.foe("Mage", **{"class": "wizard"}), t.ana)] == [
        "None",
        "Wizard",
        "Fighter",
    ]
