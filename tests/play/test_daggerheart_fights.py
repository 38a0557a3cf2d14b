"""Teamwork, abilities, armor and countdowns in Daggerheart, played as fights."""

import pytest

from combat.rules.errors import RulesError
from combat.rules.registry import find_ruleset
from combat.rules.samples import samples

from .fights import fight, step

pytestmark = pytest.mark.django_db

PC = {"role": "pc", "max_hp": 6, "major": 7, "severe": 13, "armor_score": 2}
FRIENDLY = {"whom": "ally", "resolution": "automatic"}
SALVE = {"name": "Salve", **FRIENDLY, "does": "healing", "damage": "1", "plus": "tier", "spends": "Hope", "cost": 2}
VANISH = {"name": "Vanish", **FRIENDLY, "whom": "self", "does": "nothing", "inflicts": ["hidden"], "spends": "Stress"}
BURST = {"name": "Burst", "resolution": "save_half", "save": "agility_reaction", "damage": "14", "spends": "Fear"}
EMBERS = {"name": "Embers", "resolution": "automatic", "does": "nothing", "each_turn": "7"}
STING = {"name": "Sting", "does": "nothing", "then_save": "strength_reaction", "then_damage": "7"}
DREAD = {"name": "Dread", "resolution": "automatic", "does": "nothing", "changes": "Stress", "change": 3}
ASH = PC | {"name": "Ash", "stress": 2, "tracks": {"hope": 4}, "weapons": [{"name": "Axe", "damage": "d8+3"}]}
BRYN = PC | {"name": "Bryn", "weapons": [{"name": "Bow", "damage": "d10+2"}, {"name": "Rod", "damage": "d6[magic]"}]}
OGRE = {"name": "Ogre", "max_hp": 9, "defense": 13, "major": 8, "severe": 15}
CAST = [
    ASH | {"abilities": [SALVE, VANISH]},
    BRYN,
    PC | {"name": "Cai"},
    OGRE | {"abilities": [BURST, EMBERS, STING, DREAD]},
]
AXE = {"by": "Ash", "what": "Axe", "at": "Ogre"}
TOGETHER = AXE | {"with": "Bryn"}


def play(*steps, cast=CAST):
    return fight("daggerheart", cast, *steps, table={"fear": 2})


def test_a_tag_team_is_one_blow_and_with_fear_gives_the_gm_one_for_each():
    after = {"Ogre": {"hp": 6}, "Ash": {"hope": 1, "tag_team": 0}, "Bryn": {"hope": 2}, "table": {"fear": 4}}
    before = {"Ogre": {"hp": 9}, "Ash": {"hope": 4, "tag_team": 1}, "table": {"fear": 2}}
    first, _ = play(step("use", after, **TOGETHER, d12=[2, 1, 5, 9], d8=[6], d10=[6]), step("undo", before, step=1))
    assert [(each["total"], each["damage"]) for each in first["results"]] == [(14, 17), (3, 0)]


def test_a_tag_teams_critical_is_one_for_both():
    after = {"Ash": {"hope": 2, "stress": 0}, "Bryn": {"hope": 3, "stress": 0}}
    stressed = [step("set", at=name, tracks={"stress": 1}) for name in ("Ash", "Bryn")]
    answers = play(*stressed, step("use", after, **TOGETHER, d12=[2, 1, 3, 3], d8=[1], d10=[1]))
    assert answers[-1]["results"][0]["damage"] == 4 + 3 + 18


def test_the_first_roll_stands_until_the_partner_joins_and_either_roll_can_count():
    play(
        step(
            "use", {"Ogre": {"hp": 8}, "table": {"fear": 3}}, **AXE, options={"partner": ["Bryn"]}, d12=[4, 9], d8=[2]
        ),
        step("join", refused=True, by="Cai"),
        step("join", {"Ogre": {"hp": 7}, "Bryn": {"hope": 3}, "table": {"fear": 2}}, by="Bryn", what="Rod", others=4),
        step("join", refused=True, by="Bryn"),
        step("swap", {"Ogre": {"hp": 7}, "Bryn": {"hope": 2}, "table": {"fear": 4}}),
        step("fix", {"Ogre": {"hp": 8}, "Ash": {"hope": 4, "tag_team": 1}}, step=1, options={"partner": []}),
        cast=[*CAST[:3], OGRE | {"severe": 30}],
    )


def test_a_tag_team_needs_its_hope_one_partner_and_is_started_once():
    play(
        step("use", refused=True, by="Bryn", what="Bow", at="Ogre", **{"with": "Ash"}),
        step("use", refused=True, **AXE, **{"with": ["Bryn", "Cai"]}),
        step("use", refused=True, **AXE, **{"with": "Ogre"}),
        step(
            "check", {"Bryn": {"hope": 3}}, by="Ash", what="agility", difficulty=9, d12=[1, 2, 9, 1], **{"with": "Bryn"}
        ),
        step("set", at="Ash", tracks={"hope": 6}),
        step("use", refused=True, **TOGETHER),
    )


def test_a_groups_rolls_add_to_the_leaders_and_bring_no_hope_or_fear():
    answers = play(
        step("check", by="Ash", what="agility", difficulty=12, options={"group": True}, d12=[8, 3]),
        step("join", {"Bryn": {"hope": 2}}, by="Bryn", what="strength_reaction", d12=[9, 4]),
        step("join", {"Ash": {"hope": 5}, "table": {"fear": 2}}, by="Cai", d12=[1, 4]),
    )
    leader = [(each["results"][0]["total"], each["results"][0]["verdict"]) for each in answers]
    assert leader == [(11, "failure"), (12, "success"), (11, "failure")]


def test_help_spends_the_helpers_hope_and_keeps_every_die():
    play(
        step("use", {"Ogre": {"hp": 9}}, **AXE, d12=[6, 3]),
        step("react", {"Bryn": {"hope": 1}, "Ogre": {"hp": 9}}, by="Bryn", what="Help", d6=[3]),
        step("react", refused=True, by="Bryn", what="Help"),
        step("react", {"Cai": {"hope": 1}, "Ogre": {"hp": 8}}, by="Cai", what="Help", d6=[4], d8=[1]),
        step("undo", {"Bryn": {"hope": 1}, "Cai": {"hope": 2}, "Ogre": {"hp": 9}}, step=4),
        step("check", by="Ash", what="agility_reaction", difficulty=30, d12=[6, 3]),
        step("react", refused=True, by="Cai", what="Help"),
    )


def test_abilities_cost_hope_stress_and_fear_and_with_no_roll_bring_none():
    play(
        step("use", {"Bryn": {"hp": 3}, "table": {"fear": 1}}, by="Ogre", what="Burst", at="Bryn", d12=[8, 4]),
        step("use", {"Bryn": {"hp": 5}, "Ash": {"hope": 2}, "table": {"fear": 1}}, by="Ash", what="Salve", at="Bryn"),
        step("use", {"Ash": {"stress": 1, "hope": 2, "has": ["hidden"]}}, by="Ash", what="Vanish"),
        step("use", {"Ash": {"stress": 2, "has": ["hidden", "vulnerable"]}}, by="Ash", what="Vanish"),
        step("use", refused=True, by="Ash", what="Vanish"),
        step("use", {"Ash": {"stress": 2, "hp": 5}}, by="Ogre", what="Dread", at="Ash"),
    )


def test_an_armor_slot_answers_a_failed_or_a_halved_reaction_roll():
    hurt = {"Ash": {"hp": 3}, "Bryn": {"hp": 4}}
    play(
        step("use", hurt, by="Ogre", what="Burst", at=["Ash", "Bryn"], d12=[8, 4, 9, 4]),
        step("react", refused=True, by="Ash", what="Armor Slot", at="Bryn"),
        step("react", {"Ash": {"hp": 4, "armor": 1}}, by="Ash", what="Armor Slot", at="Ash"),
        step("react", {"Bryn": {"hp": 5, "armor": 1}}, by="Bryn", what="Armor Slot"),
        step("use", {"Cai": {"hp": 4}}, by="Ogre", what="Sting", at="Cai", d20=[19], d12=[2, 1]),
        step("react", {"Cai": {"hp": 5, "armor": 1}}, by="Cai", what="Armor Slot"),
    )


def test_an_armor_slot_answers_plain_damage_once_and_stays_with_its_wearer():
    play(
        step("damage", {"Ash": {"hp": 4}}, at=["Ash", "Bryn"], amount="7"),
        step("react", {"Ash": {"hp": 5, "armor": 1}, "Bryn": {"hp": 4}}, by="Ash", what="Armor Slot"),
        step("react", refused=True, by="Ash", what="Armor Slot"),
        step("fix", {"Ash": {"hp": 6, "armor": 2}, "Cai": {"hp": 4, "armor": 2}}, step=1, at=["Cai"]),
    )


def test_an_armor_slot_answers_damage_as_a_turn_starts():
    play(
        step("start", order=["Ogre", "Ash"]),
        step("use", by="Ogre", what="Embers", at="Ash"),
        step("next", {"Ash": {"hp": 4}}),
        step("react", {"Ash": {"hp": 5, "armor": 1}}, by="Ash", what="Armor Slot"),
    )


def test_the_same_foe_is_spotlighted_again_for_a_fear():
    play(step("start", {"table": {"fear": 1}}, order=["Ogre"]), step("spotlight", {"table": {"fear": 0}}, at="Ogre"))


def test_a_countdown_is_ticked_and_any_tick_can_be_undone():
    def left(number):
        return {"table": {"countdowns": {"Tide": number}}}

    answers = play(
        step("countdown", left(3), what="Tide", amount=3),
        step("tick", left(2), what="Tide"),
        step("tick", left(0), what="tide", amount=2),
        step("tick", refused=True, what="Tide"),
        step("undo", left(1), step=2),
        step("remove", what="Tide"),
        step("undo", left(1), step=6),
    )
    assert "countdowns" not in answers[5]["table"]


@pytest.mark.parametrize("name", ["", " ", "a\0b", "\ud800", "x" * 500], ids=ascii)
@pytest.mark.parametrize("do", ["effect", "remove"])
def test_a_name_that_cannot_be_kept_is_a_clear_error(do, name):
    with pytest.raises(RulesError, match="is not a name"):
        play(step(do, at="Ash", what=name))


def test_remove_goes_by_any_name_that_the_answer_gives():
    play(
        step("condition", at="Ash", what="Restrained"),
        step("use", {"Ash": {"has": ["Embers"]}}, by="Ogre", what="Embers", at="Ash"),
        step("remove", at="Ash", what="Restrained"),
        step("remove", {"Ash": {"lacks": ["restrained", "Embers"]}}, at="Ash", what="embers"),
        step("remove", refused=True, at="Ash", what="Embers"),
    )


def test_undoing_initiative_says_what_to_do_instead():
    answers = play(step("initiative", at="Ash", amount=3), step("undo", refused=True, step=1))
    assert "another “initiative” step" in answers[1]["refused"]


def test_the_demos_party_can_use_its_abilities():
    party = samples(find_ruleset("daggerheart")).party
    cast = [
        {"name": each.name, "role": "pc", **each.sheet, "weapons": [{"name": n, **w} for n, w in each.weapons.items()]}
        for each in party
    ]
    hit = {"at": "Ogre", "d12": [9, 8], "others": 1}
    play(
        step("use", {"Fitch": {"has": ["Bar the gate"]}}, by="Maren", what="Bar the gate", at="Fitch"),
        step(
            "use", {"Ogre": {"has": ["vulnerable"]}, "Maren": {"stress": 1}}, by="Maren", what="Shoulder charge", **hit
        ),
        step("use", {"Fitch": {"has": ["hidden"]}}, by="Fitch", what="Into the branches"),
        step("use", {"Fitch": {"hope": 3, "lacks": ["hidden"]}}, by="Fitch", what="Grafting knife", **hit),
        step("react", {"Fitch": {"hope": 2}}, by="Fitch", what="Twist the graft"),
        step("use", {"Rowan": {"hope": 0}}, by="Rowan", what="Honey salve", at="Maren"),
        step("use", {"Ogre": {"has": ["restrained"]}}, by="Rowan", what="Bramble arrow", **hit),
        step("use", {"Maren": {"stress": 0}}, by="Isolde", what="Borrowed light", at="Maren"),
        cast=[*cast, OGRE],
    )
