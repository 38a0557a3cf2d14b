from playwright.sync_api import expect

from ..web.party import Party
from ..web.test_stat_blocks import PRINTED


def test_the_gm_taps_a_stat_blocks_dice_and_difficulties(screens, owner):
    t = Party(owner, "5e", goblin={"printed": PRINTED, "notes": "Fears geese."})
    gm = screens.gm(t.campaign)
    block = gm.get_by_role("region", name="Stat block and notes")
    block.get_by_role("button", name="2d6 + 1").click()
    expect(gm.get_by_role("article")).to_contain_text("2d6+1")
    block.get_by_role("link", name="DC 12 Constitution saving").click()
    expect(gm.get_by_role("dialog").get_by_label("Difficulty")).to_have_value("12")
    expect(gm.get_by_role("dialog").get_by_role("radio", name="Constitution save")).to_be_checked()
