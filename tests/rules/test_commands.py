import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from combat import rules
from combat.rules.registry import rulesets
from config.cli import main

MANAGE = Path(__file__).parents[2] / "manage.py"
ATTACK = {
    "ruleset": "chase",
    "attacker": {"strength": 4, "proficiency_bonus": 1},
    "weapon": {"kind": "melee", "damage": "1d6[slashing]"},
    "target": {"defense": 10},
    "faces": {"d20": [19], "d6": [3, 5]},
}
LINE = json.dumps(ATTACK)
JUNK = [None, True, -1, 10**30, 1.5, float("nan"), float("inf"), "", "\ud800", "1d6!", [], [[]], [1], ["x"], {"x": {}}]


@pytest.fixture
def feed(tmp_path, capsys):
    """Runs a command on a file of these bytes, and gives its status, its answers and its messages."""

    def run(data, command="resolve"):
        path = tmp_path / "attacks.jsonl"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        status = main([command, str(path)])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


def tohit(*args, flags=(), **settings):
    return subprocess.run([sys.executable, *flags, MANAGE, *args], capture_output=True, check=False, **settings)


def changed(**parts):
    return json.dumps(ATTACK | parts)


@pytest.mark.parametrize("command", ["resolve", "odds"])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "Not JSON"),
        ("\x00\x01", "Not JSON"),
        ("[1]", "must be a JSON object"),
        ("NaN", "must be a JSON object"),
        ("{}", "needs a “ruleset”"),
        ('{"ruleset": "psr", "ruleset": "bg3"}', "“ruleset” is given twice"),
        (changed(ruleset="chess"), "Unknown ruleset"),
        (changed(wepon={}), "Did you mean “weapon”"),
        (changed(attacker={"strenght": 4}), "attacker: Unknown name “strenght”"),
        (changed(weapon={"damage": "1d6 2"}), "weapon: damage: "),
        ("[" * 50_000, "too deeply"),
        ('{"ruleset": ' + "[" * 800 + "]" * 800 + "}", "one inside another"),
        ("9" * 5_000, "too long"),
        (changed(target={"defense": 10**400}), "too long"),
        (" " * 300_000 + LINE, "100,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_gets_an_error_in_its_place_and_the_others_still_run(feed, command, line, cause):
    status, (first, bad, last), messages = feed(f"{LINE}\n{line}\n{LINE}\n", command)
    assert status == 1
    assert cause in bad["error"]
    assert messages == f"tohit {command}: line 2: {bad['error']}\n"
    assert first == last
    assert "error" not in last


@pytest.mark.parametrize("ruleset", rulesets().values(), ids=rulesets())
def test_any_json_value_in_any_place_gets_an_answer_or_an_error(ruleset, feed):
    creature = [*ruleset.sheet.fields, "role", "conditions", "tracks"]
    names = {
        "attacker": creature,
        "weapon": ruleset.weapon.fields,
        "options": ruleset.options.fields,
        "house_rules": ruleset.house_rules.fields,
        "faces": ["d20", "d0"],
        "target": ["defense", "resistant", "role", "conditions", "tracks"],
        "ruleset": [],
    }
    base = {"ruleset": ruleset.key, "weapon": {"damage": "1d4"}}
    lines = [base | {part: junk} for part in names for junk in JUNK]
    lines += [
        base | {part: base.get(part, {}) | {name: junk}} for part in names for name in names[part] for junk in JUNK
    ]
    status, answers, _ = feed("\n".join(map(json.dumps, lines)))
    assert (status, len(answers)) == (1, len(lines))
    assert all(("error" in answer) != ("verdict" in answer) for answer in answers)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\n \n"])
def test_files_from_any_editor_or_shell_are_read_even_when_joined(feed, encoding, ending):
    line = json.dumps(ATTACK | {"weapon": {"damage": "1к6"}}, ensure_ascii=False) + ending
    status, answers, _ = feed((("\ufeff" if "16" in encoding else "") + line).encode(encoding) * 2)
    assert (status, [answer["damage"] for answer in answers]) == (0, [16, 16])


def test_bytes_that_are_not_text_spoil_only_their_own_line(feed):
    status, (bad, good), _ = feed(b"\x80\xc3\n" + LINE.encode())
    assert (status, list(bad), good["total"]) == (1, ["error"], 24)


@pytest.mark.parametrize(
    ("faces", "cause"),
    [
        ({"d20": [19], "d6": [3]}, "Too few"),
        ({}, "Too few"),
        ({"d20": [19], "d6": [3, 5, 1]}, "Too many d6 faces: 1"),
        ({"d20": [19], "d6": [3, 5], "d8": [1]}, "Too many d8"),
        ({"d20": [2], "d6": [3]}, "Too many d6"),
        ({"d20": [21]}, "from 1 to 20"),
        ({"d20": [2], "D20": [3]}, "twice"),
        ({"d20": 19}, "with a list"),
    ],
)
def test_an_attacks_faces_must_be_possible_and_used_up_exactly(feed, faces, cause):
    status, (answer,), _ = feed(changed(faces=faces))
    assert status == 1
    assert cause in answer["error"]


@pytest.mark.parametrize("command", ["resolve", "odds"])
def test_a_refused_attack_is_an_answer_and_not_a_failure(feed, command):
    status, (answer,), messages = feed(changed(options={"off_hand": True}, faces=None), command)
    assert (status, messages, answer["verdict"]) == (0, "", "refused")
    assert "Agile" in answer["reason"]


@pytest.mark.parametrize("damage", ["1000d1000", "1000d10000kh1", "400d2!kh1"])
def test_odds_too_large_to_work_out_or_to_print_are_an_error(feed, damage):
    status, (answer,), _ = feed(changed(weapon={"damage": damage}), "odds")
    assert status == 1
    assert answer["error"].startswith("No odds")


def test_dice_that_a_rule_turns_into_a_division_by_zero_are_an_error(feed):
    parts = {"attacker": {"proficiency": 2}, "weapon": {"damage": "9/(d4-5)"}, "faces": {"d12": [9, 8], "d4": [2, 3]}}
    status, answers, _ = feed(changed(ruleset="daggerheart", **parts))
    assert (status, answers) == (1, [{"error": "These dice could divide by zero."}])


@pytest.mark.parametrize("name", ["missing.jsonl", "."])
def test_a_file_that_cannot_be_read_is_named(tmp_path, capsys, name):
    assert main(["resolve", str(tmp_path / name)]) == 1
    assert f"Cannot read {tmp_path / name}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("args", "printed"),
    [
        (["2d20kh1+5", "--faces", "4,18"], "23  2d20kh1+5: (4) 18"),
        (["--faces=3", "1d6", "+", "2", "kick", "the", "door"], "5  1d6+2: 3  kick the door"),
        (["-1d4", "--faces", "3"], "-3  -1d4: 3"),
        (["-d4", "-2", "--faces", "3"], "-5  -d4-2: 3"),
        (["2+2", "--faces", ""], "4  2+2: no dice"),
    ],
)
def test_a_roll_prints_its_total_and_its_faces(args, printed, capsys):
    assert (main(["roll", *args]), capsys.readouterr().out) == (0, printed + "\n")


@pytest.mark.parametrize(
    ("faces", "cause"),
    [
        ("3", "Too few"),
        ("3,4,5", "Too many"),
        ("3,7", "1 to 6"),
        ("-1,2", "1 to 6"),
        ("3,x", "“x”"),
        ("9" * 5000, "whole"),
    ],
    ids=lambda value: value[:10],
)
def test_a_rolls_faces_must_be_possible_and_used_up_exactly(faces, cause, capsys):
    assert main(["roll", "2d6", "--faces", faces]) == 1
    out, err = capsys.readouterr()
    assert not out
    assert cause in err


@pytest.mark.parametrize("args", [["roll"], ["roll", "1d6", "--loud"], ["odds", "a", "b"]])
def test_wrong_arguments_exit_with_the_usage(args, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(args)
    assert f"usage: tohit {args[0]}" in capsys.readouterr().err


def test_a_label_that_the_terminal_cannot_show_is_escaped():
    done = tohit("roll", "1d1 é", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout.strip()) == (0, rb"1  1d1: 1  \xe9")


@pytest.mark.parametrize("args", [["roll", "1d20", "--json"], ["resolve"], ["odds", "-"]], ids=lambda args: args[0])
def test_the_commands_load_no_django_and_make_no_data_folder(args, tmp_path):
    data = tmp_path / "data"
    done = tohit(*args, flags=["-Ximporttime"], input=LINE, text=True, env=os.environ | {"TOHIT_DATA_DIR": str(data)})
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert {"total", "hit"} & set(json.loads(done.stdout))
    assert "combat" in loaded
    assert not loaded & {"django", "sqlite3"}
    assert not data.exists()


def test_the_exported_names_answer_as_the_commands_do(feed):
    assert json.loads(json.dumps(rules.resolve_attack(ATTACK))) == feed(LINE)[1][0]
    assert rules.attack_odds(ATTACK) == feed(LINE, "odds")[1][0]
    assert all(callable(getattr(rules, name)) for name in rules.__all__)
