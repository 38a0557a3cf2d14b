"""Numbered copies of a foe."""

import pytest

from characters.copies import Batch, Pattern, make_copies
from characters.library.adding import add_to_campaign
from characters.library.models import LibraryCreature
from characters.models import Weapon
from characters.presence import presence_of

from .party import CLUB, Party


@pytest.fixture
def party(owner):
    return Party(owner, "5e")


def add(party, foe, *batches):
    key = party.campaign.pk
    made = make_copies(key, [Batch(Pattern.of(foe), *each) for each in batches], presence_of(key))
    return [[copy.name for copy in copies] for copies in made]


def hidden_names(party):
    return list(party.campaign.characters.filter(starts="hidden").values_list("name", "alias"))


def test_a_visible_copy_follows_those_seen_and_the_hidden_one_makes_way(party):
    snatcher = party.foe("Snatcher", starts="reserve", alias="Shape")
    assert add(party, snatcher, (2, True), (3, False)) == [
        ["Snatcher 4", "Snatcher 5"],
        ["Snatcher 1", "Snatcher 2", "Snatcher 3"],
    ]
    assert add(party, snatcher, (1, False)) == [["Snatcher 4"]]
    assert hidden_names(party) == [("Snatcher 6", "Shape 6"), ("Snatcher 5", "Shape 5")]


def test_the_only_one_in_sight_has_no_number_though_another_hides(party):
    lurker = party.foe("Lurker", starts="hidden")
    assert add(party, lurker, (1, False)) == [["Lurker"]]
    lurker.refresh_from_db()
    assert (lurker.name, lurker.group) == ("Lurker 2", "Lurker")


def test_the_departed_do_not_count_and_the_defeated_do(party):
    assert add(party, party.goblin, (2, False)) == [["Goblin 2", "Goblin 3"]]
    party.show(party.campaign.characters.get(name="Goblin 3"), "leave")
    second = party.campaign.characters.get(name="Goblin 2")
    party.adjust("damage", 99, second)
    assert presence_of(party.campaign.pk).defeated == {second.key}
    assert add(party, party.goblin, (1, False)) == [["Goblin 3"]]


def test_the_longest_name_leaves_room_for_its_number(party):
    foe = party.foe("x" * 60)
    assert add(party, foe, (1, False)) + add(party, foe, (1, False)) == [["x" * 55 + " 2"], ["x" * 55 + " 3"]]


def test_the_library_goes_by_what_the_log_has_revealed_and_keeps_one_key_for_a_weapon(party, owner):
    rat = LibraryCreature.objects.create(owner=owner, ruleset="5e", name="Rat")
    rat.attacks.create(name="Bite", stats=CLUB)
    first, *_ = add_to_campaign({rat: 3}, party.campaign, "hidden")
    party.show(first, "reveal")
    assert [each.name for each in add_to_campaign({rat: 1}, party.campaign, "table")] == ["Rat 2"]
    assert [name for name, _ in hidden_names(party)] == ["Rat 1", "Rat 4", "Rat 3"]
    assert len({each.key for each in Weapon.objects.filter(name="Bite")}) == 1
