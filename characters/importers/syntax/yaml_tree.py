"""YAML as the lists, objects and text that a `Node` reads. No tag is acted on, and no alias is expanded."""

from collections.abc import Iterator
from typing import Any

import yaml

from combat.rules.fields import quoted

from ..drafts import MAX_NESTING, MAX_ROWS, Unreadable, too_many_rows
from .tree import Node

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
NOTHING = ("", "~", "null", "Null", "NULL")
QUOTE_IT = "Text that holds a colon, or begins with * or [, needs quotation marks around it."


class PastLimit(Unreadable):
    """It stops the whole file, and not only one block of it."""


def parse_yaml(text: str, first_line: int = 1) -> Node:
    """One document, or a list of several. Values stay text, so "no" and "1:30" mean what they say."""
    # Text copied from a web page has no-break spaces, which YAML does not count as spaces.
    events = yaml.parse(text.replace("\xa0", " "), Loader=LOADER)
    documents = []
    try:
        for event in events:
            if isinstance(event, yaml.NodeEvent) and (document := _value(event, events, 1)):
                documents.append(document)
            if len(documents) > MAX_ROWS:
                raise PastLimit(str(too_many_rows()))
    except yaml.MarkedYAMLError as error:
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        advice = "Indent with spaces, not tabs." if "\n\t" in text else QUOTE_IT
        raise Unreadable(f"This YAML is broken at line {line}: {error.problem}. {advice}") from None
    except (yaml.YAMLError, UnicodeError):
        raise Unreadable("This YAML holds a character that is not text.") from None
    return Node(documents[0] if len(documents) == 1 else documents, "the block")


def _value(event: yaml.Event, events: Iterator[yaml.Event], depth: int) -> Any:
    if isinstance(event, yaml.AliasEvent):
        raise Unreadable(
            f"YAML aliases are not read, and {quoted(f'*{event.anchor}')} is one. Write it out. {QUOTE_IT}"
        )
    if isinstance(event, yaml.ScalarEvent):
        return None if not event.style and event.value in NOTHING else event.value
    if depth > MAX_NESTING:
        raise PastLimit(f"The limit for YAML is {MAX_NESTING} levels of nesting.")
    items = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        items.append(_value(inner, events, depth + 1))
    return items if isinstance(event, yaml.SequenceStartEvent) else _mapping(items)


def _mapping(items: list[Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key, str):
            raise Unreadable(f"This YAML has a key that is not text. {QUOTE_IT}")
        if found.setdefault(key.strip().lower(), value) != value:
            raise Unreadable(f"This YAML gives {quoted(key)} twice, with different values.")
    return found
