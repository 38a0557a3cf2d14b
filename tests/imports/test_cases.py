"""A small file for each way in which real ones have been misread. The expected values are model-labelled."""

import io
import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from characters.importers.other_formats import WHAT_IS_READ

FOLDER = Path(__file__).parent / "cases"
CASES = [json.loads(line) for line in (FOLDER / "expected.jsonl").read_text("utf-8").splitlines()]
READ = {case["file"]: case for case in CASES if not case["new_format"]}
NOT_READ = {
    "fight-club.xml": "XML",
    "fivetools.json": "5etools JSON",
    "foundry-daggerheart.json": "an export of Foundry VTT's daggerheart system",
    "improved-initiative.json": "Improved Initiative JSON",
    "obsidian.md": "YAML",
    "open5e-v2.json": "Open5e v2 JSON",
}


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


@pytest.mark.parametrize("ruleset", ["5e", "daggerheart", "chase"])
@pytest.mark.parametrize("name", [case["file"] for case in CASES if case["new_format"]])
def test_a_format_that_is_not_read_is_refused_with_those_that_are(name, ruleset):
    with pytest.raises(CommandError) as refusal:
        dry_run(name, ruleset)
    assert str(refusal.value) == f"This is {NOT_READ[name]}, which is not read. {WHAT_IS_READ}"
