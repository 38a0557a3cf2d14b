import json

import pytest

from .reading import attacks, json_of, noted, one


@pytest.fixture
def crab():
    return json_of("monsters.json")[0]


@pytest.mark.parametrize(("given", "defense", "corrected"), [(12, 15, True), (15, 15, False), (18, 18, False)])
def test_only_the_known_wrong_figure_is_corrected(crab, given, defense, corrected):
    basilisk = one(crab | {"index": "basilisk", "armor_class": given})
    assert (basilisk.sheet["defense"], noted(basilisk, "Corrected its AC to 15")) == (defense, corrected)


def test_a_misspelt_size_or_damage_type_gets_a_note(crab):
    draft = one(crab | {"size": "Smal", "damage_immunities": ["posion", "Sonic"]})
    assert ("size" in draft.sheet, draft.sheet["immune"]) == (False, ["thunder"])
    assert noted(draft, "its size, “smal”")
    assert noted(draft, "immune to “posion”")


def test_open5e_data_files_pack_their_actions_and_mark_them_up(crab):
    actions = [
        {"name": "Nip", "desc": "_Melee Weapon Attack:_ +3 to hit, reach 5 ft. _Hit:_ 3 (1d4+1) slashing damage."},
        {"name": "Foam", "desc": "All nearby make a DC 11 DEX save, taking 7 (2d6) acid damage on a failure."},
    ]
    del crab["actions"]
    draft = one([{"model": "api.monster", "fields": crab | {"actions_json": json.dumps(actions)}}])
    assert attacks(draft) == {
        "Nip": (3, "1d4+1[slashing]"),
        "Foam": ("DC 11 Dexterity save, for no damage", "2d6[acid]"),
    }
