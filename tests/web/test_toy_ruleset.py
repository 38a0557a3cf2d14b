"""A ruleset that only the tests know runs from the admin to the log."""

import pytest
from django.test import Client

from characters.models import Campaign, Character
from combat.archive.verify import differences
from combat.rules import registry
from combat.views.urls import FORMS

from ..building import make_campaign, make_character, track
from .people import Filled, gm, player
from .toy_ruleset import RULESET


@pytest.fixture
def scrap():
    registry.register(RULESET)
    yield
    del registry.rulesets()[RULESET.key]


def add(client, model, query="", **values):
    address = f"/admin/characters/{model}/add/{query}"
    page = client.get(address).text
    form = Filled(page[page.index(f'id="{model}_form"') :])
    assert set(values) <= set(form.values)
    assert client.post(address, form.values | values).status_code == 302


def test_a_new_ruleset_needs_no_change_outside_its_module(scrap, owner, dice):
    admin = Client()
    admin.force_login(owner)
    add(admin, "campaign", name="Junkyard", ruleset="scrap")
    campaign = Campaign.objects.get()
    wrench = {"weapons-0-name": "Wrench", "weapons-0-damage": "1d4[blunt]"}
    add(admin, "character", f"?campaign={campaign.pk}", name="Ana", might=1, **wrench)
    add(admin, "character", f"?campaign={campaign.pk}", name="Dog", role="npc", defense=9)
    ana, dog = Character.objects.all()
    phone, master = player(ana), gm(campaign)

    assert "Push: +2, for 1 Grit" in phone.get().text
    assert "28% to hit" in phone.get("attack/", against=10).text
    dice.next(d6=[3, 3], d4=[1, 4])
    assert phone.submit("attack/", push="on") == ""
    assert master.cards[-1].sentence == "Ana, Wrench: at Dog, 9, critical, 5 blunt."
    assert (track(dog), track(ana, "grit")) == (5, 1)
    assert (phone.fix(push=""), track(dog), track(ana, "grit")) == ("", 10, 2)

    assert master.submit("attack/") == master.submit("start-fight/") == master.post("next-turn/") == ""
    assert {master.get(f"{page}/").status_code for page in (*FORMS, "recap", "log")} == {200}
    assert (phone.get("sheet/").status_code, differences(campaign.pk)) == (200, [])


def test_an_option_that_starts_ticked_can_be_unticked(scrap, owner, monkeypatch):
    monkeypatch.setattr(RULESET.options.fields["push"], "default", True)
    campaign = make_campaign(owner, "scrap")
    ana = make_character(campaign, "Ana", weapons={"Wrench": {"damage": "1d4"}})
    dog, phone = make_character(campaign, "Dog", "npc", max_hp=99), player(ana)
    assert (phone.attack(dog), track(ana, "grit"), phone.attack(dog, push="on"), track(ana, "grit")) == ("", 2, "", 1)
