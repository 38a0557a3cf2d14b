import textwrap

import pytest

from characters.importers import Unreadable

from .reading import attacks, figures, noted, one, read, text_of

BLOCKS = text_of("stat-blocks.txt")
ADVERSARIES = text_of("adversaries.md")
TOP = "Newt\nTiny beast, unaligned\nArmor Class 11\nHit Points 3\nSpeed 10 ft.\nActions\n"
SCORES = {"strength": 8, "dexterity": 14, "constitution": 12, "intelligence": 3, "wisdom": 10, "charisma": 5}


def test_both_layouts_are_read_from_one_paste():
    warden, moth = read(BLOCKS).drafts
    assert (warden.name, warden.sheet["defense"], warden.sheet["max_hp"]) == ("Marsh Warden", 15, 26)
    assert attacks(warden) == {"Eel Spear": (5, "1d6+3[piercing]+1d4[cold]"), "Weighted Net": (3, "0")}
    assert warden.attacks[0].two_handed == "1d8+3[piercing]+1d4[cold]"
    assert (moth.challenge, moth.sheet["saves"], moth.sheet["immune"]) == ("CR 1/8", ["dexterity"], ["fire"])
    assert attacks(moth) == {
        "Singe": (5, "1d4-1[fire]"),
        "Ash Burst": ("DC 11 Dexterity save, for half damage", "2d6[fire]"),
    }


def test_what_applies_only_sometimes_is_kept_apart():
    warden, moth = read(BLOCKS).drafts
    assert warden.sheet["resistant"] == ["cold"]
    assert warden.sheet["resistant_nonmagical"] == ["bludgeoning", "piercing", "slashing"]
    assert [(each.stats["when"], each.stats["damage"]) for each in moth.abilities] == [("option", "1d6[fire]")]


def test_psr_notes_what_applies_only_sometimes():
    warden, moth = read(BLOCKS, "psr").drafts
    assert noted(warden, "slashing from nonmagical attacks")
    assert noted(moth, "1d6[fire] more if the target is Prone")


def test_psr_gets_its_own_words_and_the_same_figures():
    warden, moth = read(BLOCKS, "psr").drafts
    assert (warden.sheet["knowledge"], warden.sheet["perception"]) == (9, 13)
    assert attacks(warden)["Eel Spear"] == (5, "1d6+3[pierce]+1d4[cold]")
    assert attacks(moth)["Ash Burst"][0] == "DC 11 Reflex save, for half damage"


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.splitlines())


@pytest.mark.parametrize(
    "saved",
    [
        BLOCKS.encode("utf-8-sig"),
        BLOCKS.encode("utf-16"),
        BLOCKS.encode("utf-16-be"),
        BLOCKS.replace("−", "–").encode("cp1252"),
        BLOCKS.replace("\n", "\r\n"),
        BLOCKS.replace("\n", "\n\n"),
        BLOCKS.replace(" ", "\xa0 "),
        BLOCKS.replace("piercing", "pierc\xading").replace("cold damage", "cold dam-\nage"),
        BLOCKS.upper(),
        wrapped(BLOCKS, 24),
        "\n".join(f"> {line}" for line in BLOCKS.replace("Armor Class", "- **Armor Class**").splitlines()),
        "".join(f"<p>{line}</p>" for line in BLOCKS.replace("−", "&minus;").splitlines()),
        BLOCKS.replace("Class 15", "Class\n15").replace("damage if the target is Prone.\n", "damage if Prone. "),
    ],
    ids=range(13),
)
def test_however_it_was_saved_the_figures_are_the_same(saved):
    assert figures(read(saved)) == figures(read(BLOCKS))


@pytest.mark.parametrize(
    "table",
    [
        "STR\n8 (-1)\nDEX\n14 (+2)\nCON\n12 (+1)\nINT\n3 (-4)\nWIS\n10 (+0)\nCHA\n5 (-3)",
        "|STR|DEX|CON|INT|WIS|CHA|\n|:-:|:-:|:-:|:-:|:-:|:-:|\n|8 (-1)|14 (+2)|12 (+1)|3 (-4)|10 (+0)|5 (-3)|",
        "Str\n8\n-1\n-1\nDex\n14\n+2\n+2\nCon\n12\n+1\n+1\nMod Save\nInt 3 -4 -4\nWis 10 +0 +0\nCha 5 -3 -3",
        "STR DEX CON\n8 14 12\nINT WIS CHA\n3 10 5",
        "Strength: 8, Dexterity: 14, Constitution: 12, Intelligence: 3, Wisdom: 10, Charisma: 5",
    ],
)
def test_ability_scores_are_read_in_any_arrangement(table):
    assert one(TOP.replace("Actions", table)).sheet.items() >= SCORES.items()


@pytest.mark.parametrize(
    ("effect", "damage", "note"),
    [
        ("1 piercing damage.", "1[piercing]", ""),
        ("2d6 + 1 acid damage", "2d6+1[acid]", ""),
        ("3 (1d6) acid damage and 2 (1d4) cold damage.", "1d6[acid]+1d4[cold]", ""),
        ("3 (1d6) acid damage. A diseased target takes 6 (1d12) acid damage each hour.", "1d6[acid]", "1d12"),
        ("7 (2d6) acid damage, or 3 (1d6) acid damage if the swarm is Bloodied.", "2d6[acid]", "1d6[acid] instead"),
        ("3 (1d6) cold or fire damage (its choice).", "1d6[cold]", "cold is used"),
        (
            "3 (1d6) acid damage—or 7 (2d6) acid damage if it clings—plus 2 (1d4) cold damage.",
            "1d6[acid]+1d4[cold]",
            "",
        ),
        ("12 (1d6 + 1) acid damage.", "1d6+1[acid]", "does not average"),
    ],
)
def test_only_the_damage_of_every_hit_is_rolled(effect, damage, note):
    newt = one(f"{TOP}Spit. Ranged Weapon Attack: +2 to hit, range 10 ft., one target. Hit: {effect}")
    assert attacks(newt) == {"Spit": (2, damage)}
    assert noted(newt, note)


@pytest.mark.parametrize(
    ("action", "name"),
    [
        ("+1 Fork. Melee Weapon Attack: +3 to hit, reach 5 ft. Hit:4 (1d6+1) acid damage.", "+1 Fork"),
        ("Fork: Melee Weapon Attack: +3 to hit, reach 5 ft. Hit: (1d6 + 1) acid damage.", "Fork"),
        ("Fork\nMelee Attack Roll: +3, reach 5 ft. 4 (1d6 + 1) Acid damage.", "Fork"),
        ("Fork: +3 to hit, 1d6+1 acid", "Fork"),
    ],
)
def test_looser_wordings_of_an_attack_are_read(action, name):
    assert attacks(one(TOP + action)) == {name: (3, "1d6+1[acid]")}


@pytest.mark.parametrize(
    "action",
    [
        "Melee Weapon Attack: your spell attack modifier to hit. Hit: 3 (1d6) acid damage.",
        "Melee Weapon Attack: +3 to hit, reach 5 ft. Hit: 1d8 + 3 + the spell's level acid damage.",
        "Melee Weapon Attack: +3 to hit, reach 5 ft. Hit: 1 (1d4 ? 1) acid damage.",
        "Melee Weapon Attack: +3 to hit, reach 5",
    ],
)
def test_an_attack_that_cannot_be_read_is_named_and_not_guessed(action):
    newt = one(f"{TOP}Lick. {action}")
    assert newt.attacks == []
    assert noted(newt, "Skipped Lick")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("AC 13 Initiative +3 (13)\n", "", "Line 22 (Cinder Moth): No Armor Class"),
        ("HP 5 (2d4)", "HP 5 + 5 for each level", "Line 22 (Cinder Moth): Hit Points “5 + 5"),
        ("AC 13", "AC 130", "out of range"),
        ("Cinder Moth\n", "", "has no name"),
    ],
)
def test_a_broken_block_is_named_and_its_neighbour_is_unharmed(old, new, problem):
    reading = read(BLOCKS.replace(old, new))
    assert problem in reading.problems[0]
    assert read(BLOCKS).drafts[0].attacks == reading.drafts[0].attacks


def test_a_block_that_lost_its_top_does_not_lend_its_attacks_to_the_one_above():
    first, _, rest = BLOCKS.partition("Cinder Moth")
    reading = read(first + rest[rest.index("MOD SAVE") :])
    assert reading.drafts == []
    assert "run together" in reading.problems[0]


@pytest.mark.parametrize(
    "text",
    [ADVERSARIES, wrapped(ADVERSARIES, 40), ADVERSARIES.replace(" | **", "\n**"), ADVERSARIES.upper()],
    ids=["markdown", "wrapped", "a line each", "capitals"],
)
def test_adversaries_are_read_with_thresholds_dice_to_hit_and_resistance(text):
    thief, mite = read(text, "daggerheart").drafts
    expected = {"defense": 12, "max_hp": 4, "stress": 3, "major": 6, "severe": 11, "resistant": ["physical"]}
    assert thief.sheet.items() >= expected.items()
    assert attacks(thief) == {"Hot Wick": ("1d4", "1d8+2[magic]")}
    assert (mite.name, mite.sheet["major"], attacks(mite)) == ("Tallow Mite", None, {"Nip": (-2, "2[physical]")})


@pytest.mark.parametrize(("text", "ruleset"), [(BLOCKS, "daggerheart"), (BLOCKS, "chase"), (ADVERSARIES, "5e")])
def test_a_block_for_another_game_is_refused(text, ruleset):
    with pytest.raises(Unreadable, match="is written for"):
        read(text, ruleset)
