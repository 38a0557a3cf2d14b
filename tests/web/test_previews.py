"""The sentence that says what an ability will do, and the previews that keep it current."""

import pytest

from characters.abilities.figures import Wielder
from characters.abilities.sentence import sentence_of
from characters.library.models import LibraryCreature
from combat.rules.registry import rulesets

from ..building import make_campaign, make_character
from .admin_pages import filled, folds, page, save

CLERIC = {"class": "cleric", "level": 5, "wisdom": 18, "strength": 14}
BREATH = {
    "kind": "ranged_spell",
    "resolution": "save_half",
    "save": "dexterity_save",
    "save_dc": 21,
    "damage": "18d6[fire]",
}


@pytest.mark.parametrize(
    ("ability", "sentence"),
    [
        ({"damage": "1d6[bludgeoning]"}, "Melee attack, +5 to hit: 1d6+2 bludgeoning damage."),
        (
            {"attack_bonus": "14", "damage": "2d10+8[piercing]+2d6[fire]"},
            "Melee attack, +14 to hit: 2d10+8 piercing and 2d6 fire damage.",
        ),
        (
            BREATH | {"per": "recharge"},
            "Several foes, DC 21 Dexterity save for half: 18d6 fire damage. Recharges on 5–6.",
        ),
        ({"sequence": "Bite 1, Claw 2"}, "Uses Bite, then Claw × 2."),
        ({"whom": "self", "text": "It flies."}, "Nothing is automatic. It flies."),
        (
            {"damage": "1d4", "then_save": "strength_save", "then_dc": 11, "conditions": ["prone"]},
            "Melee attack, +5 to hit: 1d4+2 damage. Then a DC 11 Strength save, or Prone.",
        ),
        (
            {"damage": "1d4", "then_save": "strength_save", "then_dc": 11, "inflicts": ["prone"]},
            "Melee attack, +5 to hit: 1d4+2 damage. Then a DC 11 Strength save, or Prone until removed.",
        ),
        ({"whom": "self", "level": 8}, "Costs an 8th-level slot."),
        ("Sacred Flame", "One foe, DC 15 Dexterity save to avoid: 2d8 radiant damage."),
        ("Sneak Attack", "After I hit with a finesse or ranged weapon: 3d6 damage. Once a turn."),
        ("Second Wind", "Myself: heals 1d10+5. 1 use per rest."),
        ("Danger Sense", "Always: advantage on saves (only dexterity save)."),
        (
            "Bless",
            "Up to 3 friends: +1d4 to attacks and saves, for 10 rounds. Concentration. Costs a 1st-level slot. "
            "1 target more for each slot level higher.",
        ),
    ],
)
def test_the_sentence_has_its_owners_figures(ability, sentence):
    rules = rulesets()["5e"]
    sheet = rules.sheet.read(CLERIC)
    stats = rules.ability(ability if isinstance(ability, str) else {"name": "It", **ability}, sheet).stats
    assert sentence_of(stats, Wielder(rules, "pc", sheet)) == sentence


def test_one_that_is_nobodys_names_the_figure_that_it_adds():
    stats = rulesets()["5e"].weapon.read({"whom": "self", "does": "healing", "damage": "1d10", "plus": "level"})
    assert sentence_of(stats) == "Myself: heals 1d10 + my Level."


@pytest.mark.parametrize("rules", [each for each in rulesets().values() if each.catalogue], ids=lambda each: each.key)
def test_every_catalogue_entry_has_a_sentence_with_no_notation_in_it(rules):
    wielder = Wielder(rules, "pc", rules.sheet())
    for name in rules.catalogue:
        sentence = sentence_of(rules.ability(name, wielder.sheet).stats, wielder)
        assert len(sentence) > 10, name
        assert not set("[]_{") & set(sentence), name


def test_a_preview_follows_the_sheet_as_typed_and_saves_nothing(party):
    t = party("5e", ana=CLERIC | {"abilities": ["Sacred Flame"]})
    mace, address = t.ana.weapons.get(), page("character", "change", t.ana.pk)
    before = (t.ana.sheet, mace.stats)
    typed = {"strength": 20, "level": 11, "immune": "fire", "weapons-0-damage": "1d6", "weapons-0-attack_bonus": ""}
    texts = save(t.gm.client, address, preview=1, **typed).json()["texts"]
    assert texts["id_weapons-0-sentence"] == "Melee attack, +9 to hit: 1d6+5 damage."
    assert texts["id_abilities-sacred_flame"] == "One foe, DC 16 Dexterity save to avoid: 3d8 radiant damage."
    assert texts["id_fold-resistances"] == "Immune to: fire"
    for row in (t.ana, mace):
        row.refresh_from_db()
    assert (t.ana.sheet, mace.stats) == before


def test_a_preview_names_what_is_wrong_and_which_fields_have_no_bearing(party):
    t = party("5e", players_edit=True)
    for client, address in (
        (t.anas.client, f"{t.anas.viewer.base}edit/weapon/"),
        (t.gm.client, f"{page('weapon', 'add')}?character={t.ana.pk}"),
        (t.gm.client, f"{page('libraryweapon', 'add')}?ruleset=5e"),
    ):
        form = filled(client.get(address)) | {"preview": 1, "name": "Breath"}
        assert save(client, address, form, damage="1d").json()["texts"]["id_sentence"].startswith("Damage: ")
        unfinished = save(client, address, form, **BREATH | {"save": ""}).json()
        assert unfinished["texts"]["id_sentence"] == "Save: Choose which save the target makes."
        assert {"id_save", "id_recharge", "id_attack_bonus"} & set(unfinished["idle"]) == {
            "id_recharge",
            "id_attack_bonus",
        }
        for typed in ("4", "often"):
            assert "id_recharge" not in save(client, address, form, recharge=typed).json()["idle"]
    assert t.ana.weapons.count() == 1


def test_new_characters_and_library_creatures_have_previews_too(party, owner):
    t = party("5e")
    hag = LibraryCreature.objects.create(owner=owner, ruleset="5e", name="Hag")
    for address, row in (
        (f"{page('character', 'add')}?campaign={t.campaign.pk}", "weapons-0"),
        (f"{page('librarycreature', 'add')}?ruleset=5e", "attacks-0"),
        (page("librarycreature", "change", hag.pk), "attacks-0"),
    ):
        texts = save(t.gm.client, address, preview=1, strength=16, **{f"{row}-damage": "1d8"}).json()["texts"]
        assert texts[f"id_{row}-sentence"] == "Melee attack, +5 to hit: 1d8+3 damage."
    assert (t.campaign.characters.filter(name="").count(), hag.attacks.count()) == (0, 0)


def test_another_gms_character_has_no_preview(party, django_user_model):
    other = django_user_model.objects.create(username="other", is_staff=True)
    theirs = make_character(make_campaign(other, "5e"), "Hag", "npc", {"Claw": {"damage": "1d8"}})
    client = party("5e").gm.client
    for address in (page("character", "change", theirs.pk), page("weapon", "change", theirs.weapons.get().pk)):
        assert client.post(address, {"preview": 1}).status_code == 404


def test_a_players_fold_says_what_it_holds_and_opens_on_a_mistake(party):
    t = party("5e", players_edit=True, ana={"supplies": ["Arrows 20"]})
    address = f"{t.anas.viewer.base}edit/"
    assert folds(t.anas.get("edit/"))["Counters and supplies"] == (False, "Supplies: Arrows 20")
    shown = folds(save(t.anas.client, address, counters="Rages"))
    assert [title for title, (is_open, _) in shown.items() if is_open] == ["Counters and supplies"]


def test_opening_a_weapon_saves_the_sheet_first(party):
    t = party("5e")
    sword, address = t.ana.weapons.get(), page("character", "change", t.ana.pk)
    assert save(t.gm.client, address, max_hp=31, _then=sword.pk).url == f"{page('weapon', 'change', sword.pk)}?back"
    t.ana.refresh_from_db()
    assert t.ana.sheet["max_hp"] == 31
    writing = save(t.gm.client, address, _then="ability").url
    assert save(t.gm.client, writing, name="Ward", whom="self", to_defense=2).url == address
    assert save(t.gm.client, address, _then=sword.pk, **{"weapons-0-DELETE": "on"}).url == address
    assert [each.name for each in t.ana.weapons.all()] == ["Ward"]
