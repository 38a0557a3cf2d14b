"""`tohit play`."""

import json
import os
import subprocess
import sys

import pytest

from characters.models import Campaign
from combat.rules.errors import RulesError
from combat.scripted import play_fight

from .fights import cases, fight, play, step

pytestmark = pytest.mark.django_db

ANA = {"name": "Ana", "role": "pc", "max_hp": 20, "defense": 12, "weapons": [{"name": "Sword", "damage": "1d8"}]}
OGRE = {"name": "Ogre", "max_hp": 50, "weapons": [{"name": "Club", "attack_bonus": 4, "damage": "1d6"}]}
SWING = {"do": "use", "by": "Ana", "what": "Sword", "at": ["Ogre"]}
BLOCK = """Fen Lurker
Medium undead
Armor Class 13
Hit Points 22 (5d8)
STR DEX CON INT WIS CHA
13 (+1) 15 (+2) 10 (+0) 7 (-2) 10 (+0) 6 (-2)
Actions
Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage.
"""


@pytest.mark.parametrize("case", cases("fights") + cases("mistakes"), ids=lambda case: case["name"])
def test_each_case_gives_its_answers(case):
    assert len(play(case)) == len(case["steps"])


def test_an_import_with_a_count_is_numbered_and_each_copy_has_a_turn():
    answers = fight(
        "5e",
        [ANA, {"import": BLOCK, "count": 2, "tracks": {"hp": 9}, "conditions": ["prone"]}],
        step("start", {"Fen Lurker 1": {"hp": 9, "has": ["prone"]}}, order=["Fen Lurker 2", "Ana", "Fen Lurker 1"]),
        step("use", {"Ana": {"hp": 14}}, by="Fen Lurker 2", what="bite", at="Ana", d20=[19, 18], d6=[4]),
        step("next"),
        step("next"),
    )
    assert [each["table"]["turn"] for each in answers] == ["Fen Lurker 2", "Fen Lurker 2", "Ana", "Fen Lurker 1"]
    assert answers[1]["results"][0].items() >= {"verdict": "hit", "total": 22, "damage": 6, "target": "Ana"}.items()


def test_every_kind_of_step_can_be_undone_in_turn():
    steps = [
        step("start", order=["Ogre", "Ana"]),
        step("use", {"Ana": {"hp": 14}}, by="Ogre", what="Club", at="Ana", d20=[10], d6=[6]),
        step("react", {"Ana": {"hp": 20, "has": ["Shield"]}}, by="Ana", what="Shield"),
        step("fix", {"Ana": {"hp": 14}}, step=2, options={"bonus": "5"}),
        step("next", {"Ana": {"lacks": ["Shield"]}}),
        step("effect", {"Ana": {"has": ["Bless"]}}, at="Ana", what="Bless", adds={"attack": "1d4"}, rounds=2),
        step("set", {"Ogre": {"hp": 7}}, at="Ogre", tracks={"hp": 7}),
        step("temporary", {"Ana": {"temp_hp": 3}}, at="Ana", amount=3),
        step("remove", {"Ana": {"lacks": ["Bless"]}}, at="Ana", what="Bless"),
        step("end", {"table": {"turn": None}}),
        step("rest", {"Ana": {"hp": 20}}, what="long"),
    ]
    undoing = [step("undo", step=number) for number in range(len(steps), 1, -1)]
    answers = fight("5e", [ANA | {"feats": ["shield_spell"]}, OGRE], *steps, *undoing, step("undo", step=1))
    states = [(each["cast"], each["table"]) for each in answers]
    assert states[len(steps) : -1] == states[len(steps) - 2 :: -1]
    assert answers[-1]["table"] == {"round": 0, "turn": None}


def test_a_spotlight_follows_the_order_and_a_foe_costs_fear():
    cast = [ANA, OGRE]
    turns = [step("start", order=["Ana", "Ogre"]), step("next", {"table": {"turn": "Ogre", "fear": 1}})]
    assert fight("daggerheart", cast, *turns, step("next"), table={"fear": 2})[-1]["table"]["turn"] == "Ana"


def test_others_stands_for_faces_that_are_not_listed_and_no_die_shows_more_than_it_can():
    answers = fight("5e", [ANA, OGRE], SWING | {"others": 15}, SWING | {"faces": {"d20": [12]}, "others": 2})
    assert [each["cast"]["Ogre"]["hp"] for each in answers] == [42, 40]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"do": "ues"}, "Unknown step “ues”. Did you mean “use”?"),
        (SWING | {"by": "Anna"}, "Unknown character “Anna”. Did you mean “Ana”?"),
        (SWING | {"what": "Axe"}, "Choose from: Sword."),
        (SWING | {"option": {}}, "Did you mean “options”?"),
        (SWING | {"options": {"advantage": "much"}}, "options: advantage: “much” is not a whole number."),
        (SWING | {"faces": {"d20": [15]}}, "Too few faces: none is left for Damage d8."),
        (SWING | {"faces": {"d20": [2, 3]}}, "Too many d20 faces: 3 not used."),
        (SWING | {"faces": {"d20": [21]}}, "out of range"),
        (SWING | {"at": 7}, "at: Expected"),
        ({"do": "damage", "at": "Ana"}, "“damage” needs “amount”."),
        ({"do": "damage", "at": "Ana", "amount": "1d"}, "number of sides"),
        ({"do": "undo", "step": 2}, "There is no step 2 before this one."),
        ("next", "A step is a JSON object"),
    ],
)
def test_a_bad_step_is_named_with_its_cause(wrong, message):
    with pytest.raises(RulesError, match=r"^step 2: ") as error:
        play_fight({"ruleset": "5e", "cast": [ANA, OGRE], "steps": [SWING, wrong]})
    assert message in str(error.value)
    assert not Campaign.objects.exists()


@pytest.mark.parametrize(
    ("cast", "message"),
    [
        ([ANA, ANA], "Two of the cast are called “Ana”"),
        ([OGRE, {"role": "pc"}], "cast 2: Give each character and weapon a “name”"),
        ([ANA | {"strenght": 3}], "Did you mean “strength”?"),
        ([ANA | {"weapons": [{"name": "Axe"}]}], "cast 1: Axe: damage: Give the damage"),
        ([ANA | {"tracks": {"hp": 21}}], "Ana: tracks: “21” is out of range"),
        ([{"import": "a shopping list"}], "cast 1: "),
    ],
)
def test_a_bad_cast_is_named_with_its_cause(cast, message):
    with pytest.raises(RulesError) as error:
        play_fight({"ruleset": "5e", "cast": cast, "steps": []})
    assert message in str(error.value)


def test_the_command_answers_each_line_and_touches_none_of_the_users_data(tmp_path):
    good = json.dumps({"ruleset": "5e", "cast": [ANA, OGRE], "steps": [SWING | {"others": 12}]})
    environment = os.environ | {"TOHIT_DATA_DIR": str(tmp_path / "data"), "DATABASE_URL": "nonsense"}
    command = [sys.executable, "manage.py", "play"]
    done = subprocess.run(command, input=f"{good}\n[]\n{good}\n", env=environment, capture_output=True, text=True)
    first, second, third = map(json.loads, done.stdout.splitlines())
    assert (first["steps"][0]["cast"]["Ogre"]["hp"], third) == (42, first)
    assert second == {"error": "A fight must be a JSON object, not “[]”."}
    assert (done.returncode, "line 2" in done.stderr, list(tmp_path.iterdir())) == (1, True, [])
