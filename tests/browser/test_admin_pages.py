"""The admin: a character fits a laptop's screen, the catalogue can be searched, and the words keep up."""

import pytest
from playwright.sync_api import expect

from characters.demo import demo_campaign
from characters.library.models import LibraryCreature
from combat.rules.registry import rulesets
from tests.building import make_campaign, make_character
from tests.web.admin_pages import page

from .conftest import LAPTOP, SMALL_PHONE
from .test_homebrew import fits, unfold
from .test_screens import violations

SPELLS = [
    *("Bane", "Bless", "Cure Wounds", "Guidance", "Guiding Bolt", "Healing Word", "Hold Person", "Inflict Wounds"),
    *("Sacred Flame", "Shield of Faith", "Spirit Guardians", "Spiritual Weapon"),
]
MACE = {"Mace": {"damage": "1d6[bludgeoning]"}}
ABOUT_ONE_SCREEN = 1.1 * LAPTOP["height"]
"""Fonts differ between machines."""


@pytest.fixture
def cleric(owner, transactional_db):
    sheet = {"class": "cleric", "level": 5, "wisdom": 18, "saves": ["wisdom", "charisma"], "abilities": SPELLS}
    return make_character(make_campaign(owner, "5e", players_edit=True), "Odile", weapons=MACE, **sheet)


def height(admin, address):
    admin.goto(address)
    return admin.evaluate("document.documentElement.scrollHeight")


def added(character):
    character.refresh_from_db()
    return set(character.sheet["abilities"]) ^ set(SPELLS)


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_the_demos_characters_fit_a_laptop(screens, owner, ruleset):
    campaign, admin = demo_campaign(rulesets()[ruleset], owner), screens.open("/admin/", LAPTOP, owner)
    for role in ("pc", "npc"):
        cast = campaign.characters.filter(role=role)
        fullest = max(cast, key=lambda each: each.weapons.count() + len(each.sheet.get("abilities", ())))
        assert height(admin, page("character", "change", fullest.pk)) <= ABOUT_ONE_SCREEN, fullest


def test_a_dozen_spells_or_a_dozen_attacks_fit_too(screens, owner, cleric):
    wyrm = LibraryCreature.objects.create(owner=owner, ruleset="5e", name="Wyrm", sheet={"printed": "It flies.\n" * 90})
    for number in range(12):
        wyrm.attacks.create(name=f"Bite {number}", stats={"attack_bonus": "14", "damage": "2d10+8[piercing]+2d6[fire]"})
    admin = screens.open("/admin/", LAPTOP, owner)
    assert height(admin, page("character", "change", cleric.pk)) <= ABOUT_ONE_SCREEN
    assert height(admin, page("librarycreature", "change", wyrm.pk)) <= ABOUT_ONE_SCREEN


def test_a_keyboard_searches_the_catalogue(screens, owner, cleric):
    admin = screens.open(page("character", "change", cleric.pk), LAPTOP, owner)
    search, found, chosen = admin.get_by_role("searchbox"), admin.get_by_role("status"), admin.locator(".chosen")
    search.fill("zzz")
    search.press("Enter")
    expect(found).to_have_text("Nothing in the catalogue matches.")
    search.fill("bless")
    expect(found).to_have_text("Already chosen: Bless.")
    search.fill("fireball")
    search.press("Enter")
    expect(chosen).to_contain_text("DC 15 Dexterity save for half: 8d6 fire damage")
    admin.keyboard.type("heals potion")
    for key in ("ArrowDown", "Space", "Escape"):
        admin.keyboard.press(key)
    expect(search).to_be_focused()
    admin.get_by_role("spinbutton", name="Wisdom", exact=True).fill("20")
    expect(chosen).to_contain_text("DC 16 Dexterity save for half: 8d6 fire damage")
    for name in ("Fireball", "Bane"):
        chosen.get_by_label(name, exact=True).uncheck()
    admin.get_by_label("Hit points").press("Enter")
    expect(admin.locator(".messagelist")).to_be_visible()
    assert added(cleric) == {"Potion of Healing", "Bane"}


def test_the_catalogue_needs_no_javascript(screens, owner, cleric):
    admin = screens.open(page("character", "change", cleric.pk), LAPTOP, owner, java_script_enabled=False)
    unfold(admin, "Browse the catalogue")
    unfold(admin, "Cantrips")
    admin.get_by_label("Acid Splash").check()
    admin.get_by_role("button", name="Save", exact=True).click()
    expect(admin.locator(".messagelist")).to_be_visible()
    assert added(cleric) == {"Acid Splash"}


def test_the_sentence_and_the_fields_follow_what_is_typed(screens, owner, cleric):
    admin = screens.open(page("character", "change", cleric.pk), LAPTOP, owner)
    admin.get_by_role("button", name="Add another Weapon").click()
    row = admin.locator("#weapons-1")
    save = row.get_by_label("Save", exact=True)
    expect(save).to_be_hidden()
    row.get_by_label("Damage", exact=True).fill("3d6 fire")
    row.get_by_label("Kind").select_option("ranged_spell")
    row.get_by_label("Decided by").select_option("save_half")
    save.select_option("dexterity_save")
    row.get_by_label("Printed save DC").fill("13")
    expect(row.locator("summary").first).to_contain_text("DC 13 Dexterity save for half: 3d6 fire damage.")
    expect(row.get_by_label("Printed save DC")).to_be_focused()
    expect(row.get_by_label("Printed attack bonus")).to_be_hidden()


def test_with_no_reply_the_sentence_says_that_it_is_old(screens, owner, cleric):
    admin = screens.open(page("weapon", "change", cleric.weapons.get().pk), LAPTOP, owner)
    screens.expected_faults.append("ERR_INTERNET_DISCONNECTED")
    admin.context.set_offline(True)
    admin.get_by_label("Decided by").select_option("save_half")
    expect(admin.locator("form.out-of-date")).to_be_visible()
    expect(admin.get_by_label("Save", exact=True)).to_be_visible()


@pytest.mark.parametrize("name", ["first", "campaign", "character", "ability", "library", "import"])
def test_the_main_pages_pass_axe_and_fit_a_phone(screens, owner, cleric, name):
    address = {
        "first": "/admin/",
        "campaign": page("campaign", "change", cleric.campaign_id),
        "character": page("character", "change", cleric.pk),
        "ability": f"{page('weapon', 'add')}?character={cleric.pk}&ability&from=Bless",
        "library": f"{page('librarycreature', 'changelist')}?ruleset=psr",
        "import": "/admin/characters/librarycreature/import/",
    }[name]
    admin = screens.open(address, LAPTOP, owner)
    if name == "character":
        admin.get_by_role("searchbox").fill("heals")
        unfold(admin, "Saves and skills")
        unfold(admin, "Mace")
    assert violations(admin) == []
    admin.set_viewport_size(SMALL_PHONE)
    assert fits(admin)


def test_a_players_own_page_passes_axe(screens, cleric):
    phone = screens.player(cleric.campaign, "Odile")
    phone.goto(f"/play/{cleric.campaign.key}/edit/")
    assert (violations(phone), fits(phone)) == ([], True)


@pytest.mark.parametrize("device", ["light", "dark"])
def test_the_admin_has_the_tables_colours_and_its_own_switch_overrules_the_device(screens, owner, device):
    paper = {"light": "rgb(244, 241, 232)", "dark": "rgb(20, 21, 26)"}
    admin = screens.open("/", LAPTOP, owner, color_scheme=device)
    expect(admin.locator("body")).to_have_css("background-color", paper[device])
    admin.goto("/admin/")
    (other,) = set(paper) - {device}
    for shown in (device, other, device):
        expect(admin.locator("body")).to_have_css("background-color", paper[shown])
        admin.get_by_role("button", name="Toggle theme").click()
