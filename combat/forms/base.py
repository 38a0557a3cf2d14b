"""What every form at the table has: a viewer, a token, and a command to give."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict

from .. import play
from ..display.header import only_me
from ..log.sheets import Member
from ..log.sight import Sight
from ..play.command import GONE
from ..play.rolling import RollSettings
from ..rules.damage_types import as_notation
from ..rules.dice.notation import Secrecy, parse
from ..rules.errors import Refused, RulesError
from .faces import typed_faces

SECRECY: dict[Secrecy, str] = {"public": "Everyone", "gm": "GM and me", "blind": "GM only"}


def new_token() -> str:
    return secrets.token_hex(12)


@dataclass(frozen=True)
class Label:
    """A chip's text, with a second line."""

    text: str
    hint: str = ""
    spent: bool = False
    """What it stands for cannot be paid for."""
    extra: bool = False
    """Everyone has it, and seldom wants it, so it is folded away and takes no room from the others."""

    def __str__(self) -> str:
        return self.text


def chips(
    label: str, choices: Iterable[tuple[str, Any]], several: bool = False, shelf: int = 0, **settings: Any
) -> forms.ChoiceField:
    """With a `shelf`, no more than that many are in view, and the rest fold away."""
    messages = {"required": "Choose at least one." if several else "Choose one.", "invalid_choice": GONE}
    kind, widget = (
        (forms.MultipleChoiceField, forms.CheckboxSelectMultiple) if several else (forms.ChoiceField, forms.RadioSelect)
    )
    return kind(
        label=label, choices=list(choices), widget=widget({"shelf": shelf}), error_messages=messages, **settings
    )


class Stepper(forms.NumberInput):
    """A number between − and + buttons."""


class Switch(forms.NumberInput):
    """A number that is only 0 or 1, as a toggle."""


class NotationField(forms.CharField):
    def __init__(self, label: str, damage: bool = False, **settings: Any) -> None:
        """With `damage`, it may be written in words too."""
        attrs = {"autocapitalize": "off", "autocomplete": "off", "spellcheck": "false"}
        super().__init__(label=label, widget=forms.TextInput(attrs), **settings)
        self.damage = damage

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            if value:
                parse(as_notation(value) if self.damage else value)
        except RulesError as error:
            raise forms.ValidationError(str(error)) from None


class TableForm(forms.Form):
    """`query` says what the form is about, and comes from the address. A form with no fields is a one-tap button."""

    title = ""
    about = ""
    """What it is about, in a sentence."""
    submit = "Save"
    template = "combat/form.html"
    gives: ClassVar[type[play.Command]]
    in_sheet: ClassVar[bool] = False
    """Tapped on a character's sheet, which stays open."""

    def __init__(self, sight: Sight, query: QueryDict, data: Any = None, **settings: Any) -> None:
        super().__init__(data, **{"auto_id": "dialog-%s", "label_suffix": ""} | settings)
        self.sight, self.query = sight, query
        self.scene, self.viewer = sight.scene, sight.viewer
        self.build()

    def build(self) -> None:
        """Add the fields that depend on the table. Raises Refused if there is nothing to offer."""

    def command(self) -> play.Command:
        """Once it is valid."""
        return self.gives()

    @property
    def problem(self) -> str:
        """The first error, in one line."""
        name, messages = next(iter(self.errors.items()))
        return f"{self.fields[name].label}: {messages[0]}" if name in self.fields else str(messages[0])

    def character(self, name: str = "character") -> str:
        """The key that the address names, or else the viewer's own."""
        return self.query.get(name) or self.viewer.character

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.cleaned_data["targets"]))

    def add_characters(self, name: str, label: str, members: Iterable[Member], **settings: Any) -> None:
        choices = [(each.key, self.sight.name(each.key)) for each in members]
        if not choices:
            raise Refused("Nobody is at the table yet. Add characters in the admin.")
        self.fields[name] = chips(label, choices, several=settings.pop("several", True), **settings)

    @property
    def only_me(self) -> str:
        return only_me(self.sight)

    def add_roll_settings(self, secrecy: bool = True) -> None:
        if secrecy:
            choices = {"public": "Everyone", "gm": self.only_me} if self.viewer.is_gm else SECRECY
            self.fields["secrecy"] = chips("Who sees it", choices.items(), required=False, initial="public")
        if self.scene.campaign.real_dice:
            self.fields["real"] = forms.BooleanField(label="Real dice", required=False)

    def roll_settings(self) -> RollSettings:
        return roll_settings_in(self.data, self.cleaned_data.get("secrecy", ""))


def roll_settings_in(data: Mapping[str, Any], chosen: str) -> RollSettings:
    """Raises Refused."""
    secrecy = next((each for each in SECRECY if each == (chosen or "public")), None)
    if secrecy is None:
        raise Refused("Choose who sees it.")
    return RollSettings(secrecy, data.get("real") in ("on", "true"), typed_faces(data))
