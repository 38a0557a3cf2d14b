"""A character's sheet."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django import forms

from combat.rules import fields as kinds
from combat.rules.abilities.owned import Abilities, key_of
from combat.rules.errors import RulesError
from combat.rules.ruleset import Ruleset

from ..abilities.catalogue import after_ticking, name_of, shelves_for
from ..abilities.figures import Wielder, house_of
from ..abilities.sentence import sentence_of
from ..abilities.widgets import Picker, line_id
from ..models import Character
from .records import RecordForm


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
        if self.initial.get("role", self.instance.role) == "npc":
            self._name_what_foes_lack()
        if field := self.fields.get("abilities"):
            shelves = shelves_for(self.ruleset, self.ruleset.sheet(self.stored.given))
            field.widget = Picker(str(field.label), shelves, self.line_of) if shelves else forms.MultipleHiddenInput()
            field.help_text = ""

    def _name_what_foes_lack(self) -> None:
        for field in self.record_fields:
            rule = self.record.fields[field.name]
            if isinstance(rule, kinds.Choice) and rule.foes_default:
                others = [(key, label) for key, label in rule.choices.items() if key != rule.default]
                field.field.widget = forms.Select(choices=[(rule.default, rule.foes_default), *others])

    @property
    def laid_out(self) -> list[forms.BoundField]:
        """Choices come after the numbers, and lists after those."""
        last = (kinds.Choice, kinds.Words | kinds.NamedNumbers, kinds.Flags)

        def place(field: forms.BoundField) -> list[bool]:
            rule = self.record.fields[field.name]
            return [] if rule.fold else [isinstance(rule, each) for each in reversed(last)]

        return sorted((each for each in self.record_fields if each.name != "abilities"), key=place)

    @cached_property
    def wielder(self) -> Wielder:
        """The character as the page shows it."""
        sheet = self.typed[0]
        sheet = sheet.but(abilities=after_ticking(self.stored["abilities"], self.stored["abilities"], sheet.abilities))
        role = self["role"].value() if "role" in self.fields else self.instance.role
        return Wielder(self.ruleset, role, sheet, house_of(self.instance))

    def line_of(self, name: str) -> str:
        """What an ability would do on this sheet."""
        listed = next((each for each in self.stored["abilities"] if key_of(name_of(each)) == key_of(name)), name)
        try:
            return sentence_of(self.ruleset.ability(listed, self.wielder.sheet).stats, self.wielder, brief=True)
        except RulesError as error:
            return f"It does nothing. {error}"

    @property
    def texts(self) -> dict[str, str]:
        widget = self.fields["abilities"].widget if "abilities" in self.fields else None
        names = [name for shelf in widget.shelves for name in shelf.choices] if isinstance(widget, Picker) else []
        return super().texts | {line_id(self["abilities"].auto_id, name): self.line_of(name) for name in names}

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


def sheet_fields(ruleset: Ruleset, *roles: str) -> list[str]:
    """The numbers first, then the lists that most characters leave empty."""
    last: dict[type, int] = {kinds.Words: 1, kinds.NamedNumbers: 2, Abilities: 3}
    found = [field for field in ruleset.sheet.fields.values() if field.role in roles]
    return [field.name for field in sorted(found, key=lambda each: last.get(type(each), 0))]
