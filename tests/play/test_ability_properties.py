"""Fights of random abilities, in every ruleset."""

import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import msgspec
import pytest

from characters.access import gm_of
from combat import play
from combat.archive.verify import verify
from combat.display.cards import session_cards
from combat.log import reading
from combat.log.entries import DeclaredAttack
from combat.log.scene import scene_of
from combat.log.sight import Sight
from combat.play.attacks import Attack, possible_targets
from combat.play.cards.command import CardRef
from combat.play.cards.corrections import Undo
from combat.play.cards.reacting import React, openings
from combat.play.cards.saves import RollSave
from combat.play.fights import StartFight
from combat.play.running import run
from combat.play.turns import NextTurn, Spotlight, StepBack
from combat.rules import fields
from combat.rules.abilities.record import WHEN
from combat.rules.dice.distribution import Budget, every_way
from combat.rules.dice.throwing import DiceNeeded
from combat.rules.errors import Refused, RulesError
from combat.rules.odds import odds
from combat.rules.registry import rulesets

from ..building import make_campaign, make_character
from ..web.people import player

RARE = ("only_with", "only_types", "not_types", "only_rolls", "sequence", "pool", "rolls", "level")


def invented(rules, rng, name):
    """A record with a random few of its fields set, in whatever mixture validates."""
    saves = [key for key in rules.weapon.fields["save"].choices if key]
    while True:
        stats = {"when": rng.choice(["action"] * 6 + list(WHEN)), "attack_bonus": "4", "save_dc": 12}
        stats |= {"damage": rng.choice(["1d4", "2d6", "3"]), "save": rng.choice(saves or [""])}
        stats["resolution"] = rng.choice(list(rules.weapon.fields["resolution"].choices))
        for key, field in rules.weapon.fields.items():
            if field.group and key != "when" and rng.random() < (0.04 if key in RARE else 0.18):
                stats[key] = value_of(key, field, rng)
        with suppress(RulesError):
            return name, rules.weapon.read(stats).as_json()


def value_of(key, field, rng):
    match field:
        case fields.Number():
            return rng.randint(max(field.low, -2), min(field.high, max(field.low, 0) + 3))
        case fields.OptionalNumber():
            return 12
        case fields.Toggle():
            return True
        case fields.Choice():
            return rng.choice(list(field.choices))
        case fields.Flags():
            return rng.sample(list(field.choices), min(2, len(field.choices)))
        case fields.DiceField():
            return rng.choice(["1d4", "2", *(["2[healing]"] if key == "each_turn" else [])])
        case fields.NamedNumbers():
            return ["Stick 2"]
        case fields.Words():
            return ["humanoid"]
    return rng.choice(["HP", "Stress", "Tokens"])


def table_of(owner, rules, rng):
    campaign = make_campaign(owner, rules.key, players_save=True)
    slots = {"slots": [3, 2, 1]} if "slots" in rules.sheet.fields else {}
    for name in ("Ana", "Bo", "Ogre", "Imp"):
        own = dict(invented(rules, rng, f"{name}'s {number}") for number in range(7))
        own["Stick"] = {"attack_bonus": "4", "damage": "1d6"}
        role = "pc" if name in ("Ana", "Bo") else "npc"
        made = make_character(campaign, name, role, own, max_hp=30, counters=["Tokens 4"], **slots)
        if name == "Ana":
            phone = player(made).viewer
    return gm_of(campaign), phone


def some_command(gm, rng):
    scene = scene_of(gm.campaign_id)
    sight, actor = Sight(gm, scene), rng.choice(list(scene.members))
    head = next(reading.heads_backwards(gm.campaign_id, scene.seq))
    if owed := [(card, key) for key in scene.members for card in scene.owed(key)]:
        return RollSave(*owed[0])
    if (found := openings(sight, head)) and rng.random() < 0.8:
        each = rng.choice(found)
        return React(CardRef.of(head), each.key, each.row, slot=each.slot, who=each.who)
    if rng.random() < 0.25:
        return Spotlight(actor) if scene.rules.turns.spotlight else NextTurn()
    ability = rng.choice(scene.weapons(actor))
    targets = possible_targets(sight, actor, ability.stats)
    chosen = rng.sample(targets, min(len(targets), 2 if ability.stats.covers_area else 1))
    using = tuple(each.key for each in scene.creature(actor).abilities if rng.random() < 0.3)
    return Attack(actor, ability.key, tuple(chosen), scene.rules.options({"amount": 1, "using": using}))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rules", rulesets().values(), ids=rulesets())
def test_undoing_each_card_in_turn_restores_the_state_before_it_and_replay_agrees(owner, rules, seed):
    rng = random.Random(f"{rules.key} {seed}")
    gm, phone = table_of(owner, rules, rng)
    play.run(gm, StartFight(order=tuple(scene_of(gm.campaign_id).members)))
    before = {}
    for _ in range(45):
        scene = scene_of(gm.campaign_id)
        with suppress(Refused):
            play.run(gm, some_command(gm, rng), source=lambda die: rng.randint(1, die.sides))
        # The first card that a command writes stands for any that it sets off.
        if (first := reading.head(gm.campaign_id, scene.seq + 1)) and first.thread == scene.seq + 1:
            before[first.thread] = scene.state
    assert len(before) > 5
    assert verify(gm.campaign_id) == ([], [])
    for viewer in (gm, phone):
        assert all(card.printed for card in session_cards(Sight(viewer, scene_of(gm.campaign_id)), None))
    for thread, state in reversed(before.items()):
        head = reading.head(gm.campaign_id, thread)
        play.run(gm, StepBack() if head.body.kind == "turn" else Undo(CardRef.of(head)))
        assert msgspec.to_builtins(scene_of(gm.campaign_id).state) == state, head.body.declared
    assert verify(gm.campaign_id) == ([], [])


def test_the_odds_count_a_further_save_and_what_goes_with_a_hit(owner):
    campaign = make_campaign(owner, "5e")
    sting = {"attack_bonus": "4", "damage": "1d2", "then_save": "constitution_save", "then_dc": 12}
    sting |= {"then_damage": "1d3[poison]", "then_half": True}
    own = {"Sting": sting, "Venom": {"when": "on_my_hit", "damage": "1[acid]"}}
    wasp, ana = make_character(campaign, "Wasp", "npc", own), make_character(campaign, "Ana", max_hp=50)
    scene, rolled = scene_of(campaign.pk), Counter()
    declared = DeclaredAttack(actor=wasp.key, weapon="Sting", stats=sting, targets=(ana.key,))

    def whole(dice):
        if (report := run(scene, declared, dice, dice, "gm")).awaiting:
            raise DiceNeeded(report.awaiting)
        return report

    for report, chance in every_way(whole, Budget()):
        rolled[sum(each.damage.dealt for each in report.results[0].with_saves if each.damage)] += chance
    found = odds(scene.rules, scene.attack(wasp.key, scene.rules.weapon.read(sting), scene.rules.options(), ana.key))
    assert {dealt: Fraction(ways, sum(found.damage.values())) for dealt, ways in found.damage.items()} == rolled
