"""Asks for real dice. The form that needed them is posted again, with their faces added."""

import re
from collections.abc import Iterable, Iterator, Mapping

from django import forms
from django.http import QueryDict

from ..rules.dice.throwing import Die

ASKED, HELD = "face:", "held:"
"""Faces typed just now, and those accepted earlier for the same roll."""


def _face(name: str, typed: str) -> int | None:
    """None if the die cannot show it. A d10's 10 is printed as 0, and a d100's 100 as 00."""
    die = re.search(r":d([0-9]{1,5}):[^:]*$", name)
    if not die or not re.fullmatch("[0-9]{1,5}", typed.strip()):
        return None
    sides = int(die[1])
    face = int(typed) or (sides if sides in (10, 100) else 0)
    return face if 1 <= face <= sides else None


def _accepted(data: Mapping[str, str]) -> dict[str, str]:
    """If any face is impossible, all that were asked for with it are asked for again."""
    asked = {name.removeprefix(ASKED): data[name] for name in data if name.startswith(ASKED)}
    held = {name.removeprefix(HELD): data[name] for name in data if name.startswith(HELD)}
    held = {key: typed for key, typed in held.items() if _face(key, typed)}
    return held | asked if all(_face(key, typed) for key, typed in asked.items()) else held


def typed_faces(data: Mapping[str, str]) -> dict[str, int]:
    return {key: face for key, typed in _accepted(data).items() if (face := _face(key, typed))}


class FacesForm(forms.Form):
    title = "Throw these dice"
    submit = "Enter"

    def __init__(self, dice: Iterable[Die], posted: QueryDict | None = None) -> None:
        self.posted = posted or QueryDict()
        dice = list(dice)
        again = any(ASKED + die.key in self.posted for die in dice)
        super().__init__(self.posted if again else None, auto_id="dialog-%s", label_suffix="")
        for place, die in enumerate(dice):
            wrong = f"A d{die.sides} shows a number from 1 to {die.sides}."
            attrs = {"inputmode": "numeric", "autocomplete": "off", "class": "face", "id": f"face-{place}"}
            self.fields[ASKED + die.key] = field = forms.RegexField(
                "^[0-9]{1,5}$",
                strip=True,
                label=die.name,
                widget=forms.TextInput(attrs | {"autofocus": place == 0}),
                error_messages={"required": wrong, "invalid": wrong},
            )
            if again and not _face(die.key, self.posted.get(ASKED + die.key, "")):
                field.regex = "(?!)"

    def carried(self) -> Iterator[tuple[str, str]]:
        """The first form's fields, and the faces accepted so far."""
        for name, values in self.posted.lists():
            if not name.startswith((ASKED, HELD)) and name not in ("csrfmiddlewaretoken", "token"):
                yield from ((name, value) for value in values)
        yield from ((HELD + key, typed) for key, typed in _accepted(self.posted.dict()).items())  # type: ignore[arg-type]
