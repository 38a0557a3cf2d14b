"""Preparing a game: forms made from each ruleset's fields."""

import pytest
from django.urls import reverse

from characters.models import Campaign, Character, Fight
from combat.rules.registry import rulesets
from combat.rules.samples import samples
from tests.building import make_campaign, make_character

NO_WEAPONS = {"weapons-TOTAL_FORMS": 0, "weapons-INITIAL_FORMS": 0}


@pytest.fixture
def admin(client, owner):
    client.force_login(owner)
    return client


def page(model, action, *args):
    return reverse(f"admin:characters_{model}_{action}", args=args)


def as_shown(response):
    """What a browser would post if Save were pressed at once."""
    forms = [response.context["adminform"].form]
    for inline in response.context["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset.forms]
    values = {field.html_name: field.value() for form in forms for field in form}
    return {name: value for name, value in values.items() if value is not None and value is not False}


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_saving_a_character_untouched_changes_nothing(admin, demo, ruleset):
    campaign = demo(ruleset)
    rules = campaign.rules

    def read(character):
        weapons = [rules.weapon.read(each.stats).as_json() for each in character.weapons.all()]
        return rules.sheet.read(character.sheet).as_json(), weapons

    for name in (samples(rules).party[0].name, samples(rules).party[-1].name, samples(rules).foes[-1].name):
        character = campaign.characters.filter(name=name).last()
        before, address = read(character), page("character", "change", character.pk)
        assert admin.post(address, as_shown(admin.get(address))).status_code == 302
        character.refresh_from_db()
        assert read(character) == before


def test_a_new_campaign_belongs_to_its_maker_and_opens_on_its_invitation(admin, owner):
    reply = admin.post(page("campaign", "add"), {"name": "Reef", "ruleset": "chase", "_save": "1"}, follow=True)
    campaign = Campaign.objects.get(owner=owner)
    assert f"http://testserver{campaign.join_path}" in reply.text
    assert 'class="qr"' in reply.text
    assert "Multiattack Penalty" in reply.text


def test_house_rules_are_saved_and_the_ruleset_cannot_change(admin, owner):
    campaign = make_campaign(owner, "chase")
    data = {"name": "Reef", "ruleset": "psr", "show_hp": "band", "multiattack_penalty": "on"}
    admin.post(page("campaign", "change", campaign.pk), data)
    campaign.refresh_from_db()
    assert (campaign.ruleset, campaign.house_rules) == ("chase", {"multiattack_penalty": True})


@pytest.mark.parametrize(
    ("stats", "message"),
    [
        ({"damage": "1d6 2"}, "This looks like more of the roll"),
        ({"damage": "1d6[slashng]"}, "Did you mean “slash”?"),
        ({"damage": ""}, "Give the damage"),
        ({"damage": "1d6[cold] fire"}, "follows a damage type"),
        ({"damage": "1d6", "kind": "ranged"}, "This has no range"),
        ({"damage": "1d6", "resolution": "save_half"}, "Choose which save"),
        ({"damage": "1d6", "enchantment": "lots"}, "is not a whole number"),
    ],
)
def test_a_weapon_that_could_not_be_rolled_is_not_saved(admin, owner, stats, message):
    wren = make_character(make_campaign(owner, "psr"), "Wren")
    reply = admin.post(page("weapon", "add"), {"character": wren.pk, "name": "Sling", **stats})
    assert message in reply.text
    assert not wren.weapons.exists()


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("1d8+3 Slashing", "1d8+3[slash]"),
        ("1D8 fire damage", "1d8[fire]"),
        ("1d8 # longsword", "1d8"),
        ("7 (1d8 + 3) holy", "1d8+3[holy]"),
    ],
)
def test_damage_is_stored_as_it_was_meant(admin, owner, typed, stored):
    wren = make_character(make_campaign(owner, "psr"), "Wren")
    admin.post(page("weapon", "add"), {"character": wren.pk, "name": "Sword", "damage": typed, "proficient": "on"})
    assert wren.weapons.get().stats == {"damage": stored}


def test_adding_a_character_asks_for_its_campaign_only_if_there_are_several(admin, owner):
    assert "You have no campaign yet" in admin.get(page("character", "add")).text
    first = make_campaign(owner, "psr")
    assert admin.get(page("character", "add")).url == f"?campaign={first.pk}"
    make_campaign(owner, "chase", name="Reef")
    assert "to which campaign?" in admin.get(page("character", "add")).text


def test_a_sheet_needs_only_a_name(admin, owner):
    campaign = make_campaign(owner, "daggerheart")
    admin.post(page("character", "add"), {"campaign": campaign.pk, "name": "Fitch", "role": "pc", **NO_WEAPONS})
    assert Character.objects.get().sheet == {}


def test_a_prepared_fight_takes_only_its_own_campaigns_foes(admin, owner):
    campaign, other = make_campaign(owner, "psr"), make_campaign(owner, "psr")
    data = {
        "campaign": campaign.pk,
        "name": "Ambush",
        "foes-TOTAL_FORMS": 1,
        "foes-INITIAL_FORMS": 0,
        "foes-0-count": 6,
    }
    admin.post(page("fight", "add"), {**data, "foes-0-character": make_character(other, "Eel", "npc").pk})
    assert not Fight.objects.exists()
    admin.post(page("fight", "add"), {**data, "foes-0-character": make_character(campaign, "Rat", "npc").pk})
    assert str(Fight.objects.get().foes.get()) == "6 × Rat"


def test_deleting_a_campaign_takes_its_log_with_it(admin, demo):
    campaign = demo("psr")
    admin.post(f"{campaign.get_absolute_url()}note/", {"token": "a" * 24, "text": "Hello"})
    assert campaign.entry_set.count() == 1
    admin.post(page("campaign", "delete", campaign.pk), {"post": "yes"})
    assert not Campaign.objects.exists()
