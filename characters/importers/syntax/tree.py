"""JSON from other programs, read without trusting its shape."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from combat.rules.fields import quoted

from ..drafts import MAX_NESTING, MAX_ROWS, Unreadable, too_many_rows
from .decoding import one_line

SPACE = re.compile(r"\s*")
TOO_DEEP = f"The limit for JSON is {MAX_NESTING} levels of nesting."


@dataclass(frozen=True, slots=True)
class Node:
    """A value and its name. What is absent reads as empty; what has the wrong type raises Unreadable."""

    raw: Any = None
    name: str = ""

    def __bool__(self) -> bool:
        return bool(self.raw)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.raw, dict) and key.lower() in self.raw

    def __getitem__(self, path: str) -> "Node":
        value = self.raw
        for key in path.lower().split("."):
            if value and not isinstance(value, dict):
                raise Unreadable(f"“{path}” was looked for in {_described(value)}, which is not a JSON object.")
            value = value.get(key) if value else None
        return Node(value, path)

    def __iter__(self) -> Iterator["Node"]:
        """A list's items, or an object's values."""
        if self.raw and not isinstance(self.raw, list | dict):
            raise self._not("a list")
        items = self.raw.values() if isinstance(self.raw, dict) else self.raw or ()
        return (Node(item, self.name) for item in items)

    @property
    def keys(self) -> list[str]:
        return list(self.raw) if isinstance(self.raw, dict) else []

    @property
    def pairs(self) -> list[tuple[str, "Node"]]:
        """An object's keys, in lower case, and their values."""
        if self.raw and not isinstance(self.raw, dict):
            raise self._not("a JSON object")
        return [(key, Node(self.raw[key], key)) for key in self.keys]

    @property
    def given(self) -> bool:
        return self.raw is not None and self.raw != ""

    @property
    def text(self) -> str:
        if self.raw and isinstance(self.raw, list | dict):
            raise self._not("text")
        if self.raw is True:
            return "true"
        if isinstance(self.raw, float) and self.raw.is_integer():
            return str(int(self.raw))
        return one_line(str(self.raw)) if self.raw or type(self.raw) in (int, float) else ""

    @property
    def flag(self) -> bool:
        return self.text.lower() not in ("", "0", "0.0", "false", "no")

    @property
    def words(self) -> list[str]:
        """Names in lower case: a list of them, or an object's keys whose values are true."""
        if isinstance(self.raw, dict):
            return [key for key, value in self.raw.items() if Node(value, key).flag]
        return [self.text.lower()] if isinstance(self.raw, str) and self.raw else [each.text.lower() for each in self]

    def number(self, default: int | None = 0) -> int:
        """With None for its default, the number must be there."""
        if not self.given:
            if default is None:
                raise Unreadable(f"“{self.name}” is missing.")
            return default
        if not (found := re.fullmatch(r"([-+]?) ?(\d{1,12})(?:\.0{1,2})?", self.text)):
            raise self._not("a whole number")
        return int(found[1] + found[2])

    def _not(self, kind: str) -> Unreadable:
        return Unreadable(f"“{self.name}” is {_described(self.raw)}, which is not {kind}.")


def _described(value: object) -> str:
    if isinstance(value, dict | list):
        return "a JSON object" if isinstance(value, dict) else "a list"
    return quoted(value if isinstance(value, str) else json.dumps(value))


def unfenced(text: str) -> str:
    """Without the Markdown fence or comment lines that JSON is often copied with. Line numbers are kept."""
    opening = re.match(r"(?:\s*+(?:```|//)[^\n]*+\n){1,20}", text)
    if not opening:
        return text
    return "\n" * opening[0].count("\n") + text[opening.end() :].rstrip().removesuffix("```")


def looks_like_json(text: str) -> bool:
    return bool(re.match(r"""\s*+(?:\{\s*+(?:["'}/]|\w++\s*+:|$)|\[\s*+(?:[\[{"\]/]|[-\d]+\s*[,\]]|$))""", text))


def parse_json(text: str) -> Node:
    """One document, or several one after another, as in a Foundry pack."""
    decoder, documents, at = json.JSONDecoder(object_pairs_hook=_object, strict=False), [], 0
    try:
        while (space := SPACE.match(text, at)) and space.end() < len(text):
            document, at = decoder.raw_decode(text, space.end())
            documents.append(document)
            if len(documents) > MAX_ROWS:
                raise too_many_rows()
    except json.JSONDecodeError as error:
        raise Unreadable(f"This JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except Unreadable:
        raise
    except ValueError:
        raise Unreadable("This JSON holds a number too long to read.") from None
    _check_depth(documents)
    return Node(documents[0] if len(documents) == 1 else documents, "the file")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    spelled: dict[str, Any] = {}
    for key, value in pairs:
        if (earlier := spelled.setdefault(key, value)) is not value and earlier != value:
            raise Unreadable(f"This JSON gives {quoted(key)} twice in one object, with different values.")
        found.setdefault(key.strip().lower(), value)
    return found


def _check_depth(level: list[Any]) -> None:
    for _ in range(MAX_NESTING):
        inner = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise Unreadable(TOO_DEEP)
