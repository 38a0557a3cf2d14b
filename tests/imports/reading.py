"""Short ways to import something and look at what came of it."""

import io
import json
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from characters import importers
from combat.rules.registry import find_ruleset

FILES = Path(__file__).parent / "files"
SHARED = Path(__file__).resolve().parents[3] / "shared"


def text_of(name):
    return (FILES / name).read_text("utf-8")


def json_of(name):
    return json.loads(text_of(name))


def shared(path):
    if not (SHARED / path).exists():
        pytest.skip(f"Other people's files are not in the repository: this test needs ../shared/{path}.")
    return SHARED / path


def read(source, ruleset="5e", **columns):
    if isinstance(source, dict | list):
        source = json.dumps(source)
    return importers.read(source.encode() if isinstance(source, str) else source, find_ruleset(ruleset), columns)


def one(source, ruleset="5e", **columns):
    reading = read(source, ruleset, **columns)
    assert reading.problems == []
    (draft,) = reading.drafts
    return draft


def attacks(draft):
    return {each.name: (each.save or each.to_hit, each.damage) for each in draft.attacks}


def figures(reading):
    assert reading.problems == []
    return [
        (each.name, each.role, unworded(each.sheet), [replace(row, stats=unworded(row.stats)) for row in each.attacks])
        for each in reading.drafts
    ]


def unworded(values):
    """Without the stat block's own words, which are kept as each layout has them."""
    return {name: value for name, value in values.items() if name not in ("printed", "text")}


def noted(draft, words):
    return any(words in note for note in draft.notes)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()
