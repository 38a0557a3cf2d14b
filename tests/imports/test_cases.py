"""A small file for each way in which real ones have been misread. The expected values are model-labelled."""

import io
import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

FOLDER = Path(__file__).parent / "cases"
CASES = [json.loads(line) for line in (FOLDER / "expected.jsonl").read_text("utf-8").splitlines()]
READ = {case["file"]: case for case in CASES}


def dry_run(name, ruleset):
    printed = io.StringIO()
    call_command(
        "import", FOLDER / name, ruleset=ruleset, dry_run=True, json=True, stdout=printed, stderr=io.StringIO()
    )
    return json.loads(printed.getvalue())


def cut_down(got, expected):
    """Without the names that are not asked about."""
    if isinstance(expected, dict):
        return {key: cut_down(got.get(key), value) for key, value in expected.items()}
    if isinstance(expected, list) and len(got) == len(expected):
        return list(map(cut_down, got, expected))
    return got


@pytest.mark.parametrize("name", READ)
def test_each_case_gives_its_expected_values(name):
    case = READ[name]
    assert cut_down(dry_run(name, case["ruleset"]), case["expect"]) == case["expect"], case["why"]


@pytest.mark.parametrize("name", [case["file"] for case in CASES if case["new_format"]])
def test_a_file_for_another_game_is_refused(name):
    for ruleset in {"5e", "daggerheart", "chase"} - {READ[name]["ruleset"]}:
        with pytest.raises(CommandError, match="This file is written for"):
            dry_run(name, ruleset)
