"""What a 5e stat block's sentences become, and what stays text."""

import random
import time

import pytest

from characters.importers import features
from characters.importers.drafts import AttackDraft, Draft, Passage
from characters.importers.preview.summary import summary
from characters.library.saving import Destination, save
from combat.rules.registry import find_ruleset
from tests.building import edit
from tests.play.fights import cases

from .reading import noted, one, read
from .test_pages import paste

TOP = "Mire Thing\nMedium undead, unaligned\nArmor Class 12\nHit Points 30\n"
BITE = "Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage"
ARMS = (
    f"{BITE}.\nClaw. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) slashing damage.\n"
    "Sling. Ranged Weapon Attack: +4 to hit, range 30/120 ft., one target. Hit: 4 (1d4 + 2) bludgeoning damage.\n"
)
VENOM = ", and the target must succeed on a DC 11 Constitution saving throw or take 7 (2d6) poison damage."
SAVE = {"then_save": "constitution_save", "then_dc": 11}
PLAIN = ("kind", "damage", "attack_bonus", "text", "traits", "range", "long_range", "resolution")


def rows(draft):
    return {each.name: each.stats for each in draft.records}


def rider(words, ruleset="5e"):
    stats = rows(one(f"{TOP}Actions\n{BITE}{words}", ruleset))["Bite"]
    return {name: value for name, value in stats.items() if name not in PLAIN}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (VENOM, SAVE | {"then_damage": "2d6[poison]"}),
        (", and the target is grappled (escape DC 12).", {"inflicts": ["grappled"]}),
        (
            ". If the target is a Large or smaller creature, it has the Grappled condition (escape DC 12), and it has "
            "the Restrained condition until the grapple ends.",
            {"conditions": ["grappled", "restrained"], "up_to_size": "large"},
        ),
        (
            ", and the target has the Poisoned condition until the start of the thing's next turn.",
            {"conditions": ["poisoned"], "ends": "my_turn_start"},
        ),
        (
            ". If the target is a creature that isn't an Undead, it is subjected to the following effect. Constitution "
            "Saving Throw: DC 11. Failure: The target has the Paralyzed condition until the end of its next turn.",
            SAVE | {"conditions": ["paralyzed"], "ends": "their_turn_end", "not_types": ["undead"]},
        ),
        (
            ". Constitution Saving Throw: DC 11. Failure: The target has the Stunned condition and repeats the save at "
            "the end of each of its turns, ending the effect on itself on a success.",
            SAVE | {"conditions": ["stunned"], "ends_early": ["saved"]},
        ),
        (". The target must succeed on a DC 11 Constitution saving throw or grow moss.", SAVE),
        (". The target must succeed on a DC 11 Constitution saving throw or be blinded while it is wet.", SAVE),
        (". If the target is wet, it is stunned.", {}),
        (". If the target is Small or smaller, it is knocked prone.", {}),
        (", and the target is knocked prone unless it has four legs.", {}),
        (", and the target is blinded or deafened (its choice).", {}),
        (". If the target is grappled, it must succeed on a DC 11 Constitution saving throw or be stunned.", {}),
        (". The target is poisoned if the thing has fed today.", {}),
    ],
)
def test_a_hit_runs_only_what_is_sure(words, expected):
    assert rider(words) == expected


def test_bg3_has_its_own_conditions():
    assert rider(", and the target is paralyzed.", "bg3") == {"inflicts": ["paralysed"]}
    assert noted(one(f"{TOP}Actions\n{BITE}, and the target is grappled.", "bg3"), "Partly left to the GM: Bite")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("makes three attacks: one with its bite and two with its claws.", ["Bite 1, Claw 2"]),
        ("makes two Claw attacks and uses Howl.", ["Claw 2"]),
        ("makes two melee attacks or one ranged attack.", ["Bite 2", "Claw 2", "Bite 1, Claw 1", "Sling 1"]),
        ("makes two attacks, using Claw or Sling in any combination.", ["Claw 2", "Sling 2", "Claw 1, Sling 1"]),
        ("makes three Claw attacks. It can replace one attack with a use of Spellcasting.", ["Claw 3", "Claw 2"]),
        ("makes two Claw attacks. It can replace one attack with a Bite attack.", ["Claw 2", "Claw 1, Bite 1"]),
        ("makes two attacks: one with its bite and one with its claw or sling.", ["Bite 1, Claw 1", "Bite 1, Sling 1"]),
        ("makes two attacks: one with its bite and one with its horns.", []),
        ("makes 1d4 Claw attacks.", []),
        ("makes two Claw attacks if it is bloodied.", []),
        ("makes a number of Claw attacks equal to its heads.", []),
    ],
)
def test_each_choice_of_a_multiattack_is_a_row(words, expected):
    draft = one(f"{TOP}Actions\nMultiattack. The thing {words}\n{ARMS}")
    assert [", ".join(each.stats["sequence"]) for each in draft.abilities] == expected
    assert "Multiattack" in rows(draft) if expected else noted(draft, "Left to the GM: Multiattack")


def test_2024_legendary_actions_spend_one_pool():
    legendary = (
        "Legendary Actions\nLegendary Action Uses: 2 (3 in Lair). It can expend a use after another's turn.\n"
        "Pounce. The thing moves up to half its Speed, and it makes one Claw attack.\n"
        "Lair Actions\nQuake. Each creature must succeed on a DC 11 Strength saving throw or be knocked prone."
    )
    found = rows(one(f"{TOP}Actions\n{ARMS}{legendary}"))
    assert (found["Legendary Actions"]["uses"], found["Pounce"]["sequence"]) == (2, ["Claw 1"])
    assert found["Pounce"]["spends"] == "Legendary Actions"
    assert "Quake" not in found


def test_every_word_is_kept_and_stays_text(gm, campaign):
    text = f"{TOP}Skills Stealth +6\nOdd Luck. It rolls 1 < 2 & wins.\nActions\n{BITE}{VENOM}"
    assert one(text).sheet["printed"].split("\n") == [
        *("## Details", "Type. Medium undead, unaligned", "Armor Class. 12", "Hit Points. 30", "Skills. Stealth +6"),
        *("## Traits", "Odd Luck. It rolls 1 < 2 & wins.", "## Actions", BITE + VENOM),
    ]
    page = paste(gm, campaign, text).text
    assert "Then a DC 11 Constitution save, or 2d6 poison damage" in page
    assert "Left to the GM: Odd Luck." in page
    assert "Bite (save)" not in page


def test_open5e_has_its_own_shapes():
    record = {"name": "Eel", "armor_class": 12, "hit_points": 9, "size": "Small", "type": "Beast"}
    record |= {"speed": {"swim": 40}, "skills": {"stealth": 5}, "condition_immunities": "prone, charmed"}
    sheet = one(record).sheet
    assert (sheet["type"], sheet["printed_skills"]) == ("beast", ["Stealth 5"])
    assert sheet["condition_immunities"] == ["prone", "charmed"]
    assert "Speed. swim 40 ft." in sheet["printed"]


def test_the_json_still_lists_a_hits_save_as_other_damage():
    found = summary(one(f"{TOP}Actions\nMultiattack. The thing makes two Bite attacks.\n{BITE}{VENOM}"))
    assert [[each["name"] for each in found[key]] for key in ("attacks", "other_damage", "abilities")] == [
        *(["Bite"], ["Bite (save)"], ["Multiattack"])
    ]


@pytest.mark.parametrize("in_library", [False, True])
def test_importing_again_upgrades_what_the_last_release_made(campaign, monkeypatch, in_library):
    spells = "Spellcasting. Its spellcasting ability is Wisdom.\n1st level (2 slots): bless\n"
    text = f"{TOP}{spells}Actions\nMultiattack. The thing makes two Bite attacks.\n{BITE}{VENOM}"
    to = Destination(campaign.rules, campaign.owner_id, None if in_library else campaign)
    with monkeypatch.context() as released:
        released.setattr(features, "interpret", lambda draft, ruleset: None)
        save(read(text).drafts, to, "text")
    thing = to.creatures().get()
    weapons = thing.attacks if in_library else thing.weapons
    assert [each.name for each in weapons.all()] == ["Bite", "Bite (save)"]
    weapons.create(name="Stick", stats={"damage": "1d4"})
    thing.sheet |= {"notes": "Owes Ana a favour.", "abilities": ["Rage"]}
    thing.save() if in_library else edit(thing, sheet=thing.sheet)
    save(read(text).drafts, to, "text")
    sheet, stats = to.creatures().get().sheet, {each.name: each.stats for each in weapons.all()}
    assert (set(stats), stats["Bite"]["then_damage"]) == ({"Bite", "Stick", "Multiattack"}, "2d6[poison]")
    assert (sheet["notes"], sheet["abilities"], sheet["type"]) == ("Owes Ana a favour.", ["Bless", "Rage"], "undead")


BLOCKS = sorted({each["import"] for case in cases("imported") for each in case["cast"] if "import" in each})


@pytest.mark.parametrize("ruleset", ["5e", "bg3"])
def test_mangled_sentences_never_break_a_creature(ruleset):
    rng, words = (
        random.Random(15),
        [*" ".join(BLOCKS).split(" "), "0", "999", "(", ")", ",", "or", "and", "\u0131ntelligence", "٣"],
    )
    for _ in range(150):
        top, _, rest = rng.choice(BLOCKS).partition("Speed")
        pieces = rest.split(" ")
        for _ in range(rng.randint(1, 12)):
            at = rng.randrange(len(pieces))
            pieces[at : at + rng.randint(0, 2)] = rng.choices(words, k=rng.randint(0, 3))
        reading = read(f"{top}Speed {' '.join(pieces)}", ruleset)
        assert reading.drafts or "run together" in reading.problems[0]
        for draft in reading.drafts:
            summary(draft)


@pytest.mark.parametrize(
    "words",
    ["makes two ", "one with its bite or ", "must succeed on a DC 1 ", "the target is prone and ", "if the ", "(", "a"],
)
def test_repeated_words_take_no_longer_than_their_length(words):
    long = "The thing " + words * (200_000 // len(words))
    passages = [Passage("Details", label, long) for label in ("Type", "Skills", "Damage Resistances")]
    for section in ("Traits", "Actions", "Legendary actions"):
        passages += [Passage(section, name, long) for name in ("Multiattack", "Spellcasting", long)]
    passages.append(Passage("Actions", "Bite", f"{BITE}, and {long[10:]}"))
    draft = Draft("It", "npc", attacks=[AttackDraft("Bite", {"damage": "1"})], passages=passages)
    started = time.process_time()
    features.interpret(draft, find_ruleset("5e"))
    assert time.process_time() - started < 1
