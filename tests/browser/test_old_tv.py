"""A TV with Chromium 85 shows just what a new one does."""

import pytest
from playwright.sync_api import expect

from combat.rules.registry import rulesets
from tests.web import people

from .old_chromium import make_old, understood
from .pages import cards

LOOKS = """() => {
    const all = [...document.querySelectorAll("#banner, header, header *, main, main *")];
    const styles = ["color", "backgroundColor", "borderLeftColor", "font", "textDecorationLine", "textAlign"];
    return all.filter((each) => each.getClientRects().length).map((each) => {
        const { x, y, width, height } = each.getBoundingClientRect();
        const style = getComputedStyle(each);
        const box = [x, y, width, height].map(Math.round);
        return [each.tagName, each.getAttribute("class"), ...box, ...styles.map((name) => style[name])].join(" ");
    });
}"""


def test_what_an_old_browser_does_not_understand_is_dropped():
    css = "a, b:has(i) { top: 0 } p { height: 1vh; height: 1dvh; inset: 0 } @media print { :is(a) { top: 0 } }"
    assert understood(css).split() == ["p", "{height:", "1vh}", "@media", "print", "{}"]


@pytest.mark.parametrize("ruleset", rulesets())
def test_an_old_tv_looks_like_a_new_one_and_keeps_the_newest_card_in_view(screens, demo, dice, ruleset):
    campaign = demo(ruleset)
    new, old = (screens.tv(campaign, reduced_motion="reduce") for _ in range(2))
    make_old(old.context)
    old.reload()
    expect(old.locator("body[data-live]")).to_be_attached()
    assert old.evaluate("typeof document.body.replaceChildren") == "undefined"
    assert old.evaluate(LOOKS) == new.evaluate(LOOKS)

    gm = people.gm(campaign)
    hero, foe = (campaign.characters.filter(role=role).exclude(starts="hidden").first() for role in ("pc", "npc"))
    assert gm.post("new-session/") == ""
    for face in (1, 19, 20, 2, 15, 18):
        dice.next(d20=[face, face])
        assert gm.attack(foe, actor=hero) == ""
        if face > 15:
            assert gm.post(gm.offer("Undo")) == ""
    assert gm.post("note/", text="The last word.") == ""
    for tv in (new, old):
        expect(cards(tv).last).to_contain_text("The last word.")
        expect(cards(tv).last).to_be_in_viewport(ratio=0.99)
        expect(cards(tv).first).not_to_be_in_viewport()
    assert old.evaluate(LOOKS) == new.evaluate(LOOKS)
