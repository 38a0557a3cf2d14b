"""Other programs' files, read into drafts: bytes in, plain values out, and no database.

These modules know formats, and formats belong to games, so they may name a ruleset.
"""

from collections.abc import Mapping

from combat.rules.ruleset import Ruleset

from . import documents, features, other_formats, spreadsheet, statblock, text_formats
from .drafts import MAX_BYTES, Draft, Reading, Unreadable
from .preview.trial import try_all
from .spreadsheet import Spreadsheet, Unmapped
from .syntax.decoding import decode
from .syntax.tree import looks_like_json, unfenced

__all__ = [
    "MAX_BYTES",
    "TOO_LARGE",
    "Draft",
    "Reading",
    "Spreadsheet",
    "Unmapped",
    "Unreadable",
    "finish",
    "read",
    "recognise",
]

TOO_LARGE = f"The limit is {MAX_BYTES // 1_000_000} MB. Split the file."


def read(data: bytes, ruleset: Ruleset, columns: Mapping[str, str] | None = None) -> Reading:
    """`columns` says what a spreadsheet's headings mean. Raises Unreadable if nothing can be read."""
    return finish(recognise(data, ruleset), ruleset, columns)


def recognise(data: bytes, ruleset: Ruleset) -> Reading | Spreadsheet:
    """A spreadsheet comes back as its cells, so that the GM can say what its columns mean."""
    if len(data) > MAX_BYTES:
        raise Unreadable(TOO_LARGE)
    if data.startswith(b"PK\x03\x04"):
        return spreadsheet.from_workbook(data, ruleset)
    remarks: list[str] = []
    text = decode(data, remarks)
    if not text.strip():
        raise Unreadable("There is nothing in it.")
    bare = unfenced(text)
    found = documents.read(bare, ruleset) if looks_like_json(bare) else _from_text(text, ruleset)
    found.remarks += remarks
    return found


def _from_text(text: str, ruleset: Ruleset) -> Reading | Spreadsheet:
    if reading := text_formats.read(text, ruleset):
        return reading
    if cells := spreadsheet.from_text(text, ruleset, sure=True):
        return cells
    if reading := statblock.read(text, ruleset):
        return reading
    if cells := spreadsheet.from_text(text, ruleset, sure=False):
        return cells
    raise Unreadable(
        "No stat block, spreadsheet or JSON was found. A stat block needs its name, then Armor Class and "
        f"Hit Points, or Difficulty and HP; a spreadsheet needs a row of headings. {other_formats.WHAT_IS_READ}"
    )


def finish(found: Reading | Spreadsheet, ruleset: Ruleset, columns: Mapping[str, str] | None = None) -> Reading:
    if columns and not isinstance(found, Spreadsheet):
        raise Unreadable("Only a spreadsheet has columns to map.")
    reading = spreadsheet.read(found, ruleset, columns or {}) if isinstance(found, Spreadsheet) else found
    for draft in reading.drafts:
        features.interpret(draft, ruleset)
    try_all(reading, ruleset)
    if not reading.drafts and not reading.problems:
        raise Unreadable("It holds no creature or weapon.")
    return reading
