"""The forms of an import's steps, and the sealed parcel in which the browser carries it from one to the next."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec
from django import forms
from django.core import signing
from django.http import HttpRequest

from combat.rules.registry import rulesets
from combat.rules.ruleset import Ruleset

from ..importers import MAX_BYTES, TOO_LARGE, Reading, Spreadsheet, Unreadable
from ..importers.spreadsheet import columns
from ..library.matching import Match
from ..library.saving import Destination, usual_start
from ..models import Campaign, Character
from .owned import owned

MAX_PARCEL = 2_400_000
"""Django refuses a form whose fields pass 2.5 MB."""
PARCEL_SECONDS = 6 * 60 * 60


@dataclass
class Pending:
    """An import that waits to be confirmed."""

    reading: Reading
    role: str = ""
    """That of every creature in it, if the GM has said."""
    headings: list[str] = field(default_factory=list)
    chosen: dict[str, str] = field(default_factory=dict)
    """What the GM said that a spreadsheet's columns mean, by "#" and their numbers."""


T = TypeVar("T", Pending, Spreadsheet)


def destinations(request: HttpRequest, keys: Collection[str] | None = None) -> dict[str, Destination]:
    """This GM's campaigns, newest first, then their library for each ruleset."""
    # Loose weapons go to the library of whoever imports them, who may not be the campaign's owner.
    campaigns = owned(Campaign, request).order_by("-pk")
    found = {f"campaign:{each.pk}": Destination(each.rules, request.user.pk, each) for each in campaigns}
    found |= {f"library:{key}": Destination(ruleset, request.user.pk) for key, ruleset in rulesets().items()}
    return {name: each for name, each in found.items() if keys is None or each.ruleset.key in keys}


def seal(request: HttpRequest, place: str, contents: Pending | Spreadsheet) -> str:
    """Nothing of an import is kept on the server between its steps, in a session, a file or a cache."""
    salt = f"{type(contents).__name__}:{request.user.pk}"
    parcel = signing.dumps([place, msgspec.to_builtins(contents)], salt=salt, compress=True)
    if len(parcel) > MAX_PARCEL:
        raise Unreadable("This is too much for one page to hold. Split the file, or use `tohit import`.")
    return parcel


def unseal(request: HttpRequest, name: str, kind: type[T]) -> tuple[str, Destination, T]:
    salt = f"{kind.__name__}:{request.user.pk}"
    try:
        place, contents = signing.loads(request.POST.get(name, ""), salt=salt, max_age=PARCEL_SECONDS)
        return place, destinations(request)[place], msgspec.convert(contents, kind)
    except (signing.BadSignature, msgspec.ValidationError, KeyError):
        raise Unreadable("That page is out of date, or its campaign is gone. Nothing was saved: start again.") from None


class PlaceForm(forms.Form):
    def __init__(self, request: HttpRequest, bound: bool, keys: Collection[str] | None = None) -> None:
        super().__init__(request.POST if bound else None, request.FILES if bound else None)
        self.places = destinations(request, keys)
        choices = [
            (name, f"{each.campaign} · {each.ruleset.name}" if each.campaign else f"My library: {each.ruleset.name}")
            for name, each in self.places.items()
        ]
        asked = [f"campaign:{request.GET.get('campaign')}", f"library:{request.GET.get('ruleset')}"]
        asked += [f"library:{key}" for key in keys or ()]
        initial = next((name for name in asked if name in self.places), None)
        self.fields = {"place": forms.ChoiceField(label="Into", choices=choices, initial=initial), **self.fields}

    @property
    def destination(self) -> Destination:
        return self.places[self.cleaned_data["place"]]


class SourceForm(PlaceForm):
    text = forms.CharField(
        label="Paste stat blocks, rows or JSON",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 12, "spellcheck": "false", "autocapitalize": "off"}),
    )
    file = forms.FileField(label="Or choose a file", required=False, help_text=f"Up to {MAX_BYTES // 1_000_000} MB.")

    def clean(self) -> dict[str, Any]:
        text, file = self.cleaned_data.get("text", "").strip(), self.cleaned_data.get("file")
        if not self.errors and bool(text) == bool(file):
            raise forms.ValidationError("Paste or choose a file, not both." if text else "Paste text or choose a file.")
        if file and file.size > MAX_BYTES:
            raise forms.ValidationError(TOO_LARGE)
        return self.cleaned_data

    def contents(self) -> bytes:
        file = self.cleaned_data["file"]
        return bytes(file.read() if file else self.cleaned_data["text"].encode())


class ColumnsForm(forms.Form):
    """A select for each column that has a heading or a value."""

    def __init__(self, table: Spreadsheet, ruleset: Ruleset, chosen: dict[str, str], data: Any = None) -> None:
        super().__init__(data)
        matched = columns.match(table.headings, ruleset, chosen, table.rows)
        offered = columns.targets(ruleset, 3)
        known = columns.targets(ruleset)
        for at, (heading, target) in enumerate(zip(table.headings, matched, strict=True)):
            examples = [row[at][:30] for _, row in table.rows[:20] if at < len(row) and row[at]][:3]
            own = {} if not target or target.startswith("?") else {target: known.get(target, "A feature")}
            if heading or examples:
                self.fields[f"column_{at + 1}"] = forms.ChoiceField(
                    label=heading[:60] or f"Column {at + 1}",
                    choices=[(columns.IGNORED, "Not used"), *(offered | own).items()],
                    initial=next(iter(own), columns.IGNORED),
                    help_text=" · ".join(examples),
                )

    def chosen(self) -> dict[str, str]:
        return {name.replace("column_", "#"): target for name, target in self.cleaned_data.items()}


class ConfirmForm(forms.Form):
    """Asks only what this import leaves open."""

    def __init__(self, reading: Reading, to: Destination, matches: list[Match], data: Any = None) -> None:
        super().__init__(data)
        if known := sum(bool(match.rows) for match in matches):
            self.fields["existing"] = forms.ChoiceField(
                label=f"Already there: {known:,}",
                label_suffix="",
                choices=[("update", "Update them"), ("keep", "Leave them as they are")],
                initial="update",
                required=False,
                help_text="An update keeps their seats, damage taken, and what you set that the file does not give.",
            )
        if to.campaign and (foes := sum(match.role == "npc" for match in matches)):
            self.fields["starts"] = forms.ChoiceField(
                label="New foes begin", choices=Character.Starts.choices, initial=usual_start(foes)
            )
        if reading.problems:
            self.fields["skip_broken"] = forms.BooleanField(
                label=f"Import the rest, without the {len(reading.problems):,} that cannot be read", label_suffix=""
            )
