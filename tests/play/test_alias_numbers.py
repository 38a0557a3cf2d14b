"""Foes that share an alias keep the numbers that players have seen."""

from combat.log.scene import scene_of
from tests.building import make_campaign, make_character
from tests.web import people


def test_a_foe_keeps_its_number_when_the_first_of_its_alias_is_cleared_away(owner):
    campaign = make_campaign(owner, "psr")
    make_character(campaign, "Ana")
    foes = [make_character(campaign, name, "npc") for name in ("Bat", "Cat", "Rat")]
    for foe in foes:
        foe.alias = "Shape"
        foe.save()
    gm, tv = people.gm(campaign), people.screen(campaign)
    gm.do("start-fight/")
    gm.do("adjust/", how="damage", amount="1", targets=[each.key for each in foes])
    gm.do("adjust/", how="damage", amount="99", targets=[foes[0].key])
    gm.do("end-fight/")
    scene = scene_of(campaign.pk)
    assert not scene.is_present(foes[0].key)
    assert [scene.alias(each.key) for each in foes] == ["Shape", "Shape 2", "Shape 3"]
    (card,) = [each for each in tv.cards if len(each.rows) == 3]
    assert [row.target for row in card.rows] == ["Shape", "Shape 2", "Shape 3"]
