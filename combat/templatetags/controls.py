"""What the crispy template pack needs to draw a field as chips."""

from typing import NamedTuple

from crispy_forms.templatetags.crispy_forms_filters import as_crispy_field
from django import template
from django.forms import BoundField
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from ..live.remembering import remembered

register = template.Library()


class Option(NamedTuple):
    kind: str
    name: str
    id: str
    value: str
    text: str
    hint: str
    checked: bool
    spent: bool = False
    """It cannot be paid for."""


class Shelves(NamedTuple):
    shown: list[Option]
    folded: list[Option]
    chosen_in_fold: int


@register.filter
def shelves(field: BoundField) -> Shelves:
    """A field's chips, in view and folded away. A single choice is always in view."""
    value, widget = field.value(), field.field.widget
    chosen = {str(each) for each in value} if isinstance(value, list | tuple) else {"" if value is None else str(value)}
    kind, name, stem = "checkbox" if widget.allow_multiple_selected else "radio", field.html_name, field.auto_id
    options = [
        Option(
            kind,
            name,
            f"{stem}-{key}".replace(" ", "_"),
            key,
            str(label),
            getattr(label, "hint", ""),
            key in chosen,
            getattr(label, "spent", False),
        )
        for key, label in widget.choices
    ]
    extras = {key for key, label in widget.choices if getattr(label, "extra", False)}
    usual = [each for each in options if each.value not in extras]
    room = widget.attrs.get("shelf") or len(options)
    shown = usual if len(usual) <= room else usual[: room - 1]
    folded = [each for each in options if each not in shown]
    picked = [each for each in folded if each.checked]
    if picked and not widget.allow_multiple_selected:
        displaced = [shown.pop()] if widget.attrs.get("shelf") and len(shown) >= room - 1 else []
        folded = [*displaced, *(each for each in folded if each is not picked[0])]
        return Shelves([*shown, picked[0]], folded, 0)
    return Shelves(shown, folded, len(picked))


@register.filter
def as_chips(options: list[Option]) -> SafeString:
    return SafeString(" ".join(_chip(each) for each in options))


def _chip(option: Option) -> SafeString:
    return remembered(option, lambda: SafeString(render_to_string("controls/chip.html", {"option": option}).strip()))


@register.filter
def control(field: BoundField) -> SafeString:
    """`as_crispy_field`, remembered: the attack form is drawn after every roll, and few of its controls change."""
    inner, widget = field.field, field.field.widget
    look = (field.auto_id, field.label, field.help_text, type(widget), *widget.attrs.items(), inner.required)
    key = (look, repr(field.value()), *field.errors, *getattr(widget, "choices", ()), getattr(inner, "rule", None))
    return remembered(key, lambda: as_crispy_field(field))
