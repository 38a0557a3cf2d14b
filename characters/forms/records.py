"""A form for a row that keeps a ruleset's record in one column."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from django import forms

from combat.rules.errors import RulesError
from combat.rules.fields import Record
from combat.rules.ruleset import Ruleset

from ..abilities.parts import part_fields
from ..abilities.widgets import Ticks
from ..damage_types import check_spelling
from ..edits import EditsForm
from ..models import Campaign
from .fields import RuleField


class RecordForm(EditsForm):
    """A model form, plus a field for each of a ruleset's. Those are stored together in one JSON column."""

    column: ClassVar[str]
    record: ClassVar[type[Record]] = Record
    ruleset: ClassVar[Ruleset]
    omits_rare: ClassVar[bool] = False
    """Leave out rare fields that are empty, for pages that cannot fold them away."""

    def prepare(self) -> None:
        self.stored, problems = self.record.salvage(getattr(self.instance, self.column))
        self.needs_repair = bool(problems) and not self.is_new
        self.initial = {**self.stored.given, **self.initial}
        for name, rule in self.record.fields.items():
            if (
                self.omits_rare
                and rule.rare
                and name in self.fields
                and not isinstance(self.fields[name].widget, Ticks)
            ):
                in_use = self.add_prefix(name) in self.data if self.is_bound else self.stored[name] != rule.default
                if not in_use:
                    del self.fields[name]
        self.warnings: list[str] = []
        """Shown after a save. They do not prevent it."""

    def has_changed(self) -> bool:
        """A formset saves only the forms that have changed."""
        return self.needs_repair or super().has_changed()

    @cached_property
    def changed_data(self) -> list[str]:
        return [name for name in super().changed_data if self.was_sent(name)]

    def was_sent(self, name: str) -> bool:
        """A field that the page did not have keeps its value."""
        if name not in self.record.fields or self.add_prefix(name) in self.data:
            return True
        # A browser sends nothing for a box that is not ticked.
        is_box = isinstance(self.fields[name].widget, forms.CheckboxInput | forms.CheckboxSelectMultiple)
        return is_box and (not self.shown or name in self.shown)

    def edits(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in names if self.is_edited(name)}

    def clean(self) -> dict[str, Any] | None:
        names = [name for name in self.record.fields if name in self.fields]
        if any(name in self.errors for name in names):
            return self.cleaned_data
        record = self.stored.but(**self.edits(names))
        try:
            self.warnings = check_spelling(record, names)
            self.check(record)
        except RulesError as error:
            name, _, message = str(error).partition(": ")
            if name in self.fields:
                self.add_error(name, message)
            else:
                rule = self.record.fields.get(name)
                self.add_error(None, f"{rule.label}: {message}" if rule else str(error))
        else:
            setattr(self.instance, self.column, record.as_json())
        return super().clean()

    def check(self, record: Any) -> None:
        record.validate()


class CampaignForm(RecordForm):
    column = "house_rules"

    class Meta:
        model = Campaign
        fields = ("name",)


F = TypeVar("F", bound=RecordForm)


def form_for(base: type[F], ruleset: Ruleset, record: type[Record], names: Iterable[str] | None = None) -> type[F]:
    """`base` with the record's fields, or only those named, less any rare ones that are empty."""
    usual = [name for name, field in record.fields.items() if not field.group] + part_fields(record)
    declared: Mapping[str, Any] = {name: RuleField(record.fields[name]) for name in names or usual}
    return type(base.__name__, (base,), {**declared, "ruleset": ruleset, "record": record, "omits_rare": bool(names)})
