"""The one adapter from a ruleset's fields to Django's. The admin and the players' own pages both use it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from django import forms

from combat.rules import fields as kinds
from combat.rules.abilities.owned import Abilities
from combat.rules.attack import Attack
from combat.rules.errors import RulesError
from combat.rules.fields import Record
from combat.rules.resolve import plan_attack, saving_throw
from combat.rules.ruleset import Ruleset

from .abilities.catalogue import after_ticking, name_of, shelves_for
from .abilities.parts import Part, fields_by_part, part_fields, part_of, parts_in_use, title_of
from .abilities.references import Belongings
from .abilities.widgets import Levels, Shelf, Ticks
from .damage_types import check_spelling
from .edits import EditsForm, EditsFormSet
from .library.models import LibraryAttack
from .models import Campaign, Character, Weapon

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


class CharacterForm(RecordForm):
    column = "sheet"

    class Meta:
        model = Character
        fields = ("name",)

    def prepare(self) -> None:
        super().prepare()
        if self.is_new:
            rules = self.record.fields.values()
            self.initial = {each.name: True for each in rules if getattr(each, "suggested", False)} | dict(self.initial)
        if "abilities" in self.fields:
            field, shelves = self.fields["abilities"], shelves_for(self.ruleset, self.ruleset.sheet(self.stored.given))
            field.widget = Ticks(str(field.label), shelves) if shelves else forms.MultipleHiddenInput()
            field.help_text = "Tick those that it has. Write any other as a weapon." if shelves else ""

    def edits(self, names: Iterable[str]) -> dict[str, Any]:
        edits = super().edits(names)
        if "abilities" in edits:
            shown = () if self.is_new else self.initial.get("abilities", ())
            edits["abilities"] = after_ticking(self.stored["abilities"], shown, edits["abilities"])
        return edits

    def check(self, record: Any) -> None:
        """An unknown ability that the sheet already had does not stop a save."""
        super().check(record)
        added = tuple(each for each in record.abilities if each not in self.stored["abilities"])
        self.ruleset.check_sheet(record.but(abilities=added))
        try:
            self.ruleset.check_sheet(record)
        except RulesError as error:
            self.warnings.append(f"An ability on the sheet does nothing. {str(error).partition(': ')[2]}")


class WeaponForm(RecordForm):
    column = "stats"

    class Meta:
        model = Weapon
        fields = ("name",)

    def __init__(
        self, *args: Any, in_list: bool = False, shows_parts: bool = True, as_ability: bool = False, **kwargs: Any
    ) -> None:
        """A list checks its forms against their owner. With `as_ability`, what only a weapon needs is folded too."""
        self.in_list, self.shows_parts, self.as_ability = in_list, shows_parts, as_ability
        super().__init__(*args, **kwargs)

    def prepare(self) -> None:
        super().prepare()
        for name in () if self.shows_parts else part_fields(self.record):
            if self.add_prefix(name) not in self.data:
                self.fields.pop(name, None)
        if field := self.fields.get("only_rolls"):
            rolled = {check.key: check.label for check in self.ruleset.checks if check.plan and not check.offered}
            field.widget, field.help_text = (
                Ticks(str(field.label), [Shelf("Choose", rolled)]),
                "With none, it is for all.",
            )

    @property
    def parts_mark(self) -> str:
        """The name of a hidden input, by which a post says that its page had the ability's parts."""
        return self.add_prefix("with_parts")

    def was_sent(self, name: str) -> bool:
        if name in self.record.fields and part_of(self.record.fields[name]) and self.parts_mark not in self.data:
            return self.add_prefix(name) in self.data
        return super().was_sent(name)

    @property
    def plain_fields(self) -> list[forms.BoundField]:
        folded = {field.name for part in self.parts for field in part.fields}
        return [field for field in self if field.name not in folded]

    @cached_property
    def parts(self) -> list[Part]:
        """Each is open if it is in use or in error."""
        found = []
        for part, names in fields_by_part(self.record, self.as_ability).items():
            if fields := [self[name] for name in names if name in self.fields]:
                found.append(Part(*title_of(part), fields, any(map(self._needs_showing, fields))))
        return found

    def _needs_showing(self, field: forms.BoundField) -> bool:
        return bool(field.errors) or field.field.has_changed(self.record.fields[field.name].default, field.value())

    @property
    def has_open_part(self) -> bool:
        return any(part.is_open for part in self.parts)

    @property
    def parts_in_use(self) -> list[str]:
        return parts_in_use(self.stored)

    def clean(self) -> dict[str, Any] | None:
        cleaned = super().clean()
        if not self.in_list and not self.errors and (belongings := self._belongings()):
            self.check_references(belongings)
        return cleaned

    def _belongings(self) -> Belongings | None:
        """None for a library's weapon, which is nobody's."""
        row = self.instance
        if isinstance(row, LibraryAttack):
            owner, others = row.creature, row.creature.attacks.values_list("pk", "name", "stats")
        elif character := self.cleaned_data.get("character") or getattr(row, "character", None):
            owner, others = character, character.weapons.values_list("pk", "name", "stats")
        else:
            return None
        weapons = [(name, stats) for pk, name, stats in others if pk != row.pk]
        return Belongings.of(self.ruleset, owner.role, owner.sheet, [*weapons, (self.cleaned_data["name"], row.stats)])

    def check_references(self, belongings: Belongings) -> None:
        """A sequence that was right when it was typed gets only a warning, so that its attacks can be renamed."""
        stats, name = self.ruleset.weapon.salvage(self.instance.stats)[0], self.cleaned_data["name"]
        attack, track = belongings.missing_attack(stats), belongings.missing_track(stats)
        if attack and "sequence" in self.fields and self.is_edited("sequence"):
            self.add_error("sequence", attack)
        self.warnings += [f"{name}: {problem}" for problem in (attack, track) if problem]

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
        if record.then_save and not (record.then_dc or record.save_dc):
            try:
                rules.save_dc(attack)
            except RulesError:
                raise RulesError("then_dc: These rules cannot work it out: type it.") from None


class WeaponFormSet(EditsFormSet):
    """Only new rows have the ability's parts, which would make a page of 40 saved ones slow."""

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return {"in_list": True, "shows_parts": index is None or index >= self.initial_form_count()}

    def clean(self) -> None:
        super().clean()
        deleted = [form for form in self.forms if getattr(form, "cleaned_data", {}).get("DELETE")]
        if any(form.errors for form in self.forms if form not in deleted):
            return
        kept = [form for form in self.forms if form not in deleted and "name" in form.cleaned_data]
        weapons = [(form.cleaned_data["name"], form.instance.stats) for form in kept]
        if kept:
            belongings = Belongings.of(kept[0].ruleset, self.instance.role, self.instance.sheet, weapons)
            for form in kept:
                form.check_references(belongings)


F = TypeVar("F", bound=RecordForm)


def form_for(base: type[F], ruleset: Ruleset, record: type[Record], names: Iterable[str] | None = None) -> type[F]:
    """`base` with the record's fields, or only those named, less any rare ones that are empty."""
    usual = [name for name, field in record.fields.items() if not field.group] + part_fields(record)
    declared: Mapping[str, Any] = {name: RuleField(record.fields[name]) for name in names or usual}
    return type(base.__name__, (base,), {**declared, "ruleset": ruleset, "record": record, "omits_rare": bool(names)})


def sheet_fields(ruleset: Ruleset, *roles: str) -> list[str]:
    """The numbers first, then the lists that most characters leave empty."""
    last: dict[type, int] = {kinds.Words: 1, kinds.NamedNumbers: 2, Abilities: 3}
    found = [field for field in ruleset.sheet.fields.values() if field.role in roles]
    return [field.name for field in sorted(found, key=lambda each: last.get(type(each), 0))]


def weapon_fields(ruleset: Ruleset) -> tuple[list[str], list[str]]:
    """Those that most weapons need, and the rest."""
    rare = ["attack_bonus", "resolution", "save", "save_dc", "rolls", "area"]
    plain = [name for name, field in ruleset.weapon.fields.items() if not part_of(field)]
    return [name for name in plain if name not in rare], rare
