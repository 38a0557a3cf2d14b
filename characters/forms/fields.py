"""A Django field and a widget for each kind of a ruleset's field."""

from typing import Any

from django import forms

from combat.rules import fields as kinds
from combat.rules.abilities.owned import Abilities
from combat.rules.errors import RulesError

from ..abilities.catalogue import name_of
from ..abilities.widgets import Levels, Shelf, Ticks

MOST_IN_VIEW = 12
"""A longer list of boxes is folded."""


class RuleField(forms.Field):
    """Whatever is typed is read by the ruleset's own field, so every way in gives the same messages."""

    def __init__(self, rule: kinds.Field[Any], **settings: Any) -> None:
        self.rule = rule
        usual = {"label": rule.label, "help_text": rule.help, "widget": _widget(rule), "initial": rule.default}
        super().__init__(required=False, **usual | settings)

    def to_python(self, value: Any) -> Any:
        if value is None or (value == "" and not isinstance(self.rule, kinds.Choice)):
            return self.rule.default
        if isinstance(value, list) and isinstance(self.widget, Ticks):
            value = [each for each in value if each]
        try:
            return self.rule.read(value)
        except RulesError as error:
            raise forms.ValidationError(str(error)) from None

    def prepare_value(self, value: Any) -> Any:
        shown = value if isinstance(value, str | list) or value is None else self.rule.write(value)
        if isinstance(self.rule, Abilities) and isinstance(shown, list):
            return [name_of(each) for each in shown if each]
        return (
            ", ".join(map(str, shown))
            if isinstance(shown, list) and isinstance(self.widget, forms.TextInput)
            else shown
        )

    def has_changed(self, initial: Any, data: Any) -> bool:
        try:
            return bool(self.to_python(data) != self.to_python(self.prepare_value(initial)))
        except forms.ValidationError:
            return True


def _widget(rule: kinds.Field[Any]) -> forms.Widget:
    match rule:
        case kinds.Toggle():
            return forms.CheckboxInput()
        case kinds.Number() | kinds.OptionalNumber():
            return forms.NumberInput({"min": rule.low, "max": rule.high})
        case kinds.Choice():
            return forms.Select(choices=list(rule.choices.items()))
        case kinds.Flags() if rule.group or len(rule.choices) > MOST_IN_VIEW:
            return Ticks(rule.label, [Shelf("Choose", rule.choices)])
        case Abilities():
            return Ticks(rule.label)
        case kinds.Numbers():
            return Levels(rule.label, rule.most)
        case kinds.Text() if rule.longest > kinds.MAX_NAME:
            return forms.Textarea({"rows": 6})
        case kinds.Text():
            return forms.TextInput({"autocomplete": "off"})
        case kinds.Flags():
            return forms.CheckboxSelectMultiple(choices=list(rule.choices.items()))
    return forms.TextInput({"autocapitalize": "off", "autocomplete": "off", "spellcheck": "false"})
