"""Cards as Markdown and as CSV. In both, what people typed stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from .cards import Card
from .recap.scores import Recap
from .rows import Row

COLUMNS = (
    "time",
    "session",
    "kind",
    "actor",
    "with",
    "target",
    "dice",
    "total",
    "verdict",
    "damage",
    "type",
    "notes",
    "undone",
    "secret",
)
NO_BREAK = "\u200b"


def plain(text: str) -> str:
    """Markdown that shows as typed. Discord ignores a backslash before a mention or in a link, so those are split."""
    escaped = re.sub(r"([\\`*_~|\[\]()<>#&])", r"\\\1", " ".join(text.split()))
    escaped = re.sub(r"^([-+=])", r"\\\1", re.sub(r"^(\d+)\.", r"\1\\.", escaped))
    return re.sub(r"(@|:(?=\S)|\.(?=gg/)|(?<=www)\.)", rf"\1{NO_BREAK}", escaped)


def markdown(campaign: str, session: int, cards: Iterable[Card], recap: Recap | None = None) -> str:
    """Bold and bullets only, as Discord has no tables."""
    lines = [f"## {plain(campaign)}, session {session}"]
    if recap and recap.scores:
        lines += [recap_in_markdown(recap), "", "### What happened"]
    for card in cards:
        if card.undone or card.kind == "session":
            continue
        if card.kind == "turn" and card.text:
            lines += ["", f"**{plain(card.text)}**"]
        opening = " ".join(filter(None, (card.actor and f"**{plain(card.actor)}**", plain(card.title))))
        said = [*map(_row_in_markdown, card.rows), *([] if card.kind == "turn" else [plain(card.text)])]
        said += map(plain, card.notes)
        if words := " ".join(filter(None, said)):
            words += card.by and f" — {plain(card.by)}"
            lines.append(f"- {opening}: {words}" if opening else f"- {words}")
    return "\n".join(lines) + "\n"


def recap_in_markdown(recap: Recap) -> str:
    """What the recap's page shows, with no heading."""
    sections: dict[str, list[str]] = {}
    for title, rolls in recap.highlights.lists.items():
        sections[title] = [
            f"**{plain(each.name)}** rolled {' and '.join(str(face.value) for face in each.faces)}: "
            + plain(". ".join(filter(None, (each.what, each.result))))
            for each in rolls
        ]
    for title, scores in recap.sides.items():
        sections[title] = [
            f"**{plain(each.name)}** "
            + ", ".join(filter(None, (f"dealt {each.dealt}, took {each.taken}", each.record)))
            for each in scores
        ]
    sections |= {fight.title: [plain(each.in_words) for each in fight.rounds] for fight in recap.fights}
    lines = [", ".join(f"{count} {noun}" for count, noun in recap.totals) + "."]
    for title, said in sections.items():
        lines += ["", f"### {title}", *(f"- {each}." for each in said)]
    return "\n".join(lines)


def _row_in_markdown(row: Row) -> str:
    roll = ", ".join(filter(None, ("" if row.total is None else str(row.total), row.word.lower())))
    damage = "" if row.damage is None else f"**{row.damage}** {plain(row.damage_type)}"
    parts = ", ".join(filter(None, (plain(row.name), row.target and f"→ {plain(row.target)}", roll, damage)))
    return " ".join(filter(None, (parts and f"{parts}.", *map(plain, row.notes))))


def spreadsheet(cards: Iterable[Card]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS)
    for card in cards:
        writer.writerows([_cell(value) for value in line] for line in _lines(card))
    return out.getvalue()


def _lines(card: Card) -> Iterator[list[object]]:
    by = card.by and f"By {card.by}."
    for place, row in enumerate(card.rows or (Row(),)):
        faces = " ".join(str(face.value) for line in row.natural for face in line.faces)
        notes = " ".join(filter(None, (*row.notes, *(() if place else (card.text, *card.notes, by)))))
        start = [
            card.at.isoformat(timespec="seconds"),
            card.session,
            card.kind,
            card.actor,
            ": ".join(filter(None, (card.title, row.name))),
        ]
        marks = ["yes" if each else "" for each in (card.undone, card.secrecy != "public")]
        yield [*start, row.target, faces, row.total, row.word, row.damage, row.damage_type, notes, *marks]


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, even after a semicolon where that divides cells."""
    if not isinstance(value, str):
        return "" if value is None else value
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@\uff0b\uff0d\uff1d\uff20])", r"\1'", value)
