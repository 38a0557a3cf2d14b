"""A stat block's table of abilities, whichever way its rows and columns run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from combat.rules.shared.d20 import modifier

from ..saves import ABILITY, SHORT

GLUED = re.compile(r"(?<=STR|DEX|CON|INT|WIS|CHA)(?=DEX|CON|INT|WIS|CHA|\d)|(?<=[\d)])(?=[A-Za-z]{3})")
TOKEN = re.compile(
    rf"{ABILITY}|\b(?P<row>score|value|mod|bonus|sav)(?:s|ifiers?|es?|ing(?:\sthrows?)?)?\b|\b(?P<filler>abilit\w+)"
    r"|(?P<bracket>\(\s?)?(?P<number>[-+?]?\s?\d++)|\w+",
    re.I,
)
ROWS = {"score": "score", "value": "score", "mod": "modifier", "bonus": "modifier", "sav": "save"}


class Figure(NamedTuple):
    value: int
    signed: bool
    bracketed: bool

    @property
    def is_score(self) -> bool:
        return not self.signed and 0 < self.value < 100


class Ability(NamedTuple):
    score: int | None = None
    modifier: int | None = None
    save: int | None = None


def read(text: str, notes: list[str]) -> tuple[dict[str, int], dict[str, int]]:
    """The six scores, and the saves that the table prints. `text` has no line of saving throws."""
    table = _find(text)
    if len(table) < len(SHORT):
        notes.append("The six ability scores were not found, and are all set to 10.")
        return {}, {}
    scores = {}
    for name, (score, shown, _) in table.items():
        if score is None:
            score = max(1, 10 + 2 * (shown or 0))
            notes.append("Only ability modifiers are printed: each score is the even one that gives its modifier.")
        elif shown is not None and abs(shown) != abs(modifier(score)):
            notes.append(f"{name.capitalize()} {score} does not give the printed {shown:+}. The score is used.")
        scores[name] = score
    return scores, {name: each.save for name, each in table.items() if each.save is not None}


def are_in(text: str) -> bool:
    return len(_find(text)) == len(SHORT)


def _find(text: str) -> dict[str, Ability]:
    """Abilities with scores; or, if all six have only a modifier, those."""
    scored: dict[str, Ability] = {}
    bare: dict[str, Ability] = {}
    no_modifiers = bool(re.search(r"\bscore\W+sav(?:e|ing throw)s?\W+str", text, re.I))
    for names, rows in _groups(GLUED.sub(" ", text[:6000])):
        for name, ability in zip(names, _abilities(len(names), rows), strict=False):
            if no_modifiers and ability.save is None:
                ability = Ability(ability.score, None, ability.modifier)
            if ability.score is not None:
                scored.setdefault(name, ability)
            elif ability.modifier is not None:
                bare.setdefault(name, ability)
    return bare if not scored and len(bare) == len(SHORT) else scored


def _groups(text: str) -> Iterator[tuple[list[str], dict[str, list[Figure]]]]:
    """Some headings, and the figures that follow them, under each row's label or under ""."""
    names: list[str] = []
    rows: dict[str, list[Figure]] = {}
    row = ""
    for token in TOKEN.finditer(text):
        name = SHORT[token["ability"].lower()] if token["ability"] else ""
        if token["number"]:
            # Some PDFs give a question mark for a minus sign.
            number = re.sub(r"\s", "", token["number"]).replace("?", "-")[:6]
            rows.setdefault(row, []).append(Figure(int(number), number[0] in "+-", bool(token["bracket"])))
        elif token["row"]:
            row = ROWS[token["row"].lower()]
        elif name and not rows and name not in names:
            names, row = [*names, name], ""
        elif not token["filler"]:
            if names and rows:
                yield names, rows
            names, rows, row = [name] if name else [], {}, ""
    if names and rows:
        yield names, rows


def _abilities(count: int, rows: dict[str, list[Figure]]) -> list[Ability]:
    main = rows.get("score") or rows.get("", [])
    abilities = [_ability(cell) for cell in _cells(count, main)] or [Ability()] * count
    for row in ("modifier", "save"):
        figures = rows.get(row, [])
        if len(figures) >= count:
            pairs = zip(abilities, figures, strict=False)
            if row == "save":
                abilities = [each._replace(save=figure.value) for each, figure in pairs]
            else:
                abilities = [each._replace(modifier=figure.value) for each, figure in pairs]
    return abilities


def _cells(count: int, figures: list[Figure]) -> list[list[Figure]]:
    """Each ability's figures: they come a row at a time, or an ability at a time."""
    if count == 1:
        return [figures] if figures else []
    first = figures[:count]
    if not any(each.bracketed for each in first) and len({each.is_score for each in first}) == 1:
        return [figures[at : len(figures) // count * count : count] for at in range(count)]
    opens_with_score = not figures or figures[0].is_score
    cells: list[list[Figure]] = []
    for figure in figures:
        if not cells or (not figure.bracketed and figure.is_score == opens_with_score):
            cells.append([])
        cells[-1].append(figure)
    return cells


def _ability(cell: list[Figure]) -> Ability:
    """From "14 (+2)", "14 +2 +4", "+2 (14)" or "+2"."""
    score = next((each for each in cell[:2] if each.is_score), None)
    others = [each for each in cell[:3] if each is not score]
    # A bare number after the score is a page's, or has lost its minus sign.
    shown = [each.value if each.signed or each.bracketed or not each.value else None for each in others]
    return Ability(score.value if score else None, *shown[:2])
