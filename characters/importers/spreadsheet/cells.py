"""From CSV, TSV or XLSX to headings and rows of text."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import TypeAlias

from combat.rules.ruleset import Ruleset

from ..drafts import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED, Unreadable, too_many_rows
from ..other_formats import WHAT_IS_READ
from ..syntax.decoding import one_line
from . import columns

Row: TypeAlias = tuple[int, list[str]]
"""Its number, as a spreadsheet program shows it, and its cells."""

DELIMITERS = ",;\t|"
TITLE_ROWS = 30
MAX_SHEETS = 50
EXCEL_ROWS = 1_048_576
FORMATTED = re.compile(r"-?[0-9]{1,9}[.,]00?|-?[0-9](?:[.,][0-9]{1,15})?e[-+]0?[0-9]", re.I)
STAT_BLOCK_LINE = re.compile(
    r"^[>#*_ -]*+(?:armou?r class\W{1,6}\d|(?:tiny|small|medium|large|huge|gargantuan) [^|\n]{1,60},[^|\n]*$"
    r"|tier \d (?!adversar)\w+\W*$)",
    re.I | re.M,
)
TOO_WIDE = f"The limit is {MAX_COLUMNS} columns."


@dataclass
class Spreadsheet:
    headings: list[str]
    rows: list[Row]
    remarks: list[str] = field(default_factory=list)
    ragged: bool = False
    """It was text, where a stray delimiter shifts a row's cells."""


def from_text(text: str, ruleset: Ruleset, sure: bool) -> Spreadsheet | None:
    """If `sure`, only where the headings are known; otherwise wherever lines split evenly."""
    lines = [line[:20_000] for line in islice(filter(str.strip, io.StringIO(text)), TITLE_ROWS)]
    ranked = []
    for delimiter in DELIMITERS:
        rows = [[one_line(cell).strip('"*') for cell in line.split(delimiter)[:MAX_COLUMNS]] for line in lines]
        width, even = Counter(map(len, rows)).most_common(1)[0]
        tabular = width > 1 and even > max(1, len(rows) / 2)
        ranked.append((max(columns.score(row, ruleset) for row in rows), tabular, width, delimiter))
    (required, known), tabular, _, delimiter = max(ranked)
    # A Markdown page may hold a table of figures beside its stat blocks, or inside one.
    if sure and delimiter == "|" and STAT_BLOCK_LINE.search(text):
        return None
    if not ((required > 1 and known > 2) if sure else (tabular or (required and known > 1))):
        return None
    spreadsheet = _spreadsheet(_split(text, delimiter), ruleset)
    spreadsheet.ragged = True
    return spreadsheet


def _split(text: str, delimiter: str) -> Iterator[Row]:
    if delimiter != "\t":
        text = re.sub(rf'"[ \xa0]{{1,20}}(?={re.escape(delimiter)}|$)', '"', text, flags=re.M)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if number > EXCEL_ROWS:
                raise too_many_rows()
            if not any(cells):
                continue
            if any(map(str.strip, cells[MAX_COLUMNS:])):
                raise Unreadable(f"Row {number}: {TOO_WIDE}")
            row = [_cell(cell) for cell in cells[:MAX_COLUMNS]]
            if delimiter == "|":
                row = [] if all(re.fullmatch("[-: ]*", cell) for cell in row) else [cell.strip("*") for cell in row]
            yield number, row
    except csv.Error as error:
        cause = "A cell is too long" if "limit" in str(error) else "A quotation mark is out of place, or never closed"
        raise Unreadable(f"Row {number + 1}: {cause}.") from None


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, date):
        return f"{value.year:04}-{value.month:02}-{value.day:02}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # ="1/4" is how an export stops Excel from making a date.
    text = re.sub(r'^="(.*)"$', r"\1", one_line(str(value)))
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if FORMATTED.fullmatch(text) else text


def from_workbook(data: bytes, ruleset: Ruleset) -> Spreadsheet:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise Unreadable(f"The limit is {MAX_UNPACKED // 1_000_000} MB, once unpacked. Split the file.")
            if not any(name.startswith("xl/") for name in archive.namelist()):
                raise Unreadable(f"This is an archive or a document, not a workbook. {WHAT_IS_READ}")
        with warnings.catch_warnings(action="ignore"):
            return _best_sheet(data, ruleset)
    except Unreadable:
        raise
    except Exception:  # openpyxl lets through whatever its zip, XML and number parsers raise.
        raise Unreadable("This workbook is damaged. Save it again, or as .csv.") from None


def _best_sheet(data: bytes, ruleset: Ruleset) -> Spreadsheet:
    # Imported here, as it would add a fifth of a second to the start of every command.
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    if len(book.worksheets) > MAX_SHEETS:
        raise Unreadable(f"The limit is {MAX_SHEETS} sheets.")

    def rows(title: str, last: int) -> Iterator[Row]:
        # The size that a sheet declares is often wrong, so the bounds are given.
        for number, cells in enumerate(book[title].iter_rows(1, last, 1, MAX_COLUMNS + 1, values_only=True), 1):
            if cells[-1] is not None:
                raise Unreadable(f"Row {number}: {TOO_WIDE}")
            if cells.count(None) < len(cells):
                width = max(at for at, cell in enumerate(cells) if cell is not None) + 1
                yield number, [_cell(cell) for cell in cells[:width]]

    ranked = {
        sheet.title: (max(scores), sheet.sheet_state == "visible")
        for sheet in book.worksheets
        if (scores := [columns.score(cells, ruleset) for _, cells in rows(sheet.title, 10 * TITLE_ROWS)])
    }
    if not ranked:
        raise Unreadable("There is nothing in this workbook.")
    best = max(ranked, key=lambda title: (ranked[title][0][0], ranked[title][1]))
    spreadsheet = _spreadsheet(rows(best, EXCEL_ROWS), ruleset)
    if others := [title for title in ranked if title != best]:
        spreadsheet.remarks.append(one_line(f"Only the sheet “{best}” was read, and not: {', '.join(others)}."))
    return spreadsheet


def _spreadsheet(all_rows: Iterable[Row], ruleset: Ruleset) -> Spreadsheet:
    rows = list(islice((row for row in all_rows if any(row[1])), MAX_ROWS + TITLE_ROWS + 1))
    if not rows:
        raise Unreadable("There is nothing in it.")
    top = [cells for _, cells in rows[:TITLE_ROWS]]
    scores = [columns.score(cells, ruleset) for cells in top]
    if max(scores)[1] > 1:
        at = scores.index(max(scores))
    else:
        filled = [sum(map(bool, cells)) for cells in top]
        at = next(place for place, count in enumerate(filled) if count > max(filled) / 2)
    if len(rows) - at - 1 > MAX_ROWS:
        raise too_many_rows()
    return Spreadsheet(top[at], rows[at + 1 :], [f"The headings are in row {rows[at][0]}."] if at else [])
