"""A place in typed dice notation, and errors that point at it."""

import re

from ..errors import RulesError

MAX_NUMBER = 1_000_000
D = "[dwкд]"
NUMBER = re.compile(" *([0-9]+)")

# One character for one, so that a place in the folded text is the same place in what was typed.
LOOK_ALIKES = {
    **dict.fromkeys(map(ord, "−–—‐‑‒―\ufe63\u2043\u02d7\u2796"), "-"),
    **dict.fromkeys(map(ord, "×·\u2217\u22c5\u2715\u2716"), "*"),
    **dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0f\u00ad"), " "),
    **dict.fromkeys(map(ord, "÷\u2044\u2215\u2797"), "/"),
    **dict.fromkeys(map(ord, "\ufe62\u2795"), "+"),
    **{code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)},
}


class NotationError(RulesError):
    """Dice notation that cannot be read."""


class Scanner:
    def __init__(self, text: str, limit: int) -> None:
        if len(text) > limit:
            raise NotationError(f"The limit for a roll is {limit} characters; this has {len(text):,}.")
        self.text = text
        self.folded = "".join(" " if each.isspace() else each.lower()[0] for each in text).translate(LOOK_ALIKES)
        self.at = 0
        self.faces_named = 0
        if not self.folded.strip():
            raise NotationError("Type some dice, such as 1d20+5.")
        for place, each in enumerate(self.folded):
            if each < " " or "\x7f" <= each <= "\x9f" or "\ud800" <= each <= "\udfff":
                raise NotationError(f"Character {place + 1} cannot be printed: remove it.")

    def before(self, *starts: str) -> bool:
        """Whether one of these comes next, spaces aside. Unlike a pattern, this costs nothing to compile."""
        return self.folded[self.at :].lstrip().startswith(starts)

    @property
    def ended(self) -> bool:
        return not self.folded[self.at :].strip()

    def sees(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        return re.compile(pattern).match(self.folded, self.at)

    def take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        if match := self.sees(pattern):
            self.at = match.end()
        return match

    def number(self) -> int:
        digits = self.take(NUMBER)
        if not digits:
            raise self.error("Expected a number")
        if int(digits[1]) > MAX_NUMBER:
            raise self.error(f"The limit for a number is {MAX_NUMBER:,}", digits.start(1))
        if self.before(".", ",") and self.sees("[.,][0-9]"):
            raise self.error("Only whole numbers are read: for one and a half times, write *3/2", digits.start(1))
        return int(digits[1])

    def rest(self) -> str:
        return " ".join(self.text[self.at :].split())

    def error(self, message: str, at: int | None = None) -> NotationError:
        at = self.at if at is None else at
        at += len(self.folded[at:]) - len(self.folded[at:].lstrip())
        if at >= len(self.text):
            return NotationError(f"{message} (at the end).")
        return NotationError(f"{message} (at character {at + 1}: “{self.text[at : at + 16].strip()}”).")
