"""The pages in docs/rulesets/ stay true to the rulesets."""

import json
import re
from pathlib import Path

import pytest

from combat.rules import resolve_attack
from combat.rules.registry import find_ruleset

PAGES = Path(__file__).parents[2] / "docs" / "rulesets"

pytestmark = pytest.mark.parametrize("key", ["psr", "bg3", "chase", "daggerheart", "5e"])


def page(name):
    return (PAGES / f"{name}.md").read_text("utf-8")


def test_the_example_prints_what_the_page_shows(key):
    ((document, start),) = re.findall(r"\$ echo '(.*)' \| tohit resolve\n(.*) …\}", page(key))
    assert json.dumps(resolve_attack(json.loads(document))).startswith(start)


def test_every_field_feat_trait_and_condition_is_named(key):
    rules = find_ruleset(key)
    records = (rules.sheet, rules.weapon, rules.options, rules.house_rules)
    fields = {name: field for record in records for name, field in record.fields.items()}
    flags = {flag for name in ("feats", "traits") if name in fields for flag in fields[name].choices}
    named = set(re.findall(r"`(\w+)`", page("README") + page("../abilities") + page(key)))
    assert {*fields, *flags, *(condition.key for condition in rules.conditions)} <= named
