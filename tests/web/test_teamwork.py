"""Daggerheart's tag teams, group actions, Help and countdowns, from the phones."""

from types import SimpleNamespace

import pytest

from combat.archive.verify import differences
from combat.log.scene import scene_of
from tests.building import make_campaign, make_character

from .people import gm, player


@pytest.fixture
def table(owner):
    campaign = make_campaign(owner, "daggerheart")
    ash, bryn, cai = (make_character(campaign, name, weapons={"Axe": {"damage": "d8"}}) for name in ("A", "B", "C"))
    foe = make_character(campaign, "Ogre", "npc", max_hp=9, defense=13, major=8, severe=15)
    table = SimpleNamespace(campaign=campaign, gm=gm(campaign), foe=foe, partner=bryn.key)
    table.ash, table.bryn, table.cai = map(player, (ash, bryn, cai))
    table.of = lambda phone: scene_of(campaign.pk).creature(phone.viewer.character)
    table.ash.do("step/?track=hope&by=1")
    yield table
    assert differences(campaign.pk) == []
