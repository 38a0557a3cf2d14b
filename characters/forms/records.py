"""A form for a row that keeps a ruleset's record in one column."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from django import forms
from django.forms.formsets import DELETION_FIELD_NAME

from combat.rules.errors import RulesError
from combat.rules.fields import Record
from combat.rules.ruleset import Ruleset

from ..abilities.parts import part_fields
from ..abilities.widgets import Ticks
from ..damage_types import check_spelling
from ..edits import EditsForm
from ..models import Campaign
from .fields import RuleField
from .layout import Folded, fold_of, folds_of, scores_of

PREVIEW = "preview"
"""A post with this saves nothing. It asks for the page's sentences, as they are with what has been typed."""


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
        if self.omits_rare:
            self._drop_empty_rare_fields()
        self.warnings: list[str] = []
        """Shown after a save. They do not prevent it."""

    def _drop_empty_rare_fields(self) -> None:
        for name, rule in self.record.fields.items():
            if rule.rare and name in self.fields and not isinstance(self.fields[name].widget, Ticks):
                in_use = self.add_prefix(name) in self.data if self.is_bound else self.stored[name] != rule.default
                if not in_use:
                    del self.fields[name]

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

    @cached_property
    def typed(self) -> tuple[Any, list[str]]:
        """The record as the page shows it, as far as it can be read, and what cannot be."""
        values, problems = {}, []
        for field in self.record_fields:
            if not self.is_bound or self.was_sent(field.name):
                try:
                    values[field.name] = field.field.to_python(field.value())
                except forms.ValidationError as error:
                    problems.append(f"{field.label}: {error.messages[0]}")
        return self.stored.but(**values), problems

    @property
    def own_fields(self) -> list[forms.BoundField]:
        """Those that are not the record's, such as the name."""
        return [each for each in self.visible_fields() if each.name not in (*self.record.fields, DELETION_FIELD_NAME)]

    @property
    def record_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name in self.record.fields]

    @property
    def laid_out(self) -> list[forms.BoundField]:
        """Those that have no place of their own on the page."""
        return self.record_fields

    @property
    def plain_fields(self) -> list[forms.BoundField]:
        scores = scores_of(self.record)
        return [
            each for each in self.laid_out if each.name not in scores and not fold_of(self.record.fields[each.name])
        ]

    @property
    def scores(self) -> list[forms.BoundField]:
        return [self[name] for name in scores_of(self.record) if name in self.fields]

    @property
    def folds(self) -> list[Folded]:
        return folds_of(self.laid_out, self.typed[0])

    @property
    def texts(self) -> dict[str, str]:
        """What the page says of the record, by the ids of the elements that say it."""
        return {fold.id: fold.holds for fold in self.folds}

    @property
    def idle(self) -> list[str]:
        """The ids of the fields that have no bearing on it."""
        return []


def preview_of(*shown: RecordForm) -> dict[str, object]:
    texts = {key: text for form in shown for key, text in form.texts.items()}
    return {"texts": texts, "idle": [each for form in shown for each in form.idle]}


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
