"""What is kept of a Daggerheart adversary, and which of its features run."""

import random
import time
from collections import Counter

import pytest

from .reading import noted, one, read, shared

SHARED_FEATURES = ("minion", "horde", "relentless", "momentum", "terrifying")
BLOCK = """Bog Hulk
Tier 2 Bruiser
A mound of peat.
Motives & Tactics: Sink, smother
Difficulty: 13 | Thresholds: 8/16 | HP: 7 | Stress: 2
ATK: +2 | Slam: Melee | 1d8+2 phy
FEATURES
Horde (1d4+1) - Passive: It crumbles.
Reek - Passive: It smells.
"""
HIT = "Make an attack against a target within Close range. On a success, "
SAVE = "Spend 2 Fear to belch. All targets within Far range must make a Strength Reaction Roll (15). Targets who fail "


def record(name, text):
    figures = {"difficulty": "13", "thresholds": "8/16", "hp": "7", "stress": "2", "atk": "+2", "damage": "1d8 phy"}
    return {"name": "Bog Hulk", "attack": "Slam", **figures, "feature": [{"name": name, "text": text}]}


def test_a_pasted_block_keeps_every_word():
    hulk = one(BLOCK, "daggerheart")
    assert hulk.sheet["printed"].splitlines() == [
        "## Details",
        "Type. Tier 2 Bruiser",
        "Description. A mound of peat.",
        "Motives & Tactics. Sink, smother",
        "Figures. Difficulty: 13 | Thresholds: 8/16 | HP: 7 | Stress: 2 ATK: +2 | Slam: Melee | 1d8+2 phy",
        "## Features",
        "Horde (1d4+1) - Passive. It crumbles.",
        "Reek - Passive. It smells.",
    ]
    assert (hulk.sheet["horde"], hulk.notes) == ("1d4+1", ["Left to the GM: Reek."])


def test_a_spreadsheet_keeps_its_features():
    rows = "name,role,difficulty,thresholds,hp,stress,feature 1 name,feature 1 text\nImp,npc,9,None,1,1,{},It falls."
    imp = one(rows.format("Minion (4) - Passive"), "daggerheart")
    assert (imp.sheet["minion"], imp.sheet["printed"]) == (4, "## Features\nMinion (4) - Passive. It falls.")


@pytest.mark.parametrize(
    ("text", "stats"),
    [
        (HIT + "deal **2d6** direct magic damage.", {"damage": "2d6[magic]", "traits": ["direct"]}),
        (HIT + "deal 3 physical damage and the target must mark 2 Stress.", {"changes": "Stress", "change": 2}),
        (HIT + "spend a Fear to deal 1d6 physical damage.", {"hit_costs": "fear"}),
        ("Mark a Stress to make a standard attack against up to three targets.", {"targets": 3, "spends": "Stress"}),
        (SAVE + "lose a Hope.", {"resolution": "save_none", "save_dc": 15, "change": -1, "cost": 2}),
        (SAVE + "take 2d8 magic damage. Targets who succeed take half damage.", {"resolution": "save_half"}),
        (SAVE + "are _Vulnerable_ until their next rest.", {"conditions": ["vulnerable"], "ends": "short"}),
    ],
)
def test_an_action_that_is_understood_runs(text, stats):
    (ability,) = one(record("Heave - Action", text), "daggerheart").abilities
    assert ability.name == "Heave"
    assert ability.stats.items() >= stats.items()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Heave - Reaction", HIT + "deal 2d6 physical damage."),
        ("Heave - Action: Countdown (4)", HIT + "deal 2d6 physical damage."),
        ("Heave - Action", HIT + "deal 2d6 physical damage. The Hulk then clears a HP."),
        ("Heave - Action", HIT + "deal 2d6 physical damage and mark a Stress."),
        ("Heave - Action", HIT + "the target is Cursed."),
        ("Heave - Action", HIT + "the target is Restrained."),
        ("Heave - Action", "Once per scene, make a standard attack against a target."),
        ("Heave - Action", "Make a standard attack with advantage against a target."),
        ("Heave - Action", "Mark a Stress to have an ally make a standard attack against a target."),
        ("Heave - Action", SAVE + "take 2d8 magic damage. Targets who succeed must mark a Stress."),
        ("Heave - Action", SAVE + "must mark a Stress and lose a Hope."),
        ("Momentum - Reaction", "When the Hulk rolls downhill, it is hard to stop."),
        ("Relentless (X) - Passive", "X is the number of its heads."),
        ("Relentless (99) - Passive", "It never stops."),
    ],
)
def test_a_feature_with_any_rule_left_over_stays_text(name, text):
    hulk = one(record(name, text), "daggerheart")
    assert (hulk.abilities, hulk.sheet.keys() & SHARED_FEATURES) == ([], set())
    assert noted(hulk, "Left to the GM")
    assert text in hulk.sheet["printed"]


def test_no_words_break_the_readers_or_slow_them():
    chance = random.Random(15)
    pieces = [
        HIT,
        SAVE,
        "deal 2d6 physical damage",
        "take 999d999 magic damage",
        "take 0d0 magic damage",
        " and ",
        ". ",
    ]
    pieces += [
        "is Restrained until ",
        "Mark 9 Stress to ",
        "make one shared attack roll. On a success, they ",
        " each.",
    ]
    pieces += ["(", "- ", "when the ", "a " * 50, "9" * 50, "targets the ", "resistant to ", "\u0130", "<b>"]
    names = ["X - Action", "X - Passive", "Momentum", "Terrifying", "Horde (0d0)", "Horde (99d999)", "Minion (0)", ""]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(8))) for _ in range(400)]
    texts += [piece * (size // len(piece)) for piece in pieces for size in (990, 20_000)]
    began = time.process_time()
    reading = read([record(chance.choice(names), text) for text in texts], "daggerheart")
    assert (len(reading.drafts), reading.problems) == (len(texts), [])
    assert time.process_time() - began < 10


def test_the_srd_runs_as_much_as_the_manual_says():
    drafts = read(shared("srd/daggerheart/adversaries.json").read_bytes(), "daggerheart").drafts
    features = [(draft, each) for draft in drafts for each in draft.passages if each.section == "Features"]
    assert all(each.text in draft.sheet["printed"] for draft, each in features)
    runs = Counter(key for draft in drafts for key in SHARED_FEATURES if draft.sheet.get(key))
    rows = (each.stats for draft in drafts for each in draft.abilities)
    runs.update("group" if each.get("group_attack") else each.get("when", "action") for each in rows)
    assert len(features) == 417
    assert runs == {
        "minion": 16,
        "group": 16,
        "horde": 9,
        "relentless": 17,
        "momentum": 23,
        "terrifying": 7,
        "action": 34,
        "always": 8,
    }
