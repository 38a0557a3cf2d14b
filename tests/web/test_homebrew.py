"""Writing an ability in a form, and ticking one from the catalogue."""

import html
import re

import pytest

from characters.abilities.parts import part_fields
from characters.library.adding import add_to_campaign, give
from characters.library.models import LibraryCreature, LibraryWeapon
from combat.play.sheets import MAX_WEAPONS
from combat.rules.registry import rulesets

from ..building import edit, track
from .admin_pages import filled, page, save
from .test_whatever_is_typed import assert_it_moves_whole

WARD = {
    "whom": "ally",
    "uses": 3,
    "reaction": True,
    "to_defense": 2,
    "grants": ["advantage_saves", "evasion"],
    "rounds": 2,
    "concentration": True,
    "text": "A pale light.\nIt hums.",
}
HEX = {"name": "Hex", "whom": "self", "uses": 2, "to_attacks": "1d4"}
every_ruleset = pytest.mark.parametrize("ruleset", list(rulesets()))


def own(t, path=""):
    return f"{t.anas.viewer.base}edit/{path}"


def stats_of(owner, name):
    return owner.weapons.get(name=name).stats


def sheet_of(character):
    character.refresh_from_db()
    return character.sheet


def open_parts(response):
    return re.findall(r'<details class="part" open>\s*<summary>(.*?) <small>', response.text)


def said(response):
    return html.unescape(response.text)


def row(number, **values):
    return {f"weapons-{number}-{name}": value for name, value in values.items()}


@every_ruleset
def test_a_player_and_a_gm_write_the_same_ability_and_it_moves_whole(party, ruleset):
    t = party(ruleset, players_edit=True)
    assert save(t.anas.client, own(t, "weapon/?ability"), name="Ward", **WARD).status_code == 302
    assert save(t.gm.client, f"{page('weapon', 'add')}?character={t.bo.pk}", name="Ward", **WARD).status_code == 302
    blank = filled(t.gm.get(page("character", "change", t.ogre.pk)))
    blank = {name.replace("__prefix__", "1"): value for name, value in blank.items() if "__prefix__" in name}
    new_row = blank | row(1, name="Ward", **WARD) | {"weapons-TOTAL_FORMS": 2}
    assert save(t.gm.client, page("character", "change", t.ogre.pk), **new_row).status_code == 302
    assert (
        save(t.gm.client, f"{page('libraryweapon', 'add')}?ruleset={ruleset}", name="Ward", **WARD).status_code == 302
    )
    give([LibraryWeapon.objects.get(name="Ward")], t.goblin)
    assert [stats_of(each, "Ward") for each in (t.ana, t.bo, t.ogre, t.goblin)] == [WARD] * 4
    assert t.anas.attack(t.bo, "Ward") == ""
    assert track(t.ana, "uses:Ward") == 2
    assert_it_moves_whole(t.campaign)


@every_ruleset
def test_a_plain_weapons_parts_are_folded_and_none_offers_an_empty_choice(party, ruleset):
    t = party(ruleset, players_edit=True)
    sword, rules = t.ana.weapons.get(), t.campaign.rules
    for shown in (t.anas.get(f"edit/weapon/{sword.key}/"), t.gm.get(page("weapon", "change", sword.pk))):
        assert (open_parts(shown), '<details class="parts">' in shown.text) == ([], True)
        assert ('name="plus"' in shown.text) == any(rules.weapon.figure_names)
        assert ('name="conditions"' in shown.text) == bool(rules.weapon.condition_names)


@every_ruleset
def test_every_catalogue_entry_fills_in_a_form_that_saves_as_it_is(party, ruleset):
    t = party(ruleset, players_edit=True)
    rules = t.campaign.rules
    for name in rules.catalogue:
        assert save(t.anas.client, own(t, f"weapon/?ability&from={name}")).status_code == 302, name
        wanted = rules.ability(name, rules.sheet.read(t.ana.sheet)).stats
        saved = t.ana.weapons.last()
        # Ticked boxes are posted in the page's order.
        assert set(saved.stats.pop("only_rolls", ())) == set(wanted.only_rolls)
        assert (saved.name, saved.stats) == (name, wanted.but(only_rolls=()).as_json())
        saved.delete()


def test_the_admin_starts_from_the_catalogue_with_the_characters_figures(party):
    t = party("5e", ana={"level": 5})
    assert filled(t.gm.get(f"{page('weapon', 'add')}?character={t.ana.pk}&from=Sneak Attack"))["damage"] == ["3d6"]
    assert filled(t.gm.get(f"{page('libraryweapon', 'add')}?ruleset=5e&from=Bless"))["to_attacks"] == ["1d4"]
    assert filled(t.gm.get(f"{page('libraryweapon', 'add')}?ruleset=5e&from=Nothing"))["name"] == [""]


def test_no_form_drops_the_parts_that_it_did_not_show(party):
    t = party("5e", players_edit=True)
    stats = WARD | {"spends": "Arrows", "only_rolls": ["wisdom_save", "flying"]}
    ward, parts = t.ana.weapons.create(name="Ward", stats=stats), [*part_fields(t.campaign.rules.weapon), "with_parts"]
    pages = [(t.anas.client, own(t, f"weapon/{ward.key}/")), (t.gm.client, page("weapon", "change", ward.pk))]
    for client, address in pages:
        old_fields = {name: value for name, value in filled(client.get(address)).items() if name not in parts}
        for form in (filled(client.get(address)), old_fields, old_fields | {"as_shown": ""}):
            assert save(client, address, form, damage="1d4").status_code == 302
            assert stats_of(t.ana, "Ward") == stats | {"damage": "1d4"}
    assert save(t.gm.client, page("character", "change", t.ana.pk), **row(1, damage="1d6")).status_code == 302
    assert stats_of(t.ana, "Ward") == stats | {"damage": "1d6"}


def test_boxes_that_were_shown_can_be_cleared(party):
    t = party("5e", players_edit=True)
    address = own(t, f"weapon/{t.ana.weapons.create(name='Ward', stats=WARD).key}/")
    assert open_parts(t.anas.get(address)) == ["Cost", "Whom", "Lasting effect", "How long", "Text"]
    save(t.anas.client, address, reaction=[], grants=[""])
    assert WARD.keys() - stats_of(t.ana, "Ward").keys() == {"reaction", "grants"}


@pytest.mark.parametrize(
    ("typed", "part", "message"),
    [
        ({"then_damage": "1d6"}, "Then a save", "Choose the save that this damage allows"),
        ({"each_turn": "1d6[fier]"}, "Lasting effect", "Did you mean “fire”"),
        ({"level": "12"}, "Cost", "out of range"),
        ({"sequence": "Sword 1, Claw 2"}, "What it does", "no attack called “Claw” on this sheet. It has: Sword"),
    ],
)
def test_bad_input_opens_its_part_and_loses_nothing(party, typed, part, message):
    t = party("5e", players_edit=True)
    for client, address in (
        (t.anas.client, own(t, "weapon/")),
        (t.gm.client, f"{page('weapon', 'add')}?character={t.ana.pk}"),
    ):
        reply = save(client, address, name="Ward", **WARD | typed)
        assert (part in open_parts(reply), message in said(reply)) == (True, True)
        assert f'id="id_{next(iter(typed))}_error"' in reply.text or "then_damage" in typed
        again = filled(reply)
        assert {name: again[name] for name in typed} == {name: [value] for name, value in typed.items()}
        assert (again["grants"], again["text"]) == (["", *WARD["grants"]], [WARD["text"]])
    assert t.ana.weapons.count() == 1


def test_a_sequence_may_name_an_attack_that_is_added_with_it_and_warns_when_that_goes(party):
    t = party("5e")
    address, total = page("character", "change", t.ogre.pk), {"weapons-TOTAL_FORMS": 3}
    both = row(1, name="Multiattack", sequence="Claw 2") | row(2, name="Claw", damage="1d6") | total
    assert "no attack called “Claw”" in said(save(t.gm.client, address, **both | row(2, name="Bite")))
    assert save(t.gm.client, address, **both).status_code == 302
    assert save(t.gm.client, address, **row(2, name="Talon")).status_code == 302
    assert "Multiattack: There is no attack called “Claw”" in said(t.gm.get(address))


@pytest.mark.parametrize(
    ("ruleset", "spends", "warns"),
    [("5e", "Bolts", True), ("5e", "arrows", False), ("5e", "Hex", False), ("daggerheart", "Fear", False)],
)
def test_spending_what_is_not_on_the_sheet_is_saved_with_a_warning(party, ruleset, spends, warns):
    t = party(ruleset, players_edit=True, ana={"supplies": ["Arrows 20"], "abilities": [HEX]})
    assert save(t.anas.client, own(t, "weapon/"), name="Bow", damage="1d8", spends=spends).status_code == 302
    assert ("Nothing on the sheet is called" in t.anas.get("edit/").text) == warns


def test_healing_is_not_an_unknown_damage_type(party):
    t = party("5e", players_edit=True)
    assert save(t.anas.client, own(t, "weapon/"), name="Mend", each_turn="5[healing]").status_code == 302
    assert "not a damage type" not in t.anas.get("edit/").text


def test_a_library_creatures_ability_has_its_own_page_and_is_copied_whole(party, owner):
    t = party("5e")
    hag = LibraryCreature.objects.create(owner=owner, ruleset="5e", name="Hag", sheet={"abilities": [HEX]})
    ward, address = hag.attacks.create(name="Ward", stats=WARD), page("librarycreature", "change", hag.pk)
    assert f'name="_then" value="{ward.pk}"' in t.gm.get(address).text
    assert save(t.gm.client, address, _then=ward.pk).url == f"{page('libraryattack', 'change', ward.pk)}?back"
    assert save(t.gm.client, page("libraryattack", "change", ward.pk), uses=5).url == address
    assert save(t.gm.client, address, abilities=["Hex", "Bless"]).status_code == 302
    [copy] = add_to_campaign({LibraryCreature.objects.get(pk=hag.pk): 1}, t.campaign, "table")
    assert (copy.sheet["abilities"], stats_of(copy, "Ward")) == ([HEX, "Bless"], WARD | {"uses": 5})


def test_another_gm_cannot_open_a_library_attack(party, django_user_model):
    t, other = party("5e"), django_user_model.objects.create(username="other", is_staff=True)
    ward = LibraryCreature.objects.create(owner=other, ruleset="5e", name="Hag").attacks.create(name="Ward", stats=WARD)
    assert t.gm.get(page("libraryattack", "change", ward.pk)).status_code == 302
    assert "Ward" not in t.gm.get(page("libraryattack", "changelist")).text


def test_a_character_with_the_most_abilities_posts_few_fields(party, settings):
    t = party("5e")
    for number in range(MAX_WEAPONS - 1):
        t.ana.weapons.create(name=f"Ward {number}", stats=WARD)
    form = filled(t.gm.get(page("character", "change", t.ana.pk)))
    assert sum(map(len, form.values())) < settings.DATA_UPLOAD_MAX_NUMBER_FIELDS / 4
    assert save(t.gm.client, page("character", "change", t.ana.pk), form).status_code == 302
    assert stats_of(t.ana, "Ward 7") == WARD


@pytest.mark.parametrize("who", ["gm", "player"])
def test_ticking_changes_only_what_was_ticked(party, who):
    t = party("5e", players_edit=True, ana={"abilities": [HEX, "rage", "Lost Art"]})
    client = (t.gm if who == "gm" else t.anas).client
    address = page("character", "change", t.ana.pk) if who == "gm" else own(t)
    form = filled(client.get(address))
    assert form["abilities"] == ["", "Hex", "Lost Art", "Rage"]
    edit(t.ana, sheet=t.ana.sheet | {"abilities": [HEX, "rage", "Lost Art", "Shield"]})
    assert "Did you mean “Bless”" in said(save(client, address, form, abilities=["Hex", "Blesss"]))
    assert save(client, address, form, abilities=["", "Hex", "Lost Art", "Bless"]).status_code == 302
    assert sheet_of(t.ana)["abilities"] == [HEX, "Lost Art", "Shield", "Bless"]
    assert "does nothing. Unknown ability “Lost Art”" in said(client.get(address))
    form = {name: value for name, value in filled(client.get(address)).items() if name != "abilities"}
    assert save(client, address, form, max_hp=31).status_code == 302
    assert len(sheet_of(t.ana)["abilities"]) == 4
    save(client, address, abilities=[""])
    assert "abilities" not in sheet_of(t.ana)


@every_ruleset
def test_a_sheets_whole_records_survive_a_save_in_any_rules(party, ruleset):
    t = party(ruleset, players_edit=True, ana={"abilities": [HEX | {"name": "Hex, greater"}]})
    assert save(t.gm.client, page("character", "change", t.bo.pk), max_hp=8).status_code == 302
    assert save(t.anas.client, own(t), max_hp=7).status_code == 302
    assert save(t.gm.client, page("character", "change", t.ana.pk), max_hp=8).status_code == 302
    assert sheet_of(t.ana)["abilities"] == [HEX | {"name": "Hex, greater"}]


def test_a_player_can_tick_expertise_and_a_post_without_it_keeps_it(party):
    t = party("5e", players_edit=True)
    assert save(t.anas.client, own(t), skills=["", "stealth"], expertise=["", "stealth"]).status_code == 302
    assert t.anas.client.post(own(t), {"name": "Ana", "max_hp": 9}).status_code == 302
    assert sheet_of(t.ana).items() >= {"max_hp": 9, "skills": ["stealth"], "expertise": ["stealth"]}.items()


def test_slots_have_a_box_for_each_level(party):
    t = party("5e", players_edit=True)
    for typed, slots in ((["4", "", "2", "", "0"], [4, 0, 2]), ("4, 3", [4, 3]), ([""] * 9, None)):
        assert save(t.anas.client, own(t), slots=typed).status_code == 302
        assert sheet_of(t.ana).get("slots") == slots
    assert filled(save(t.anas.client, own(t), slots=["4", "x"]))["slots"] == ["4", "x", *[""] * 7]


@pytest.mark.parametrize("who", ["gm", "player"])
def test_what_was_spent_stays_spent_through_an_edit(party, who):
    t = party("5e", players_edit=True, ana={"level": 2, "slots": [2], "abilities": ["Bless", "Rage"]})
    ward = t.ana.weapons.create(name="Ward", stats=WARD | {"uses_plus": "level"})
    client = (t.gm if who == "gm" else t.anas).client
    assert [t.anas.attack(t.ana, name) for name in ("Bless", "Rage", "Ward")] == [""] * 3
    save(client, page("character", "change", t.ana.pk) if who == "gm" else own(t), level=3, slots=["4", "2"])
    assert [track(t.ana, key) for key in ("slot:1", "slot:2", "uses:Rage", "uses:Ward")] == [3, 2, 2, 5]
    address = page("weapon", "change", ward.pk) if who == "gm" else own(t, f"weapon/{ward.key}/")
    save(client, address, uses=5)
    assert track(t.ana, "uses:Ward") == 7
    save(client, address, name="Aegis")
    assert track(t.ana, "uses:Aegis") == 7
    assert (t.gm.tap("Undo"), track(t.ana, "uses:Aegis")) == ("", 8)
