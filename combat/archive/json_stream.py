"""Walks through JSON that is too long to hold in memory, a value at a time."""

import json
import re
from collections.abc import Callable, Iterator

CHUNK = 256 * 1024
MAX_VALUE = 16 * 1024 * 1024
"""In characters, with the space before it."""
NOT_SPACE = re.compile(r"[^ \t\r\n]")
# Only the end of each value is wanted from it, so numbers are not converted.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)


class BadJSON(ValueError):
    pass


class JSONStream:
    def __init__(self, read: Callable[[int], str]) -> None:
        self._read = read
        self._text, self._at, self._lines_passed = "", 0, 0

    def names(self) -> Iterator[str]:
        """Of the object that comes next. After each, the caller takes its `value` or its `items`."""
        for _ in self._members("{", "}"):
            if self._peek() != '"':
                raise self._error("a name was expected")
            name = json.loads(self.value())
            self._take(":")
            yield name

    def items(self) -> Iterator[str]:
        """The text of each value in the list that comes next."""
        return (self.value() for _ in self._members("[", "]"))

    def value(self) -> str:
        """The text of whatever comes next."""
        self._peek()
        while True:
            try:
                _, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise self._error("it is nested too deeply") from None
            except json.JSONDecodeError as error:
                if not self._may_be_unfinished(error) or not self._read_more():
                    raise self._error("it is damaged or cut short", max(0, error.pos - self._at)) from None
            else:
                # A number may go on in what has not been read, even from its "e+".
                length = end - self._at
                if end + 2 < len(self._text) or not self._read_more():
                    self._at += length
                    return self._text[self._at - length : self._at]

    def end(self) -> None:
        if self._peek():
            raise self._error("more follows its end")

    def _may_be_unfinished(self, error: json.JSONDecodeError) -> bool:
        """Otherwise, reading on cannot mend it. The longest thing that can be half read is an escaped pair."""
        return error.msg.startswith("Unterminated string") or len(self._text) - error.pos <= len(r"\ud83d\udc09")

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self._peek() != closing:
            yield
            while self._peek() == ",":
                self._take(",")
                yield
        self._take(closing)

    def _take(self, sign: str) -> None:
        if (found := self._peek()) != sign:
            raise self._error(f"“{sign}” was expected" if found else "it is cut short")
        self._at += 1

    def _peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while not (found := NOT_SPACE.search(self._text, self._at)):
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def _read_more(self) -> bool:
        """It doubles what is waiting, so that a long value is not scanned again and again."""
        waiting = self._text[self._at :]
        if len(waiting) > MAX_VALUE:
            raise self._error(f"one part of it passes the limit of {MAX_VALUE:,} characters")
        more = self._read(max(CHUNK, min(len(waiting), MAX_VALUE - len(waiting))))
        self._lines_passed += self._text.count("\n", 0, self._at)
        self._text, self._at = waiting + more, 0
        return bool(more)

    def _error(self, cause: str, ahead: int = 0) -> BadJSON:
        line = self._lines_passed + self._text.count("\n", 0, self._at + ahead) + 1
        return BadJSON(f"at line {line:,}, {cause}.")
