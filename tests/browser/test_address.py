"""The GM finds that phones cannot open the link, and chooses another of the laptop's addresses."""

from playwright.sync_api import expect

from tests.building import make_campaign

from .pages import dialog


def test_invite_and_an_open_tv_follow_the_address_that_the_gm_taps(screens, owner, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    settings.LAN_ADDRESSES = {"192.168.56.2": "VirtualBox Host-Only Network", "10.0.0.23": "Wi-Fi"}
    campaign = make_campaign(owner, "bg3")
    gm, tv = screens.gm(campaign), screens.tv(campaign)
    link = screens.origin.replace("table.test", "10.0.0.23") + campaign.join_path

    gm.get_by_role("link", name="Invite").click()
    wifi = dialog(gm).get_by_role("button", name="10.0.0.23 Wi-Fi")
    wifi.click()
    expect(wifi).to_have_attribute("aria-current", "true")
    expect(dialog(gm).get_by_role("link", name=link)).to_be_visible()
    # It asks for its link every few seconds.
    expect(tv.get_by_role("region", name="Join")).to_contain_text(link, timeout=60_000)
