"""Forms that change a card."""

from typing import ClassVar

from django import forms

from ..display.cards import card_for
from ..log.entries import DeclaredAdjustment, DeclaredAttack, DeclaredCheck, DeclaredTracks, DeclaredUpkeep
from ..log.sight import Sight
from ..play.cards.command import CardCommand, CardRef, current, standing_roll
from ..play.cards.corrections import Redo, Rejudge, Reveal, Undo
from ..play.cards.fixing import Fix, Rulings, overrules, takes_several, target_choices, weapon_on
from ..play.cards.reacting import React
from ..play.cards.real_damage import TypeDamage
from ..play.cards.saves import RollSave, RollTheRest
from ..rules.dice.throwing import DiceNeeded
from ..rules.fields import Toggle
from .base import NotationField, TableForm
from .faces import typed_faces
from .options import OptionField, chosen_options, option_fields, per_target_fields, per_target_options
from .rolls import difficulty_field

VERDICTS = {"hit": "Hit", "miss": "Miss", "critical": "Critical"}
SAVES = {"success": "Success", "failure": "Failure"}
COMMONEST = ("targets", "advantage", "disadvantage", "extra_damage", "verdict-0", "damage-0")


class CardForm(TableForm):
    gives: ClassVar[type[CardCommand]]

    @property
    def card(self) -> CardRef:
        return CardRef(self.query.get("card", ""), self.query.get("version", ""))

    def command(self) -> CardCommand:
        return self.gives(self.card)


class UndoForm(CardForm):
    title, submit, gives = "Undo", "Undo", Undo


class RedoForm(CardForm):
    title, submit, gives = "Redo", "Redo", Redo


class RevealForm(CardForm):
    title, submit, gives = "Reveal", "Reveal", Reveal


class RejudgeForm(CardForm):
    title, submit, gives = "Judge again", "Judge again", Rejudge

    def command(self) -> Rejudge:
        return Rejudge(self.card, typed_faces(self.data))


class ReactForm(CardForm):
    title, submit, gives = "React", "React", React

    def command(self) -> React:
        query, typed = self.query, typed_faces(self.data)
        row, slot = _small_number(query.get("row", "")), _small_number(query.get("slot", "0"))
        return React(self.card, query.get("reaction", ""), row, typed, slot, query.get("character", ""))


def _small_number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 4 else -1


class RollSaveForm(TableForm):
    title, submit, gives = "Your save", "Roll", RollSave

    def command(self) -> RollSave:
        advantage, disadvantage = (self.data.get(name) == "1" for name in ("advantage", "disadvantage"))
        return RollSave(self.query.get("card", ""), self.character(), self.roll_settings(), advantage, disadvantage)


class RollTheRestForm(TableForm):
    title, submit, gives = "Roll the rest", "Roll the rest", RollTheRest

    def command(self) -> RollTheRest:
        return RollTheRest(self.query.get("card", ""))


class DamageDiceForm(CardForm):
    title, submit, gives = "Damage", "Roll the damage", TypeDamage

    def build(self) -> None:
        if not self.is_bound and self.scene.campaign.real_dice:
            head = current(self.sight, self.card)
            TypeDamage(self.card).check_card(self.sight, head)
            raise DiceNeeded(head.body.report.awaiting)

    def command(self) -> TypeDamage:
        return TypeDamage(self.card, typed_faces(self.data))


class FixForm(CardForm):
    title, submit, gives = "Fix this roll, keeping its dice", "Fix", Fix

    def build(self) -> None:
        head = current(self.sight, self.card)
        Fix(self.card).check_card(self.sight, head)
        self.body, self.declared = head.body, standing_roll(head)
        if isinstance(self.declared, DeclaredAttack | DeclaredAdjustment):
            self._add_targets(self.declared)
        if isinstance(self.declared, DeclaredAttack | DeclaredCheck):
            self._add_options(self.declared)
            if overrules(self.sight):
                self._add_rulings(self.declared)
        elif not isinstance(self.declared, DeclaredTracks | DeclaredUpkeep):
            notation, damage = self.declared.notation, isinstance(self.declared, DeclaredAdjustment)
            self.fields["notation"] = NotationField("Dice", damage, initial=notation, required=bool(notation))
        if self.scene.campaign.real_dice:
            # It is about this card's dice, and is not the viewer's own setting.
            widget = forms.CheckboxInput({"data-own": True})
            self.fields["real"] = forms.BooleanField(label="Real dice", required=False, widget=widget)
        self.initial["real"] = bool(self.body.typists or self.body.report.awaiting)
        self.order_fields(COMMONEST if len(self.body.report.results) == 1 else COMMONEST[:-2])
        card = card_for(self.sight, head, buttons=False)
        self.about = card.sentence if card else ""

    def _add_targets(self, declared: DeclaredAttack | DeclaredAdjustment) -> None:
        keys = target_choices(self.sight, self.body, declared)
        shown, several = (
            [key for key in declared.targets if key in keys],
            takes_several(self.sight, self.body, declared),
        )
        if keys:
            members, initial = (self.scene.members[key] for key in keys), shown if several else next(iter(shown), None)
            required = len(shown) == len(declared.targets)
            self.add_characters("targets", "Target", members, several=several, initial=initial, required=required)

    def _add_options(self, declared: DeclaredAttack | DeclaredCheck) -> None:
        """Those that were on offer at the time."""
        then = Sight(self.viewer, self.scene.as_recorded(self.body, self.body.tracks))
        options = self.scene.rules.options.read(declared.options)
        attempt = then.scene.attempt(declared.actor, options)
        if isinstance(declared, DeclaredAttack) and (weapon := weapon_on(then, declared)):
            attempt = then.attack(declared.actor, weapon, options, declared.targets[0], declared.weapon)
        fields = {name: each for name, each in option_fields(then, attempt).items() if _can_show(each, options[name])}
        toggles_first = sorted(fields, key=lambda name: not isinstance(fields[name].rule, Toggle))
        self.fields.update({name: fields[name] for name in toggles_first})
        self.initial.update(options.given)
        if isinstance(declared, DeclaredAttack):
            self._add_each_target(declared, fields)

    def _add_each_target(self, declared: DeclaredAttack, options: dict[str, OptionField]) -> None:
        targets = list(filter(self.sight.sees, declared.targets))
        each_target = per_target_fields(self.sight, options, targets)
        self.fields.update(each_target)
        for name, field in each_target.items():
            stored = declared.options | declared.target_options.get(name.rpartition("-")[2], {})
            self.initial[name] = stored.get(field.rule.name, field.rule.default)
            # One answer for all of them is no longer shown, but can still be posted.
            if field.rule.name not in self.data:
                self.fields.pop(field.rule.name, None)

    def _add_rulings(self, declared: DeclaredAttack | DeclaredCheck) -> None:
        results = self.body.report.results
        if isinstance(declared, DeclaredCheck):
            self.fields["difficulty"] = difficulty_field()
            self.initial["difficulty"] = declared.difficulty
        for place, result in enumerate(results):
            whose = f", {place + 1}: {self.sight.name_on(self.body, result.target)}" if len(results) > 1 else ""
            verdicts = SAVES if result.saving or isinstance(declared, DeclaredCheck) else VERDICTS
            self.fields[f"verdict-{place}"] = forms.ChoiceField(
                label=f"Overrule the verdict{whose}",
                choices=[("", "As rolled"), *verdicts.items()],
                required=False,
                initial=declared.verdicts.get(place, ""),
            )
            if isinstance(declared, DeclaredAttack):
                self.fields[f"damage-{place}"] = forms.IntegerField(
                    label=f"Overrule the damage{whose}",
                    required=False,
                    min_value=0,
                    max_value=1_000_000,
                    initial=declared.damages.get(place),
                )
        if declared.reactions or declared.answers:
            self.fields["take_back"] = forms.BooleanField(label="Take back the reactions", required=False)
        if isinstance(declared, DeclaredAttack) and declared.spread:
            label = "the reactions, and who else it reached" if "take_back" in self.fields else "who else it reached"
            self.fields["take_back"] = forms.BooleanField(label=f"Take back {label}", required=False)

    def command(self) -> Fix:
        cleaned, kind = self.cleaned_data, self.scene.rules.options
        picked = cleaned.get("targets")
        targets = None if picked is None else tuple(filter(None, [picked] if isinstance(picked, str) else picked))
        return Fix(
            self.card,
            targets=targets,
            options=chosen_options(kind, cleaned),
            target_options=per_target_options(kind, self, targets or ()),
            notation=cleaned.get("notation"),
            rulings=self._rulings() if "verdict-0" in cleaned else None,
            settings=self.roll_settings(),
        )

    def _rulings(self) -> Rulings:
        cleaned, places = self.cleaned_data, range(len(self.body.report.results))
        return Rulings(
            verdicts={place: verdict for place in places if (verdict := cleaned[f"verdict-{place}"])},
            damages={place: damage for place in places if (damage := cleaned.get(f"damage-{place}")) is not None},
            difficulty=cleaned.get("difficulty"),
            take_back_reactions=cleaned.get("take_back", False),
        )


def _can_show(field: OptionField, value: object) -> bool:
    """A field with no chip for what was chosen would change it just by being posted."""
    chosen = value if isinstance(value, tuple) else ["" if value is None else str(value)]
    return field.offered is None or set(chosen) <= {chip.value for chip in field.offered}
