"""What the shared screen is given: its tiles, who is next, and each card's line."""

import pytest

from combat.display.tv import tile_of, tiling_of, turn_of
from combat.display.tv_cards import TvCard

from .party import CLUB, FIREBALL, Party


@pytest.fixture
def t(owner, dice):
    return Party(owner, "5e", ogre={"weapons": {"Club": CLUB, "Fireball": FIREBALL}})


def names(t):
    return [tile_of(t.tv.sight, keys).name for keys in tiling_of(t.tv.sight).shown]


def order(t):
    turn = turn_of(t.tv.sight)
    return (turn.round, turn.name, *turn.next)


def fell(t, character):
    assert t.gm.submit(f"adjust/?character={character.key}", amount=str(character.sheet["max_hp"])) == ""


def test_the_party_comes_first_and_stays_when_down_and_a_fallen_foe_is_only_counted(t):
    t.fight(t.ogre, t.bo, t.goblin, t.ana)
    assert names(t) == ["Bo", "Ana", "Ogre", "Goblin"]
    fell(t, t.goblin)
    fell(t, t.bo)
    assert (names(t), tiling_of(t.tv.sight).fallen, order(t)) == (["Bo", "Ana", "Ogre"], 1, (1, "Ogre", "Bo", "Ana"))


def test_past_thirty_copies_share_a_tile(t):
    rats = [t.foe(f"Rat {number}") for number in range(1, 27)]
    assert len(names(t)) == 30
    t.foe("Rat 27")
    t.afflict(rats[3], "prone")
    t.gm.submit(f"adjust/?character={rats[5].key}", amount="1")
    tile = tile_of(t.tv.sight, tiling_of(t.tv.sight).shown[-1])
    assert (tile.name, tile.health, tile.tags) == ("Rat ×27", "26 unhurt, 1 hurt", ("Prone ×1",))


def test_foes_with_no_room_are_counted_but_the_one_who_acts_is_shown(t):
    foes = [t.foe(f"Cultist {number} of the Kiln") for number in range(30)]
    t.fight(t.ana, t.bo, t.goblin, t.ogre, *foes)
    assert foes[-1].name not in names(t)
    for _ in range(33):
        t.gm.do("next-turn/")
    assert (len(names(t)), names(t)[-1]) == (30, foes[-1].name)
    assert "and 4 more foes" in t.tv.get().text


@pytest.mark.parametrize("place", range(5))
def test_a_hidden_foes_turn_changes_nothing_on_the_screen(t, place):
    lurker, seen = t.foe("Lurker", starts="hidden"), [t.ana, t.goblin, t.bo, t.ogre]
    t.fight(*seen[:place], lurker, *seen[place:])
    said = []
    for _ in range(10):
        before = t.tv.stream().partition('<div id="header"')[2]
        t.gm.do("next-turn/")
        if t.gm.status.turn.startswith("Lurker"):
            assert "Round" in before
            assert t.tv.stream().partition('<div id="header"')[2] == before
        else:
            said.append(order(t)[1:])
    assert set(said) == {
        ("Ana", "Goblin", "Bo"),
        ("Goblin", "Bo", "Ogre"),
        ("Bo", "Ogre", "Ana"),
        ("Ogre", "Ana", "Goblin"),
    }


def test_one_who_has_acted_is_not_next_however_the_order_changes(t):
    t.fight(t.ana, t.goblin, t.bo, t.ogre)
    t.gm.do("next-turn/")
    assert t.gm.submit("initiative/", **{t.bo.key: 99, t.ogre.key: 1, t.ana.key: 50}) == ""
    assert order(t) == (1, "Goblin", "Bo", "Ogre")


def test_with_a_spotlight_nobody_is_next(owner, dice):
    t = Party(owner, "daggerheart")
    t.gm.do("start-fight/")
    t.gm.do(f"spotlight/?character={t.bo.key}")
    assert order(t) == (0, "Bo")


def test_a_cards_line_lists_a_few_results_and_counts_many(t, dice):
    dice.next(d20=[15, 19, 2, 19, 2, 2, 2], d8=[3], d6=[4] * 4)
    assert t.anas.attack(t.ogre) == ""
    for targets in ([t.ana, t.bo], [t.ana, t.bo, t.goblin, t.foe("Imp")]):
        assert t.gm.attack(targets, "Fireball", t.ogre) == ""
    assert [(TvCard(card).outcome, TvCard(card).fortune) for card in t.tv.cards] == [
        ("Hit, 5 slashing", "good"),
        ("Ana Saved, 4 fire; Bo Failed, 8 fire", "bad"),
        ("1 saved, 3 failed", "bad"),
    ]
