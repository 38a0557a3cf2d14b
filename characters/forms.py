"""The one adapter from a ruleset's fields to Django's. The admin and the players' own pages both use it."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, TypeVar

from django import forms

from combat.rules import fields as kinds
from combat.rules.attack import Attack
from combat.rules.errors import RulesError
from combat.rules.fields import Record
from combat.rules.resolve import plan_attack, saving_throw
from combat.rules.ruleset import Ruleset

from .damage_types import check_spelling
from .edits import EditsForm
from .models import Campaign, Character, Weapon


class RuleField(forms.Field):
    """Whatever is typed is read by the ruleset's own field, so every way in gives the same messages."""

    def __init__(self, rule: kinds.Field[Any], **settings: Any) -> None:
        self.rule = rule
        usual = {"label": rule.label, "help_text": rule.help, "widget": _widget(rule), "initial": rule.default}
        super().__init__(required=False, **usual | settings)

    def to_python(self, value: Any) -> Any:
        if value is None or (value == "" and not isinstance(self.rule, kinds.Choice)):
            return self.rule.default
        try:
            return self.rule.read(value)
        except RulesError as error:
            raise forms.ValidationError(str(error)) from None

    def prepare_value(self, value: Any) -> Any:
        shown = value if isinstance(value, str | list) or value is None else self.rule.write(value)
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
        case kinds.Flags():
            return forms.CheckboxSelectMultiple(choices=list(rule.choices.items()))
    return forms.TextInput({"autocapitalize": "off", "autocomplete": "off", "spellcheck": "false"})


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
            if self.omits_rare and rule.rare and name in self.fields:
                in_use = self.add_prefix(name) in self.data if self.is_bound else self.stored[name] != rule.default
                if not in_use:
                    del self.fields[name]
        self.warnings: list[str] = []
        """Shown after a save. They do not prevent it."""

    def has_changed(self) -> bool:
        """A formset saves only the forms that have changed."""
        return self.needs_repair or super().has_changed()

    def clean(self) -> dict[str, Any] | None:
        names = [name for name in self.record.fields if name in self.fields]
        if any(name in self.errors for name in names):
            return self.cleaned_data
        record = self.stored.but(**{name: self.cleaned_data[name] for name in names if self.is_edited(name)})
        try:
            self.warnings = check_spelling(record, names)
            self.check(record)
        except RulesError as error:
            name, _, message = str(error).partition(": ")
            self.add_error(*(name, message) if name in self.fields else (None, str(error)))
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


class CharacterForm(RecordForm):
    column = "sheet"

    class Meta:
        model = Character
        fields = ("name",)


class WeaponForm(RecordForm):
    column = "stats"

    class Meta:
        model = Weapon
        fields = ("name",)

    def check(self, record: Any) -> None:
        """A weapon that the rules would always refuse is better caught now than in a fight."""
        super().check(record)
        rules = self.ruleset
        anyone = rules.creature("", "Its wielder", "pc", rules.sheet(), {})
        house, table = rules.house_rules(), rules.table(0, {})
        attack = Attack(actor=anyone, target=anyone, weapon=record, options=rules.options(), house=house, table=table)
        plan_attack(rules, attack)
        if record.allows_save:
            saving_throw(rules, attack)


F = TypeVar("F", bound=RecordForm)


def form_for(base: type[F], ruleset: Ruleset, record: type[Record], names: Iterable[str] | None = None) -> type[F]:
    """`base` with the record's fields, or only those named, less any rare ones that are empty."""
    usual = [name for name, field in record.fields.items() if not field.group]
    declared: Mapping[str, Any] = {name: RuleField(record.fields[name]) for name in names or usual}
    return type(base.__name__, (base,), {**declared, "ruleset": ruleset, "record": record, "omits_rare": bool(names)})


def sheet_fields(ruleset: Ruleset, *roles: str) -> list[str]:
    """The numbers first, then the lists that most characters leave empty."""
    last: dict[type, int] = {kinds.Words: 1, kinds.NamedNumbers: 2}
    found = [field for field in ruleset.sheet.fields.values() if field.role in roles]
    return [field.name for field in sorted(found, key=lambda each: last.get(type(each), 0))]


def weapon_fields(ruleset: Ruleset) -> tuple[list[str], list[str]]:
    """Those that most weapons need, and the rest."""
    rare = ["attack_bonus", "resolution", "save", "save_dc", "rolls", "area"]
    return [name for name, field in ruleset.weapon.fields.items() if name not in rare and not field.group], rare
