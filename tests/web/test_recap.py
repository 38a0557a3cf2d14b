"""The recap: damage by character and by round, and the best and worst rolls."""

import pytest

from combat.scripted.demo import play_opening

from ..building import edit
from .party import FIREBALL, SWORD, Party
from .people import gm


@pytest.fixture
def t(owner, dice):
    return Party(owner, ana={"weapons": {"Sword": SWORD, "Fireball": FIREBALL}}, ogre={"max_hp": 200})


def recap(person, **query):
    return person.get("recap/", **query).context["recap"]


def by_round(found):
    return {fight.title: [(each.name, each.to_foes, each.to_party) for each in fight.rounds] for fight in found.fights}


def told(rolls):
    return [(each.name, [face.value for face in each.faces], each.what, each.result) for each in rolls]


def next_round(t):
    number = t.gm.sight.scene.fight.round
    while t.gm.sight.scene.fight.round == number:
        t.gm.do("next-turn/")


def test_each_fight_has_its_rounds_without_what_was_undone_or_came_between(t):
    t.fight(t.ana, t.ogre)
    t.adjust("damage", 5, t.ogre, t.bo)
    next_round(t)
    next_round(t)
    t.adjust("damage", 7, t.ogre)
    t.adjust("heal", 2, t.bo)
    t.adjust("damage", 9, t.ogre)
    assert t.gm.tap("Undo") == ""
    t.gm.do("end-fight/")
    t.adjust("damage", 1, t.ana)
    t.fight(t.ana, t.ogre)
    t.adjust("damage", 3, t.ana)
    assert by_round(recap(t.anas)) == {
        "Damage by round, fight 1": [("Round 1", 5, 5), ("Round 2", 0, 0), ("Round 3", 7, 0)],
        "Damage by round, fight 2": [("Round 1", 0, 3)],
    }
    assert 'aria-label="Round 3: 7 to foes, 0 to the party"' in t.anas.get("recap/").text


def test_a_fight_goes_on_from_the_last_session(t):
    t.fight(t.ana, t.ogre)
    t.adjust("damage", 5, t.ogre)
    t.gm.do("new-session/")
    t.adjust("damage", 6, t.ogre)
    t.anas.do("note/", text="A fight begins.")
    next_round(t)
    t.adjust("damage", 2, t.bo)
    assert by_round(recap(t.gm, session=1)) == {"Damage by round": [("Round 1", 5, 0)]}
    assert by_round(recap(t.gm)) == {"Damage by round": [("Earlier", 6, 0), ("Round 2", 0, 2)]}


def test_a_game_with_no_rounds_goes_by_exchanges(demo):
    campaign = demo("daggerheart")
    play_opening(campaign)
    found = recap(gm(campaign))
    assert by_round(found) == {
        "Damage by exchange": [("Exchange 1", 18, 17), ("Exchange 2", 11, 11), ("Exchange 3", 23, 0)]
    }
    assert found.totals == [(8, "rolls"), (1, "critical")]
    assert told(found.highlights.best) == [("Fitch", [8, 8], "Grafting knife at Poacher 1", "Critical, 23 damage")]


def test_the_best_and_worst_rolls_are_the_partys_and_go_by_the_die_that_counted(t, dice):
    dice.next(d20=[17, 1, 19, 20, 18, 10, 2, 20, 3, 20], d8=[1, 2, 3, 4, 5, 6, 7, 8], d6=[5, 5, 1, 1])
    t.anas.attack(t.ogre)
    t.anas.attack(t.ogre, advantage=1)
    t.bos.attack(t.ogre)
    t.bos.attack(t.ogre)
    t.bos.attack(t.ogre)
    t.bos.attack(t.ogre)
    assert t.anas.attack(t.ogre) == t.anas.tap("Undo") == ""
    t.gm.attack(t.bo, "Fireball", actor=t.ana)
    t.gm.attack(t.ana, actor=t.ogre)
    found = recap(t.anas).highlights
    assert told(found.best) == [
        ("Bo", [20], "Sword at Ogre", "Critical, 9 damage"),
        ("Ana", [19], "Sword at Ogre", "Hit, 4 damage"),
        ("Bo", [18], "Sword at Ogre", "Hit, 7 damage"),
    ]
    assert told(found.worst) == [
        ("Bo", [2], "Sword at Ogre", "Miss"),
        ("Bo", [3], "Dexterity save (Fireball)", "Failed, took 10"),
    ]


def test_secrets_stay_out_of_a_players_recap_and_of_the_one_that_the_gm_shares(t, dice):
    t.show(t.ogre, "hide")
    t.fight(t.ana, t.ogre)
    t.adjust("damage", 8, t.ogre)
    t.adjust("damage", 3, t.goblin)
    assert by_round(recap(t.gm)) == {"Damage by round": [("Round 1", 11, 0)]}
    for page in (t.anas.get("recap/"), t.gm.get("recap/", public="")):
        assert by_round(page.context["recap"]) == {"Damage by round": [("Round 1", 3, 0)]}
        assert "Ogre" not in page.text
    assert "Round 1: 3 to foes" in t.gm.get("export.md").text


def test_a_hero_who_has_been_deleted_stays_in_the_party(t):
    t.adjust("damage", 4, t.bo)
    t.bo.delete()
    assert {side: [each.name for each in scores] for side, scores in recap(t.gm).sides.items()} == {"The party": ["Bo"]}


def test_markdown_has_the_same_facts_and_names_stay_text(t, dice):
    edit(t.ana, name="*Ana*")
    t.fight(t.ana, t.ogre)
    dice.next(d20=[20], d8=[3, 4])
    t.anas.attack(t.ogre)
    facts = t.gm.get("export.md").text.partition("### What happened")[0]
    assert list(filter(None, facts.splitlines()))[2:] == [
        "### Best rolls",
        r"- **\*Ana\*** rolled 20: Sword at Ogre. Critical, 9 damage.",
        "### The party",
        r"- **\*Ana\*** dealt 9, took 0, 1 of 1 hit, dice +90%.",
        "### Foes",
        "- **Ogre** dealt 0, took 9.",
        "### Damage by round",
        "- Round 1: 9 to foes, 0 to the party.",
    ]
