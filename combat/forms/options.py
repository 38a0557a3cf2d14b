"""A ruleset's options as chips and steppers."""

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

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
from ..rules.teamwork import MINIONS
from .base import Label, Stepper, Switch

Answers: TypeAlias = Mapping[Field[Any], Sequence[Chip]]
"""For each option that has chips: those on offer."""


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


def read_option(rule: Field[Any], data: QueryDict, name: str) -> object:
    """As its control posts it. Raises RulesError."""
    if isinstance(rule, kinds.Toggle):
        return data.get(name, "").lower() not in ("", "false")
    if isinstance(rule.default, tuple):
        return rule.read([each for each in data.getlist(name) if each])
    typed = data.get(name, "")
    return rule.read(typed) if typed else rule.default


def readable_options(kind: type[Options], data: QueryDict) -> Options:
    """Those that can be read from a half-filled form."""
    given = {}
    for name, rule in kind.fields.items():
        if data.get(name):
            with suppress(RulesError):
                given[name] = read_option(rule, data, name)
    return kind(given)


def drawn_with(answers: Answers) -> str:
    """Those on offer that depend on the weapon or the attacker. The form carries it, as `drawn`."""
    varying = (chips for rule, chips in answers.items() if rule.chips or rule.name == MINIONS)
    return "|".join(chip.value for chips in varying for chip in chips)


def mend_options(values: QueryDict, answers: Answers) -> None:
    """Reset options that the chosen weapon does not allow."""
    for rule, chips in answers.items():
        name, offered = rule.name, [chip.value for chip in chips]
        usual = "" if rule.default is None else str(rule.default)
        if isinstance(rule.default, tuple):
            values.setlist(name, [each for each in values.getlist(name) if each in offered])
        elif values.get(name) not in offered:
            values[name] = usual if usual in offered else offered[0]


def tick_minions(sight: Sight, values: QueryDict, answers: Answers) -> None:
    """A Group Attack starts with all who are not hidden."""
    chips = next((chips for rule, chips in answers.items() if rule.name == MINIONS), ())
    if chips and MINIONS not in values and values.get("drawn") != drawn_with(answers):
        values.setlist(MINIONS, [chip.value for chip in chips if not sight.scene.is_hidden(chip.value)])


def chosen_options(kind: type[Options], cleaned: Mapping[str, object]) -> Options:
    return kind({name: cleaned[name] for name in kind.fields if name in cleaned})
