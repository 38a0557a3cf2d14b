"""Run as a module: sets up the database that the environment names, and prints the keys to it as JSON."""

import json
import os

import django

PASSWORD = "a long password"
FULL = 900


def seed():
    from django.contrib.auth.models import User
    from django.test import Client

    from characters.models import Seat
    from config.hosting.database import migrate, settle
    from tests.building import make_campaign, make_character

    migrate()
    owner = User.objects.create_superuser("owner", password=PASSWORD)
    campaign = make_campaign(owner, "bg3")
    pin = {"Pin": {"damage": "1[piercing]", "attack_bonus": 30}}
    heroes = [make_character(campaign, name, weapons=pin) for name in ("Wren", "Tam", "Odo")]
    ogre = make_character(campaign, "Ogre", "npc", max_hp=FULL)
    client = Client()
    client.force_login(owner)
    keys = {
        "owner": owner.pk,
        "key": campaign.key,
        "tv": campaign.tv_code,
        "session": client.cookies["sessionid"].value,
        "foe": ogre.key,
        "heroes": [
            {"key": each.key, "weapon": each.weapons.get().key, "seat": Seat.objects.create(character=each).secret}
            for each in heroes
        ],
    }
    settle()
    return keys


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    print(json.dumps(seed()))
