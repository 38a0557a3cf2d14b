"""No page shows notation that the app wrote."""

import html
import re

import pytest

from combat.display.statuses import status_tags
from combat.rules.registry import find_ruleset, rulesets
from tests.building import make_character

from .party import SWORD
from .people import gm, player, screen

NOTATION = re.compile(r"d\d+(?:r[ora]|xo|!|min|max|[kd][hl])\S*|[\d)]\\?\[[a-z/ ]+\\?\]")
FANCY = "2d6ro<=2min2+1d8![fire]+3d4kh2[cold]"
HERO = {"class": "cleric", "level": 9, "max_hp": 900, "wisdom": 18, "slots": [9] * 9}


def notation_in(page):
    """In what is read or spoken. Help on what to type, and a field's own value, may have it."""
    page = re.sub(r'<p[^>]*id="[^"]*helptext"[^>]*>.*?</p>', "", page, flags=re.DOTALL)
    spoken = re.findall(r'(?:aria-label|title)="([^"]*)"', page)
    return NOTATION.findall(html.unescape(" ".join((re.sub(r"<[^<>]*>", " ", page), *spoken))))


def on_pages(person, *paths):
    replies = [person.get(path) for path in paths]
    assert {each.status_code for each in replies} == {200}
    return [found for each in replies for found in notation_in(each.text)]


def use_everything(master, actor, friend, foe):
    """Returns the notation that was seen on the way, and the names of what was used."""
    found, used = [], set()
    for weapon in master.sight.scene.weapons(actor.key):
        target = actor if weapon.stats.whom == "self" else friend if weapon.stats.helps else foe
        chosen = {"actor": actor.key, "weapon": weapon.key, "target": target.key}
        chosen |= {"amount": 1} if weapon.stats.pool else {}
        if not master.post("attack/", **chosen):
            used.add(weapon.name)
        # The next spell may end this one's effect.
        effects = " ".join(each.details for each in status_tags(master.sight, target.key))
        found += notation_in(master.reply.text) + notation_in(effects)
    return found + on_pages(master, f"sheet/?character={actor.key}", "cards/"), used


def test_the_search_finds_notation():
    assert notation_in('<p title="2d6ro&lt;=2">1d8[fire], 4d6kh3, 1d8+3 fire</p>') == ["8[fire]", "d6kh3,", "d6ro<=2"]


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_every_demo_weapon(demo, dice, ruleset):
    campaign = demo(ruleset)
    master, found = gm(campaign), []
    dummy = make_character(campaign, "Dummy", "npc", max_hp=900, defense=1)
    cast = {each.group or each.name: each for each in campaign.characters.exclude(pk=dummy.pk)}
    for each in cast.values():
        actor = make_character(campaign, f"Second {each.name}", each.role)
        actor.sheet = each.sheet
        actor.save()
        for weapon in each.weapons.all():
            actor.weapons.create(name=weapon.name, stats=weapon.stats)
        seen, used = use_everything(master, actor, actor, dummy)
        assert used, each.name
        found += seen
    phone = player(campaign.characters.filter(role="pc").last())
    assert found + on_pages(phone, "", "sheet/", "log/", "recap/", "export.md") + on_pages(screen(campaign), "") == []


@pytest.mark.parametrize("ruleset", [key for key, rules in rulesets().items() if rules.catalogue])
def test_every_ability_in_the_catalogue(party, ruleset):
    t, rules, found, used = party(ruleset, ogre={"max_hp": 9_000, "defense": 1}), find_ruleset(ruleset), [], set()
    sheet = {name: value for name, value in HERO.items() if name in rules.sheet.fields and name != "class"}
    names, chosen = list(rules.catalogue), set()
    for first in range(0, len(names), 8):
        hero = t.hero(f"Hero {first}", **sheet, abilities=names[first : first + 8])
        seen, by_hero = use_everything(t.gm, hero, hero, t.ogre)
        found, used = found + seen, used | by_hero
        chosen |= {each.name for each in t.gm.sight.scene.weapons(hero.key)}
    found += on_pages(t.anas, "", "export.md", "export.csv")
    assert (found, chosen - used) == ([], set())


def test_what_people_typed_is_shown_in_words(party, dice):
    torch = SWORD | {"damage": FANCY, "text": "It burns for 2d6ro1[fire]."}
    t = party("5e", ana={"weapons": {"Torch": torch}}, ogre={"max_hp": 900, "defense": 1})
    t.bless(t.ana, attack="2d4kh1", damage="1d6ro1[radiant]")
    dice.next(d20=[15])
    assert t.anas.attack(t.ogre, bonus="-2d4kl1") == t.anas.fix(extra_damage="2d6min3[acid]") == ""
    t.anas.do("attack/", weapon=t.ana.weapons.get().key, target=t.ogre.key, bonus="2d4kh1", real="on")
    assert (len(t.anas.asked), notation_in(t.anas.reply.text)) == (5, [])
    t.anas.do("dice/", dice="4d6kh3")
    t.adjust("damage", "2d6ro<=2[fire]", t.ogre)
    t.adjust("heal", "2d4dl1", t.ana)
    assert t.gm.fix(notation="3d4dl1") == ""
    for person in (t.anas, t.gm):
        assert on_pages(person, "", f"sheet/?character={t.ana.key}", "log/", "recap/", "export.md", "export.csv") == []
    assert "4d6, keeping the highest 3" in t.bos.get("export.md").text
    sheet = t.anas.get("sheet/").text
    assert "+2d4 (keeping the highest) to attacks" in sheet
    assert 'value="2d6ro1[fire]">Throw 2d6 fire, rerolling 1s<' in sheet


def test_great_weapon_fighting_reads_as_the_rulebook_has_it(party, dice):
    sword = {"damage": "2d6[slashing]", "traits": ["two_handed"]}
    t = party("bg3", ana={"weapons": {"Greatsword": sword}, "feats": ["great_weapon_fighting"]})
    dice.next(d20=[19])
    t.anas.attack(t.ogre)
    assert t.tv.cards[-1].rows[0].damage_terms[0].text == "2d6, rerolling 1s and 2s"
