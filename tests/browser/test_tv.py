"""The shared screen: one large roll, and every living creature, all in view."""

import pytest
from playwright.sync_api import expect

from tests.building import make_character
from tests.web.party import CLUB, FIREBALL, Party

from .pages import cards, figure
from .test_screens import violations

KINDS = ("Hobgoblin Warlord", "Cinderbound Acolyte", "Ancient Barrow Wight", "Thornback Matriarch", "Drowned Herald")
HOMES = ("of the Sunken Kiln", "of Gallowmere Fen", "of the Ninth Seal", "from Blackwater Deep", "the Unforgiven")
HEROES = ("Seraphina Thistlewood-Vane", "Brannoch of the Iron Hills", "Isolde Ravensworth", "Maximilian Underbough")
OGRE = {"weapons": {"Club": CLUB, "Fireball": FIREBALL, "Multiattack": {"sequence": ["Club 3"]}}}

# For each piece of text on view: the size of its type, and whether any of it is cut off or lies over other text.
MEASURE = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const [faults, sizes, placed] = [[], {}, []];
    const inside = (a, b) =>
        a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 4 && a.bottom <= b.bottom + 4;
    const screen = new DOMRect(0, 0, innerWidth, innerWidth > 700 ? innerHeight : document.body.offsetHeight);
    while (walker.nextNode()) {
        const [parent, text] = [walker.currentNode.parentElement, walker.currentNode.data.trim()];
        if (!text || !parent.checkVisibility() || parent.closest(".unseen, [data-shown=no]")) continue;
        const range = document.createRange();
        range.selectNode(walker.currentNode);
        const [box, home] = [range.getBoundingClientRect(), parent.closest("li, section, header")];
        if (!inside(box, screen) || !inside(box, home.getBoundingClientRect())) faults.push(`cut: ${text}`);
        const meets = (b) =>
            box.left < b.right && b.left < box.right && box.top < b.bottom - 4 && b.top < box.bottom - 4;
        if (placed.some(([other, where]) => where !== home && meets(other))) faults.push(`overlaps: ${text}`);
        placed.push([box, home]);
        sizes[text] = Math.min(sizes[text] ?? Infinity, parseFloat(getComputedStyle(parent).fontSize));
    }
    return { faults, sizes };
}"""


@pytest.fixture
def t(owner, dice):
    return Party(owner, "5e", ogre=OGRE)


def large(tv):
    return tv.locator("[data-shown=large] > .large")


def crowd(t):
    """Thirty in all, in a fight, and some of them poisoned. Returns those with long names."""
    heroes = [t.hero(name) for name in HEROES]
    foes = [t.foe(f"{kind} {home}") for kind in KINDS for home in HOMES[:4]]
    foes += [t.foe(f"{kind} {HOMES[4]}") for kind in KINDS[:2]]
    t.fight(*foes, *heroes, t.ana, t.bo, t.goblin, t.ogre)
    t.gm.do("condition/", condition="poisoned", targets=[each.key for each in (*heroes[:2], *foes[::4])], lasts="")
    return heroes + foes


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1280, 720), (3840, 2160), (390, 844)])
def test_thirty_long_names_and_a_fireball_on_eight_are_all_in_view(screens, t, dice, width, height):
    named = crowd(t)
    tv = screens.tv(t.campaign, reduced_motion="reduce")
    tv.set_viewport_size({"width": width, "height": height})
    dice.next(d20=[2, 19] * 4, d6=[4, 4])
    assert t.gm.attack(named[:8], "Fireball", t.ogre) == ""
    expect(large(tv).get_by_role("listitem")).to_contain_text([each.name for each in named[:8]])
    expect(tv.locator("#roster > li")).to_have_count(30)
    measured = tv.evaluate(MEASURE)
    assert measured["faults"] == []
    assert min(measured["sizes"][each.name] for each in named) >= min(width / 100, height / 60)


def test_the_longest_names_and_the_longest_note_shrink_to_fit(screens, t):
    for number in range(26):
        t.foe(f"{chr(65 + number)} Keeper of the Nine Wailing Wells Beneath Old Mammonmoor")
    tv = screens.tv(t.campaign, reduced_motion="reduce")
    t.gm.do("note/", text="A long line of verse.\n" * 12 + "The end.")
    expect(large(tv)).to_contain_text("The end.")
    assert tv.evaluate(MEASURE)["faults"] == []


def test_the_large_roll_is_the_last_to_be_made_or_changed_and_lines_do_not_displace_it(screens, t, dice):
    tv = screens.tv(t.campaign)
    dice.next(d20=[15, 2], d8=[3])
    assert t.anas.attack(t.ogre) == t.bos.attack(t.goblin) == ""
    t.gm.do("condition/", condition="prone", targets=t.ogre.key, lasts="")
    expect(cards(tv).last).to_contain_text("Prone")
    expect(cards(tv).last).to_be_in_viewport(ratio=0.99)
    expect(large(tv)).to_contain_text("Miss")
    assert t.gm.tap("Undo", 0) == ""
    expect(large(tv)).to_contain_text("Undone Ana Sword → Ogre")
    expect(tv.locator("#announcer")).to_contain_text("Changed: Undone. Ana")
    expect(cards(tv)).to_have_count(3)
    assert violations(tv) == []


def test_a_hit_is_coloured_and_marked_by_whose_side_it_helps(screens, t, dice):
    tv, looks = screens.tv(t.campaign, color_scheme="dark"), []
    look = "(word) => [getComputedStyle(word).color, getComputedStyle(word, '::before').content]"
    for actor, target, face in ((t.ana, t.ogre, 15), (t.bo, t.ogre, 20), (t.goblin, t.ana, 15), (t.ogre, t.bo, 20)):
        dice.next(d20=[face])
        assert t.gm.attack(target, "Sword" if actor.role == "pc" else "Club", actor) == ""
        expect(large(tv).locator(".headline b").first).to_have_text(actor.name)
        looks.append(large(tv).locator(".word").evaluate(look))
    green, gold, red = ["rgb(114, 211, 157)", '"▲"'], ["rgb(240, 180, 76)", '"★"'], ["rgb(245, 133, 128)", '"▼"']
    assert looks == [green, gold, red, red]


@pytest.mark.parametrize(("motion", "animation"), [("no-preference", "tumble"), ("reduce", "none")])
def test_a_new_die_tumbles_unless_the_device_asks_for_no_motion(screens, t, motion, animation):
    tv = screens.tv(t.campaign, reduced_motion=motion)
    assert t.anas.attack(t.ogre) == ""
    expect(large(tv).locator(".thrown .d20")).to_have_css("animation-name", animation)


def test_the_qr_code_gives_way_when_everyone_is_seated_and_returns_for_a_free_seat(screens, t):
    qr = screens.tv(t.campaign).get_by_role("img", name="QR code")
    assert t.anas.viewer
    assert qr.bounding_box()["width"] > 500
    assert t.bos.viewer
    expect(qr).to_be_hidden()
    t.gm.do("invite/", do=f"remove {t.bo.key}")
    expect(qr).to_be_visible()


def test_a_tile_follows_its_creature_and_a_dead_foes_goes(screens, t):
    tv = screens.tv(t.campaign)
    make_character(t.campaign, "Cy", max_hp=9)
    expect(figure(tv, "Cy")).to_contain_text("9/9")
    for each in (t.goblin, t.ana):
        t.gm.submit(f"adjust/?character={each.key}", amount="20")
    expect(figure(tv, "Ana")).to_contain_text("down")
    expect(tv.locator("#roster .name")).to_have_text(["Ana", "Bo", "Cy", "Ogre"])


def test_with_no_script_the_latest_roll_is_the_large_one(screens, t, dice):
    dice.next(d20=[15, 2])
    assert t.anas.attack(t.ogre) == t.bos.attack(t.goblin) == ""
    tv = screens.open(t.campaign.tv_path, {"width": 1920, "height": 1080}, java_script_enabled=False)
    expect(tv.locator(".large:visible")).to_contain_text("Bo Sword → Goblin")
