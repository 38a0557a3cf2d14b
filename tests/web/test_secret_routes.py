"""Secrets that once came out by another way."""

import csv
import io

import pytest

from characters.models import Character

from ..building import edit
from .people import Filled


@pytest.fixture
def t(party):
    return party()


def everything(person):
    return "".join(person.get(page).text for page in ("", "log/", "recap/", "export.md", "export.csv"))


def test_a_deleted_foe_keeps_the_alias_that_players_knew(party, dice):
    t = party(ogre={"starts": "hidden"})
    t.gm.attack(t.ana, actor=t.ogre)
    edit(t.ogre, alias="Shape")
    t.show(t.ogre, "reveal")
    Character.objects.filter(pk=t.ogre.pk).delete()
    assert "Ogre" not in everything(t.anas)
    assert (t.anas.cards[0].actor, t.gm.cards[0].actor) == ("Shape", "Ogre")
    assert "Nothing matches" in t.anas.get("log/", q="ogre").text


def test_a_gmroll_typed_into_fix_takes_the_card_off_other_screens(t):
    t.anas.do("dice/", dice="1d20")
    assert t.anas.fix(notation="/gmroll 1d20+1d4 Pickpocket") == ""
    assert (t.bos.cards[0].rows, t.bos.cards[0].title, len(t.anas.cards[0].rows)) == ((), "made this secret", 1)
    assert "Pickpocket" not in everything(t.bos) + t.tv.stream()


def test_a_note_written_under_a_secret_choice_of_dice_starts_private(t):
    t.anas.client.post(f"{t.anas.viewer.base}dice/", {"token": "a" * 24, "dice": "d6", "secrecy": "blind"})
    assert t.anas.submit("note/", text="I take the key.") == ""
    assert "take the key" not in everything(t.bos)


def drawn(person, **query):
    return Filled(person.get(**query).text.partition('<form id="attack"')[2].join(("<form ", ""))).values


def test_a_reload_keeps_the_attack_forms_choices_and_real_dice_is_one_setting(party):
    t = party(ana={"weapons": {"Club": {"damage": "1d4"}, "Sword": {"damage": "1d8", "two_handed_damage": "1d10"}}})
    sword = t.ana.weapons.last().key
    chosen = {"weapon": [sword], "secrecy": ["gm"], "bonus": ["1d4"], "two_handed": ["on"]}
    t.anas.client.get(f"{t.anas.viewer.base}attack/", chosen | {"advantage": 1}, headers={"HX-Request": "true"})
    t.anas.client.cookies["real"] = "on"
    assert drawn(t.anas).items() >= (chosen | {"real": ["on"]}).items()
    assert "advantage" not in drawn(t.anas)
    checks = Filled(t.anas.get("sheet/").text.partition('id="sheet-checks"')[2])
    assert t.anas.dialog("dice/").values["real"] == checks.values["real"] == ["on"]
    t.anas.do("check/?check=wisdom")
    assert t.anas.asked == ["d20"]


def test_the_gms_bonus_and_secrecy_stay_with_their_attacker(t):
    form = t.gm.dialog(f"attack/?actor={t.goblin.key}&bonus=1d4&secrecy=gm").values
    same, other = (drawn(t.gm, path="attack/", **form | {"actor": each.key}) for each in (t.goblin, t.ogre))
    assert [(each["bonus"], each["secrecy"]) for each in (same, other)] == [(["1d4"], ["gm"]), ([""], ["public"])]


def test_a_visible_copy_takes_the_next_number_that_players_expect(t):
    for count, hidden in ((2, ""), (2, "on"), (1, "")):
        t.gm.do("add-foes/", foe=t.goblin.key, count=count, hidden=hidden)
    assert [name for name in t.anas.roster if "Goblin " in name] == ["Goblin 2", "Goblin 3", "Goblin 4"]
    assert sorted(name for name in t.gm.roster if "Goblin " in name) == [f"Goblin {n}" for n in range(2, 7)]


def test_foes_with_hidden_names_are_told_apart_and_keep_their_numbers(t, dice):
    t.show(t.ogre, "veil")
    t.show(t.goblin, "veil")
    t.adjust("damage", 3, t.ogre)
    t.adjust("damage", 4, t.goblin)
    assert {each.name: each.taken for each in t.anas.get("recap/").context["recap"].scores} == {
        "Unknown foe": 3,
        "Unknown foe 2": 4,
    }
    t.show(t.ogre, "unveil")
    assert list(t.anas.roster)[2:] == ["Unknown foe 2", "Ogre"]


def test_revealing_a_hidden_foes_check_shows_it_and_a_card_with_nothing_to_show_is_not_offered(party, dice):
    t = party(ogre={"starts": "hidden"})
    dice.next(d20=[14])
    t.gm.do(f"check/?actor={t.ogre.key}&check=dexterity", secrecy="gm")
    assert t.gm.tap("Reveal") == ""
    assert [(card.actor, card.rows[0].total) for card in t.tv.cards] == [("Someone unseen", 14)]
    t.adjust("damage", 3, t.ogre, secrecy="gm")
    assert "Reveal" not in t.gm.offers()
    assert "would see nothing" in t.gm.post(t.gm.offer("Undo").replace("undo", "reveal"))


def test_the_gms_spreadsheet_marks_what_players_have_not_seen(party):
    t = party(ogre={"starts": "hidden"})
    t.anas.attack(t.goblin)
    t.anas.attack(t.goblin, secrecy="gm")
    t.gm.attack(t.bo, actor=t.ogre)
    rows = csv.DictReader(io.StringIO(t.gm.get("export.csv").content.decode("utf-8-sig")))
    assert [row["secret"] for row in rows] == ["", "yes", "yes"]
