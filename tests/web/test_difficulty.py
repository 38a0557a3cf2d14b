import pytest
from django.urls import reverse

from characters.models import Fight, FightFoe
from tests.building import make_campaign, make_character

from .admin_pages import page

ZAP = {"Zap": {"resolution": "automatic", "damage": "10"}}


@pytest.fixture
def foe(owner, client):
    client.force_login(owner)
    campaign = make_campaign(owner, "5e")
    make_character(campaign, "Ana", weapons=ZAP, max_hp=500)
    return make_character(campaign, "<b>Rat</b>", "npc", ZAP, "reserve", max_hp=20)


def ask(client, foe, campaign=None, **row):
    fields = {f"foes-0-{name}": value for name, value in {"character": foe.pk, "count": 1, **row}.items()}
    return client.get(reverse("admin:characters_fight_difficulty"), {"campaign": campaign or foe.campaign_id, **fields})


def test_a_saved_fight_says_how_hard_it_is_without_scripts(client, foe):
    fight = Fight.objects.create(campaign=foe.campaign, name="Cellar")
    FightFoe.objects.create(fight=fight, character=foe, count=2)
    text = client.get(page("fight", "change", fight.pk)).text
    assert "about 4 rounds" in text
    assert "Assumes a rested party" in text
    assert "<b>Rat" not in text


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ({"count": 3}, "about 6 rounds"),
        ({"DELETE": "on"}, "Choose some foes."),
        ({"character": "9" * 30}, "Choose some foes."),
        ({"count": "many"}, "a count from 1 to 30"),
        ({"count": 31}, "a count from 1 to 30"),
    ],
)
def test_it_is_worked_out_before_saving(client, foe, row, said):
    assert said in ask(client, foe, **row).text


def test_another_gms_campaign_and_foes_are_not_weighed(client, foe, django_user_model):
    rival = django_user_model.objects.create_user("rival", is_staff=True)
    make_character(theirs := make_campaign(rival, "5e"), "Bo")
    client.force_login(rival)
    assert ask(client, foe).status_code == 404
    assert "Choose some foes." in ask(client, foe, theirs.pk).text
