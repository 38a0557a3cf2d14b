"""Cards as Discord's Markdown, in messages that fit. What people typed stays text."""

import re
from collections.abc import Iterable, Iterator

from ..display.cards import Card
from ..display.exports import NO_BREAK, plain
from ..display.rows import Line, Row
from ..rules.dice.throwing import Face

MAX_MESSAGE = 2000
"""Discord counts code points, as Python does."""
MAX_LINE = MAX_MESSAGE - 20
"""Leaves room to strike a line out."""
SMALL = "-# "
"""Starts a line of small print."""
GOES_ON = "… "


def card_messages(card: Card | None) -> list[str]:
    """None at all for a secret, not even the shared screen's word that it was made one."""
    if card is None or card.secrecy != "public":
        return []
    lines = [piece for line in _card_lines(card) if line.removeprefix(SMALL) for piece in _wrapped(line)]
    return _packed([*map(_struck, lines), f"{SMALL}Undone"] if card.undone else lines)


def split(markdown: str) -> list[str]:
    """Between lines, wherever that is possible."""
    return _packed(piece for line in markdown.splitlines() for piece in _wrapped(line))


def _card_lines(card: Card) -> Iterator[str]:
    yield _words(_bold(card.actor), plain(card.title) if card.actor else _bold(card.title))
    yield from map(_bold if card.kind in ("turn", "session") else plain, card.text.splitlines())
    small_print = ""
    for row in card.rows:
        yield _row_line(row)
        terms = " · ".join(map(_term, (*row.terms, *row.damage_terms, *row.resisted)))
        if terms != small_print:
            yield SMALL + terms
            small_print = terms
        yield plain(" ".join(row.notes))
    yield plain(" ".join(card.notes))
    yield SMALL + " · ".join(map(plain, filter(None, (card.by, *card.tags, *card.history))))


def _row_line(row: Row) -> str:
    aim = _words(plain(row.name), row.target and f"→ {plain(row.target)}")
    dice = _words(*(_words(plain(line.text), _faces(line.faces)) for line in row.natural))
    roll = _words(plain(row.saving), dice, "" if row.total is None else f"**{row.total}**", plain(row.against))
    damage = ""
    if row.damage is not None:
        amount = f"**{'+' if row.helps else ''}{row.damage}**"
        damage = _words(_faces(row.damage_faces), amount, plain(row.damage_type)) + (", halved" if row.halved else "")
    return " · ".join(filter(None, (aim, roll, _bold(row.word), damage)))


def _term(line: Line) -> str:
    note = line.note or ("" if line.counted else "not counted")
    return _words(plain(line.text), _faces(line.faces), note and plain(f"({note})"))


def _faces(faces: Iterable[Face]) -> str:
    """A die that does not count is in brackets, as a stroke through it would end the one through an undone card."""
    return " ".join(f"`{face.value}`" if face.kept else f"(`{face.value}`)" for face in faces)


def _words(*words: str) -> str:
    return " ".join(filter(None, words))


def _bold(text: str) -> str:
    return f"**{plain(text)}**" if text.strip() else ""


def _struck(line: str) -> str:
    size = SMALL if line.startswith(SMALL) else ""
    # A typed tilde at the end would run into the closing pair.
    return f"{size}~~{line.removeprefix(size)}{NO_BREAK if line.endswith('~') else ''}~~"


def _wrapped(line: str) -> Iterator[str]:
    # Discord makes a link of an invitation even with no https:// before it.
    line = re.sub(r"(?i)(discord(?:app)?)\.(?=\w)", rf"\1{NO_BREAK}.", line)
    while len(line) > MAX_LINE:
        piece = line[:MAX_LINE]
        if (space := piece.rfind(" ")) > MAX_LINE // 2:
            piece = piece[:space]
        elif (len(piece) - len(piece.rstrip("\\"))) % 2:
            piece = piece[:-1]  # A backslash stays with what it escapes.
        yield piece
        line = GOES_ON + line[len(piece) :].lstrip()
    yield line


def _packed(lines: Iterable[str]) -> list[str]:
    messages: list[str] = []
    for line in lines:
        if messages and len(messages[-1]) + 1 + len(line) <= MAX_MESSAGE:
            messages[-1] += f"\n{line}"
        else:
            messages.append(line)
    return [text.strip() for text in messages if text.strip()]
