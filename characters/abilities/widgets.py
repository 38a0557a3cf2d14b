"""Controls that look the same in the admin and on a phone."""

from collections.abc import Callable, Iterable, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from combat.rules.abilities.costs import ordinal
from combat.rules.abilities.owned import key_of


class Shelf(NamedTuple):
    title: str
    choices: Mapping[str, str]


class Box(NamedTuple):
    value: str
    label: str
    is_ticked: bool


class Several(forms.Widget):
    """Several inputs with one name. One input with commas in it is read too."""

    def __init__(self, label: str) -> None:
        super().__init__()
        self.label = label

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        values = data.getlist(name) if hasattr(data, "getlist") else data.get(name)
        return values[0] if isinstance(values, list) and len(values) == 1 else values or None

    def draw(self, name: str, attrs: dict[str, Any] | None, **context: object) -> SafeString:
        context |= {"name": name, "label": self.label, "id": (attrs or {}).get("id", name)}
        return SafeString(render_to_string(self.template_name, context))


class Ticks(Several):
    """A long list of boxes, on shelves that fold. It posts a blank too, so that none ticked differs from not shown."""

    template_name = "abilities/ticks.html"

    def __init__(self, label: str, shelves: Iterable[Shelf] = ()) -> None:
        super().__init__(label)
        self.shelves = list(shelves)

    def boxes(self, value: Any) -> list[tuple[str, list[Box]]]:
        """By shelf. Whatever is ticked and on none of them gets a shelf of its own."""
        values = value.split(",") if isinstance(value, str) else value or ()
        ticked = {key_of(each): each for each in values if each.strip()}
        offered = {key_of(key) for shelf in self.shelves for key in shelf.choices}
        others = Shelf("Others", {each: each for key, each in ticked.items() if key not in offered})
        return [
            (title, [Box(key, label, key_of(key) in ticked) for key, label in choices.items()])
            for title, choices in (*self.shelves, others)
            if choices
        ]

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        shelves = [
            (title, boxes, ", ".join(box.label for box in boxes if box.is_ticked)) for title, boxes in self.boxes(value)
        ]
        return self.draw(name, attrs, shelves=shelves)


class Picker(Ticks):
    """The chosen abilities, and a catalogue of the rest. Each has a line that says what it does."""

    template_name = "abilities/picker.html"

    def __init__(self, label: str, shelves: Iterable[Shelf], line_of: Callable[[str], str]) -> None:
        super().__init__(label, shelves)
        self.line_of = line_of

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        field_id, chosen, shelves = (attrs or {}).get("id", name), [], []
        for title, boxes in self.boxes(value):
            rows = [(box, line_id(field_id, box.value), self.line_of(box.value)) for box in boxes]
            chosen += [row for row in rows if row[0].is_ticked]
            if rest := [row for row in rows if not row[0].is_ticked]:
                shelves.append((title, rest))
        return self.draw(name, attrs, chosen=chosen, shelves=shelves)


def line_id(field_id: str, name: str) -> str:
    return f"{field_id}-{'_'.join(key_of(name).split())}"


class Levels(Several):
    """A number for each level, from the first."""

    template_name = "abilities/levels.html"

    def __init__(self, label: str, most: int) -> None:
        super().__init__(label)
        self.most = most

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        values = super().value_from_datadict(data, files, name)
        if not isinstance(values, list):
            return values
        numbers = [str(each).strip() or "0" for each in values]
        while numbers and numbers[-1] == "0":
            numbers.pop()
        return numbers

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        numbers = value.replace(",", " ").split() if isinstance(value, str) else value or ()
        levels = map(ordinal, range(1, self.most + 1))
        return self.draw(name, attrs, boxes=list(zip_longest(levels, numbers[: self.most], fillvalue="")))
