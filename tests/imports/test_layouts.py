"""One creature, written in the many ways that people write a stat block."""

import pytest

from .reading import attacks, figures, noted, one, read

NAME = "Bog Drover\n"
SIZE = "Medium monstrosity, unaligned\n"
TOP = "Armor Class 15 (natural armor)\nHit Points 39 (6d8 + 12)\nSpeed 30 ft.\n"
TABLE = "STR DEX CON INT WIS CHA\n14 (+2) 13 (+1) 14 (+2) 4 (-3) 10 (+0) 5 (-3)\n"
SAVES = "Saving Throws Con +4\n"
LABELS = "Damage Resistances cold, lightning\nSenses passive Perception 10\nChallenge 3 (700 XP)\n"
ACTIONS = (
    "Actions\nHook. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 7 (1d10 + 2) piercing damage.\n"
    "Flung Mud. Ranged Weapon Attack: +3 to hit, range 30/90 ft., one target. Hit: 3 (1d4 + 1) acid damage.\n"
)
BLOCK = NAME + SIZE + TOP + TABLE + SAVES + LABELS + ACTIONS
HEADINGS = "| | Str. | Dex. | Con. | Int. | Wis. | Cha. |\n|-|-|-|-|-|-|-|\n"
SCORES, MODS, ROLLS = "14|13|14|4|10|5|\n", "+2|+1|+2|-3|0|-3|\n", "+2|+1|+4|-3|0|-3|\n"
EACH = list(zip(TABLE.split()[:6], *(row.split("|")[:6] for row in (SCORES, MODS, ROLLS)), strict=True))
NOTES = "\n## {}\n- AC: {} (hide)\n- HP: 39 (six dice)\n"


def after_labels(mark):
    text = BLOCK
    for label in ("Armor Class", "Hit Points", "Speed", "Saving Throws", "Damage Resistances", "Senses", "Challenge"):
        text = text.replace(f"{label} ", mark.format(label))
    return text


def with_table(table):
    return BLOCK.replace(TABLE + SAVES, table)


SAME = {
    **{mark: after_labels(mark) for mark in ("**{}.** ", "**{}**: ", "{} - ", "{} — ", "| {} | ", "### {}\n", "{}\t")},
    "label with its letters": BLOCK.replace("Class", "Class (AC):").replace("Points", "Points (HP):"),
    "singular labels": BLOCK.replace("Throws", "Throw").replace("Resistances", "Resistance"),
    "short labels": BLOCK.replace("Saving Throws Con", "Saves: Constitution").replace("Damage Resistances", "Resists"),
    "figure before the ability": BLOCK.replace("Con +4", "+4 Con"),
    "every save listed": BLOCK.replace("Con +4", "Str +2, Dex +1, Con +4, Int -3, Wis +0, Cha -3"),
    "a save with no figure": BLOCK.replace("Con +4", "Constitution"),
    "other words for types": BLOCK.replace("cold, lightning", "Frost and Electric").replace("piercing", "pierce"),
    "types as a list": BLOCK.replace(" cold, lightning", "\n- Cold\n- Lightning"),
    "no line breaks": BLOCK.replace("\n", ""),
    "spaces for line breaks": NAME + BLOCK.removeprefix(NAME).replace("\n", " "),
    "labels on one line": BLOCK.replace(SAVES + LABELS, (SAVES + LABELS).replace("\n", " | ") + "\n"),
    "glued headings": BLOCK.replace("STR DEX CON INT WIS CHA\n", "STRDEXCONINTWISCHA").replace(") ", ")", 6),
    "saves above the table": with_table(SAVES + TABLE),
    "table at the bottom": with_table(SAVES).replace(ACTIONS, TABLE + ACTIONS),
    "labels below the actions": NAME + SIZE + TOP + TABLE + ACTIONS + SAVES + LABELS,
    "labelled rows": with_table(f"{HEADINGS}|Score|{SCORES}|Mod|{MODS}|Save|{ROLLS}"),
    "rows in another order": with_table(f"{HEADINGS}|Modifiers|{MODS}|Scores|{SCORES}|Saves|{ROLLS}"),
    "rows with no labels": with_table(HEADINGS + SCORES + MODS + ROLLS),
    "a row of saves": with_table(f"{TABLE}Saving Throws {ROLLS}"),
    "rows in a quotation": "\n".join(f">{line}" for line in with_table(HEADINGS + SCORES + MODS + SAVES).split("\n")),
    "a row each": with_table("|Ability|Score|Mod|Save|\n" + "".join("|{}|{}|{}|{}|\n".format(*each) for each in EACH)),
    "score and save": with_table("|Ability|Score|Save|\n" + "".join("|{0}|{1}|{3}|\n".format(*each) for each in EACH)),
    "modifier first": with_table(HEADINGS + "".join("|{2} ({1})".format(*each) for each in EACH) + "\n" + SAVES),
    "save beside each": with_table("".join("{}: {} ({}), save {}\n".format(*each) for each in EACH)),
    "a sentence": BLOCK.replace(NAME + SIZE, "The Bog Drover is a Medium monstrosity that herds eels.\n"),
    "a pronoun": BLOCK.replace(NAME + SIZE, f"# {NAME}This Medium monstrosity herds eels.\n"),
    "a short name": BLOCK.replace(NAME + SIZE, f"# {NAME}A drover is a slow, Medium monstrosity.\n"),
    "a description": BLOCK.replace(NAME, f"# {NAME}It herds eels along the dykes.\n## Stat Block\n"),
    "a long description": f"# {NAME}{SIZE}{'It herds eels along the dykes. ' * 9}\n{BLOCK.removeprefix(NAME + SIZE)}",
    "a size in the description": BLOCK.replace(SIZE, f"{SIZE}It can drag down a large beast.\n"),
    "front matter": f"---\nname: Bog Drover\nac: 15\nhp: 39\n---\n{BLOCK}",
    "rating in the heading": BLOCK.replace(NAME, "## Bog Drover (CR 3)\n").replace("Challenge 3 (700 XP)\n", ""),
    "notes below": BLOCK + NOTES.format("How it was built", 15),
    "notes with other figures": BLOCK + NOTES.format("Scaling", 17),
    "a table of notes": BLOCK + "## Summary\n| Name | AC | HP | CR |\n|-|-|-|-|\n| Drover | 15 | 39 | 3 |\n",
    "notes that name a score": BLOCK + NOTES.format("How it was built", "15 with Dex 13"),
    "figures in a table": BLOCK.replace(TOP, "| AC | HP | Speed |\n|-|-|-|\n| 15 | 39 (6d8 + 12) | 30 ft. |\n"),
    "notes above": NOTES.format("In short", 15) + BLOCK,
    "notes in the middle": BLOCK.replace(ACTIONS, NOTES.format("Quick reference", 15) + ACTIONS),
    "type inside the brackets": BLOCK.replace("(1d10 + 2) piercing damage", "(1d10 + 2 piercing)"),
    "dice last": BLOCK.replace("(1d10 + 2) piercing damage", "piercing damage (1d10 + 2)"),
    "points of damage": BLOCK.replace(") piercing", ") points of piercing"),
}


def test_the_plain_block_is_read_whole_and_needs_no_note():
    drover = one(BLOCK)
    expected = {"constitution": 14, "charisma": 5, "saves": ["constitution"], "resistant": ["cold", "lightning"]}
    assert {key: drover.sheet[key] for key in expected} == expected
    assert attacks(drover) == {"Hook": (4, "1d10+2[piercing]"), "Flung Mud": (3, "1d4+1[acid]")}
    assert (drover.name, drover.challenge, drover.notes) == ("Bog Drover", "CR 3", [])


@pytest.mark.parametrize("how", SAME)
def test_however_it_is_laid_out_the_figures_are_the_same(how):
    assert figures(read(SAME[how])) == figures(read(BLOCK))


def test_a_short_block_with_the_same_figures_and_its_own_attack_is_a_creature():
    calf = "\nBog Calf\nAC 15\nHP 39\nNip. Melee Weapon Attack: +2 to hit. Hit: 2 (1d4) piercing damage."
    assert [each.name for each in read(BLOCK + calf).drafts] == ["Bog Drover", "Bog Calf"]


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("cold, lightning", "cold, lightning, sarcasm", "Skipped resistant to “sarcasm”"),
        ("Damage Resistances", "Damage Resistences", "Skipped the line “Damage Resistences"),
        ("Saving Throws", "Saveing Throws", "Skipped the line “Saveing Throws"),
        ("Con +4", "Con +4 plus PB", "“plus PB” is not understood"),
        ("Medium", "Meduim", "Skipped its size, “meduim”"),
        ("Senses", "Proficiency Bonus equals yours\nSenses", "it gives no number"),
        ("piercing damage", "void damage", "check its damage type, “void”"),
        (TABLE, "STR +2 DEX +1 CON +2 INT -3 WIS +0 CHA -3\n", "Only ability modifiers are printed"),
    ],
)
def test_what_is_not_understood_gets_a_note(old, new, note):
    drover = one(BLOCK.replace(old, new))
    assert drover.name == "Bog Drover"
    assert noted(drover, note)


@pytest.mark.parametrize(
    ("effect", "damage"),
    [
        ("7 (1d10 + 2).", "1d10+2"),
        ("1d10+2", "1d10+2"),
        ("7.", "7"),
        ("7 (1d10 + 2) damage.", "1d10+2"),
        ("7 (1d10 + 2), and the target is grappled.", "1d10+2"),
        ("7 (1d10 + 2) and the target is grappled.", "1d10+2"),
        ("7 (1d10 + 2) plus 3 (1d6) fire damage.", "1d10+2[untyped]+1d6[fire]"),
    ],
)
def test_a_hit_with_no_damage_type_deals_its_dice(effect, damage):
    drover = one(BLOCK.replace("7 (1d10 + 2) piercing damage.", effect))
    assert attacks(drover)["Hook"] == (4, damage)
    assert noted(drover, "Hook: its damage has no type")


STATS = "Difficulty: 12 | Thresholds: 7/13 | HP: 5 | Stress: 3\nATK: +1 | Slam: Melee | 1d10+3 phy\n"


@pytest.mark.parametrize(
    "opening",
    [
        "### Gravel Host (Tier 2 Skulk)",
        "## Gravel Host — Tier 2 Solo\n*A hill that walks*\nMotives & Tactics: Roll, bury",
        "Gravel Host, Tier 2 Bruiser\nIt was a hill once.",
        "Gravel Host [T2]",
        "Gravel Host (Skulk, Tier 2)",
        "Gravel Host (Tier 2 Horde (3/HP))",
        "# Gravel Host (Tier 2)\nTier 2 Bruiser",
        "# Gravel Host\nType: Bruiser | Tier: 2",
    ],
)
def test_an_adversarys_tier_is_not_part_of_its_name(opening):
    reading = read(f"{opening}\n{STATS}\n{opening.replace('Gravel', 'Silt')}\n{STATS}", "daggerheart")
    found = [(each.name, each.challenge, len(each.attacks)) for each in reading.drafts]
    assert found == [("Gravel Host", "Tier 2", 1), ("Silt Host", "Tier 2", 1)]


@pytest.mark.parametrize("stats", [STATS.replace(" | ", "", 3).replace("\n", "", 1), STATS.replace(":", ".", 5)])
def test_an_adversarys_labels_may_run_together_or_end_in_a_full_stop(stats):
    odd, plain = (read(f"Gravel Host\nTier 1 Bruiser\n{each}", "daggerheart") for each in (stats, STATS))
    assert figures(odd) == figures(plain)


def test_an_adversarys_figures_may_be_a_table():
    table = "| Difficulty | Thresholds | HP | Stress |\n|-|-|-|-|\n| 12 | 7/13 | 5 | 3 |\n" + STATS.partition("\n")[2]
    tabled, plain = (read(f"# Gravel Host\nTier 1 Bruiser\n{each}", "daggerheart") for each in (table, STATS))
    assert figures(tabled) == figures(plain)


@pytest.mark.parametrize(
    ("text", "resistant", "immune"),
    [
        ("Resistant to magic damage.", ["magic"], None),
        ("This adversary resists physical damage", ["physical"], None),
        ("It is made of stones. Gravel Hosts are resistant to physical and magic damage.", ["physical", "magic"], None),
        ("The Host is immune to magical damage and has resistance to physical damage.", ["physical"], ["magic"]),
        ("The Host has resistance to physical damage and can pass through walls.", ["physical"], None),
        ("Because it is stone, the Host is resistant to physical damage.", ["physical"], None),
        ("While buried, the Host is resistant to physical damage.", None, None),
        ("The Host is resistant to physical damage until it moves.", None, None),
        ("The Host is resistant to physical damage from arrows.", None, None),
        ("The Host's allies have resistance to magic damage.", None, None),
        ("The Host is not resistant to magic damage.", None, None),
    ],
)
@pytest.mark.parametrize("title", ["Stone - Passive:", "Stone (Passive):"])
def test_a_passive_feature_gives_resistance_only_if_it_always_holds(title, text, resistant, immune):
    host = one(f"Gravel Host\nTier 1 Bruiser\n{STATS}{title} {text}", "daggerheart")
    assert (host.sheet.get("resistant"), host.sheet.get("immune")) == (resistant, immune)
    assert resistant or noted(host, "Left to the GM: Stone.")
