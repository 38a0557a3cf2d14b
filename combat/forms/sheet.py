"""What is done from a character's sheet with an amount, or with one tap on an ability."""

from dataclasses import replace

from django import forms

from .. import play
from ..display.abilities import needs_no_choice
from ..play.attacks import Attack, carried
from ..play.tracks import AdjustOwn
from ..rules.abilities.costs import usual_slot
from ..rules.damage_types import as_notation
from ..rules.dice.notation import parse
from ..rules.errors import Refused
from ..rules.ruleset import TEMPORARY_HP
from .base import NotationField, TableForm, chips


class HitPointsForm(TableForm):
    """On a sheet, the button that is tapped says what the amount is."""

    title, submit, gives, in_sheet = "Damage or healing", "Apply", AdjustOwn, True

    def build(self) -> None:
        creature = self.scene.creature(play.played(self.sight, self.character()).key)
        self.ways = {"damage": "Damage", "heal": "Heal"}
        if TEMPORARY_HP.key in creature.tracks:
            self.ways["temporary"] = "Temp HP"
        self.types = [(each, each.capitalize()) for each in self.scene.rules.damage_types.names]
        self.fields["how"] = chips("What", self.ways.items(), initial="damage")
        self.fields["amount"] = NotationField(
            "Amount", damage=True, error_messages={"required": "Type how much first."}
        )
        self.fields["type"] = forms.ChoiceField(
            label="Damage type", choices=[("", "No type"), *self.types], required=False
        )

    def command(self) -> AdjustOwn:
        how, amount, kind = (self.cleaned_data[name] for name in ("how", "amount", "type"))
        if how == "damage" and kind:
            typed = parse(as_notation(amount))
            if typed.label or any(part.type for part in typed.dice.parts):
                raise Refused("Give the damage type once: after the amount, or from the list.")
            amount = f"{amount} {kind}"
        return AdjustOwn(how, amount, (self.character(),))


class UseForm(TableForm):
    """An ability that leaves nothing to choose. The attack form stays as it was."""

    title, submit, gives = "Use an ability", "Use it", Attack

    def command(self) -> Attack:
        actor = play.played(self.sight, self.character()).key
        creature, ability = self.scene.creature(actor), carried(self.scene, actor, self.query.get("weapon", ""))
        if not needs_no_choice(creature, ability):
            raise Refused(f"{ability.name} needs a target, a slot or an amount. Choose it on the attack form.")
        slot = {"slot": usual_slot(creature, ability)} if ability.stats.level else {}
        # It is one button, with no switch of its own.
        settings = replace(self.roll_settings(), real=self.scene.campaign.real_dice and bool(self.initial.get("real")))
        return Attack(actor, ability.key, (actor,), self.scene.rules.options(slot), settings=settings)
