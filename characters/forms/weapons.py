"""A weapon or an ability, by itself or in its owner's list."""

from functools import cached_property
from typing import Any, ClassVar, TypeAlias

from django import forms

from combat.rules.attack import Attack
from combat.rules.errors import RulesError
from combat.rules.resolve import plan_attack, saving_throw
from combat.rules.ruleset import Ruleset

from ..abilities.figures import Wielder, house_of
from ..abilities.parts import Part, fields_by_part, idle_fields, part_fields, part_of, parts_in_use, title_of
from ..abilities.references import Belongings
from ..abilities.sentence import sentence_of
from ..abilities.widgets import Shelf, Ticks
from ..edits import EditsFormSet
from ..library.models import LibraryAttack, LibraryCreature
from ..models import Character, Weapon
from .records import PREVIEW, RecordForm

Owner: TypeAlias = Character | LibraryCreature


def wielder_of(owner: Owner, rules: Ruleset) -> Wielder:
    return Wielder(rules, owner.role, rules.sheet.salvage(owner.sheet)[0], house_of(owner))


class WeaponForm(RecordForm):
    column = "stats"
    owner: ClassVar[Owner | None] = None
    """On its own page: whose it is."""
    as_ability: ClassVar[bool] = False
    """What only a weapon needs is one of its parts, and those are in view."""

    class Meta:
        model = Weapon
        fields = ("name",)

    def __init__(
        self, *args: Any, listed_in: "WeaponFormSet | None" = None, shows_parts: bool = True, **kwargs: Any
    ) -> None:
        """A list checks its forms against their owner."""
        self.listed_in, self.shows_parts = listed_in, shows_parts
        super().__init__(*args, **kwargs)

    def prepare(self) -> None:
        super().prepare()
        if not self.shows_parts:
            for name in part_fields(self.record):
                if self.add_prefix(name) not in self.data:
                    self.fields.pop(name, None)
        if field := self.fields.get("only_rolls"):
            rolled = {check.key: check.label for check in self.ruleset.checks if check.plan and not check.offered}
            field.widget = Ticks(str(field.label), [Shelf("Choose", rolled)])
            field.help_text = "With none, it is for all."

    @property
    def parts_mark(self) -> str:
        """The name of a hidden input, by which a post says that its page had the ability's parts."""
        return self.add_prefix("with_parts")

    def was_sent(self, name: str) -> bool:
        if name in self.record.fields and part_of(self.record.fields[name]) and self.parts_mark not in self.data:
            return self.add_prefix(name) in self.data
        return super().was_sent(name)

    @property
    def laid_out(self) -> list[forms.BoundField]:
        in_parts = {field.name for part in self.parts for field in part.fields}
        return [field for field in self.record_fields if field.name not in in_parts]

    @cached_property
    def wielder(self) -> Wielder | None:
        if self.listed_in is not None:
            return self.listed_in.wielder
        return wielder_of(self.owner, self.ruleset) if self.owner else None

    @property
    def sentence(self) -> str:
        """What it will do, or what stands in the way."""
        stats, problems = self.typed
        if problems:
            return problems[0]
        if self.is_new and not stats.as_json():
            return "Give it some dice or a part, and this will say what it does."
        try:
            self.check(stats)
        except RulesError as error:
            name, _, message = str(error).partition(": ")
            return f"{self.record.fields[name].label}: {message}" if name in self.record.fields else str(error)
        return sentence_of(stats, self.wielder)

    @property
    def sentence_id(self) -> str:
        return f"id_{self.add_prefix('sentence')}"

    @property
    def texts(self) -> dict[str, str]:
        return super().texts | {self.sentence_id: self.sentence}

    @property
    def idle(self) -> list[str]:
        fields = (self[name] for name in idle_fields(self.typed[0]) if name in self.fields)
        return [field.auto_id for field in fields if not self._needs_showing(field)]

    @cached_property
    def parts(self) -> list[Part]:
        """Those that are in use or in error are open, and come first."""
        found = []
        for part, names in fields_by_part(self.record, self.as_ability).items():
            if fields := [self[name] for name in names if name in self.fields]:
                found.append(Part(*title_of(part), fields, list(filter(self._needs_showing, fields))))
        return sorted(found, key=lambda part: not part.is_open)

    def _needs_showing(self, field: forms.BoundField) -> bool:
        return field.field.has_changed(self.record.fields[field.name].default, field.value()) or self._is_wrong(field)

    def _is_wrong(self, field: forms.BoundField) -> bool:
        return PREVIEW not in self.data and bool(field.errors)

    @property
    def has_open_part(self) -> bool:
        return any(part.is_open for part in self.parts)

    @property
    def parts_in_use(self) -> list[str]:
        return parts_in_use(self.stored)

    def clean(self) -> dict[str, Any] | None:
        cleaned = super().clean()
        if self.listed_in is None and not self.errors and (belongings := self._belongings()):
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

    form: type[WeaponForm]

    def __init__(self, *args: Any, wielder: Wielder | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._wielder = wielder

    @cached_property
    def wielder(self) -> Wielder:
        return self._wielder or wielder_of(self.instance, self.form.ruleset)

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return {"listed_in": self, "shows_parts": index is None or index >= self.initial_form_count()}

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


def weapon_fields(ruleset: Ruleset) -> tuple[list[str], list[str]]:
    """Those that most weapons need, and the rest."""
    rare = ["attack_bonus", "resolution", "save", "save_dc", "rolls", "area"]
    plain = [name for name, field in ruleset.weapon.fields.items() if not part_of(field)]
    return [name for name in plain if name not in rare], rare
