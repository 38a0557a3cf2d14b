"""A ruleset's options as chips and steppers."""

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from typing import Any

from django import forms
from django.http import QueryDict

from characters.forms import RuleField

from ..log.sight import Sight
from ..play.options import offered_options
from ..rules import fields as kinds
from ..rules.attack import Options
from ..rules.errors import RulesError
from ..rules.fields import Chip, Field
from ..rules.ruleset import SomeAttempt
from .base import Label, Stepper, Switch


class OptionField(RuleField):
    def __init__(self, rule: Field[Any], offered: Sequence[Chip] | None) -> None:
        self.offered = offered
        # Such as throwing, or two hands: it lasts from roll to roll, but not from weapon to weapon.
        self.resets_with_weapon = rule.lasting and rule.when is not None and not rule.prominent
        settings: dict[str, Any] = {}
        if offered is not None:
            several = isinstance(rule.default, tuple)
            choices = [(chip.value, Label(chip.label, chip.hint)) for chip in offered]
            settings["widget"] = (forms.CheckboxSelectMultiple if several else forms.RadioSelect)(choices=choices)
        elif isinstance(rule, kinds.Number):
            settings["widget"] = Stepper({"min": rule.low, "max": rule.high}) if rule.stacks else Switch()
        super().__init__(rule, **settings)


def option_fields(sight: Sight, attempt: SomeAttempt, also: Container[str] = ()) -> dict[str, OptionField]:
    rules = sight.scene.rules.options.fields
    return {name: OptionField(rules[name], answers) for name, answers in offered_options(sight, attempt, also).items()}


def per_target_fields(sight: Sight, options: Mapping[str, OptionField], targets: Sequence[str]) -> dict[str, RuleField]:
    """With several targets, cover and the like are asked of each."""
    rules = [field.rule for field in options.values() if field.rule.per_target and len(targets) > 1]
    return {
        f"{rule.name}-{key}": RuleField(rule, label=f"{rule.label}: {sight.name(key)}")
        for rule in rules
        for key in targets
    }


def per_target_options(kind: type[Options], form: forms.Form, targets: Sequence[str]) -> dict[str, Options]:
    """Those that were posted."""
    names = {key: [name for name in kind.fields if f"{name}-{key}" in form.data] for key in targets}
    cleaned = form.cleaned_data
    return {
        key: kind({name: cleaned[f"{name}-{key}"] for name in own if f"{name}-{key}" in cleaned})
        for key, own in names.items()
        if own
    }


def readable_options(kind: type[Options], data: QueryDict) -> Options:
    """Those that can be read from a half-filled form."""
    given = {}
    for name, rule in kind.fields.items():
        if typed := data.getlist(name) if isinstance(rule.default, tuple) else data.get(name):
            with suppress(RulesError):
                given[name] = True if isinstance(rule, kinds.Toggle) else rule.read(typed)
    return kind(given)


def chosen_options(kind: type[Options], cleaned: Mapping[str, object]) -> Options:
    return kind({name: cleaned[name] for name in kind.fields if name in cleaned})
