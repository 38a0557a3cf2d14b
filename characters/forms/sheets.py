"""A character's sheet."""

from collections.abc import Iterable
from typing import Any

from django import forms

from combat.rules import fields as kinds
from combat.rules.abilities.owned import Abilities
from combat.rules.errors import RulesError
from combat.rules.ruleset import Ruleset

from ..abilities.catalogue import after_ticking, shelves_for
from ..abilities.widgets import Ticks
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


def sheet_fields(ruleset: Ruleset, *roles: str) -> list[str]:
    """The numbers first, then the lists that most characters leave empty."""
    last: dict[type, int] = {kinds.Words: 1, kinds.NamedNumbers: 2, Abilities: 3}
    found = [field for field in ruleset.sheet.fields.values() if field.role in roles]
    return [field.name for field in sorted(found, key=lambda each: last.get(type(each), 0))]
