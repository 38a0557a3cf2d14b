"""Takes the pictures of the README and the manual from the demo: `uv run pytest tests/browser/screenshots.py`."""

import base64
from pathlib import Path

from playwright.sync_api import expect

from combat.scripted.demo import play_opening
from tests.web import people

from .pages import attack_form, cards, dialog

DOCS = Path(__file__).parents[2] / "docs"
PHONE, TABLET = {"width": 375, "height": 760}, {"width": 1100, "height": 760}


def shot(page):
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    return page.screenshot(animations="disabled")


def save(browser, name, *rows):
    """Each row is a height, and the pictures that stand side by side at that height."""
    html = ""
    for height, *shots in rows:
        sources = (f"data:image/png;base64,{base64.b64encode(each).decode()}" for each in shots)
        images = "".join(f'<img style="height: {height}px; border-radius: 18px" src="{each}">' for each in sources)
        html += f'<div style="display: flex; justify-content: center; gap: 16px">{images}</div>'
    sheet = browser.new_page(viewport={"width": 2400, "height": 1600})
    sheet.set_content(f'<main style="display: inline-grid; gap: 16px; padding: 16px; background: #d8d3c4">{html}')
    sheet.locator("main").screenshot(path=DOCS / name)
    sheet.close()


def test_the_pictures(screens, browser, demo, dice):
    campaign = demo("5e")
    campaign.players_save = campaign.show_defense = True
    campaign.save()
    play_opening(campaign)
    cast = {each.name: each for each in campaign.characters.exclude(starts="reserve")}
    tam = screens.player(campaign, "Tam", PHONE, color_scheme="dark")
    orla = screens.player(campaign, "Orla", PHONE, color_scheme="light")
    join = shot(screens.open(campaign.join_path, PHONE, color_scheme="dark"))
    for name in ("Dagny", "Jory"):
        people.player(cast[name])
    playing, tv = shot(tam), shot(screens.tv(campaign, color_scheme="dark"))
    orla.get_by_role("link", name="Sheet").tap()
    expect(dialog(orla)).to_be_visible()
    sheet = shot(orla)
    orla.keyboard.press("Escape")

    master = people.gm(campaign)
    for _ in range(3):
        master.do("next-turn/")
    dice.next(d6=[5, 3, 6, 2])
    assert master.attack([cast["Orla"], cast["Dagny"]], "Spatter", cast["Slag Hulk"]) == ""
    dice.next(d20=[16], d6=[5, 3, 6, 2])
    master.do(next(iter(master.roster["Dagny"].prompts)).url)
    expect(cards(orla).last).to_contain_text("Saved")
    asked, gm = shot(orla), screens.gm(campaign, TABLET, color_scheme="light")
    expect(attack_form(gm)).to_contain_text("Fresh Slag")
    running = shot(gm)
    gm.goto(f"{gm.url}recap/")

    save(browser, "screens.png", (760, playing, asked, running), (600, join, tv, sheet))
    save(browser, "phone.png", (760, playing, asked, sheet))
    save(browser, "gm.png", (760, running))
    save(browser, "shared.png", (540, tv, shot(gm)))
