"""The GM's forms for running a fight."""

from typing import ClassVar

from django import forms

from characters.models import MAX_COPIES, Fight

from ..log.order import turn_order
from ..play.fights import EndFight, NewSession, StartFight
from ..play.foes import SHOWINGS, AddFoes, Show, Wave, originals
from ..play.turns import EndTurn, MoveUp, NextTurn, SetInitiative, Spotlight, StepBack, TurnCommand
from ..rules.errors import Refused
from .base import Stepper, TableForm, chips


class StartFightForm(TableForm):
    title, submit, gives = "Start a fight", "Start", StartFight

    def build(self) -> None:
        prepared = ((str(each.pk), each.name) for each in Fight.objects.filter(campaign=self.viewer.campaign_id))
        self.fields["fight"] = chips("Against", [("", "Those at the table"), *prepared], required=False, initial="")

    def command(self) -> StartFight:
        return StartFight(int(self.cleaned_data["fight"]) if self.cleaned_data["fight"] else None)


class AddFoesForm(TableForm):
    title, submit, gives = "Add foes", "Add", AddFoes

    def build(self) -> None:
        if not (kinds := originals(self.scene)):
            raise Refused("This campaign has no foes yet. Add one in the admin, or bring some from the library.")
        self.fields["foe"] = forms.ChoiceField(choices=[(kinds[name].key, name) for name in sorted(kinds)])
        self.fields["count"] = forms.IntegerField(
            label="How many", min_value=1, max_value=MAX_COPIES, initial=1, widget=Stepper()
        )
        self.fields["hidden"] = forms.BooleanField(label="Hidden from players", required=False)

    def command(self) -> AddFoes:
        return AddFoes(Wave(self.cleaned_data["foe"], self.cleaned_data["count"], self.cleaned_data["hidden"]))


class InitiativeForm(TableForm):
    title, gives = "Initiative", SetInitiative

    def build(self) -> None:
        for slot in turn_order(self.scene, self.scene.present):
            first = self.scene.members[slot.keys[0]]
            self.fields[first.key] = forms.IntegerField(
                label=first.group if len(slot.keys) > 1 else first.name,
                required=False,
                initial=slot.initiative,
                min_value=-99,
                max_value=999,
                show_hidden_initial=True,
            )

    def command(self) -> SetInitiative:
        # Only what the GM changed, so that a roll made while the form was open is not wiped.
        return SetInitiative({key: self.cleaned_data[key] for key in self.changed_data})


class EndFightForm(TableForm):
    title, submit, gives = "End the fight", "End the fight", EndFight


class TurnForm(TableForm):
    gives: ClassVar[type[TurnCommand]]

    def command(self) -> TurnCommand:
        return self.gives(self.query.get("turn", ""))


class NextTurnForm(TurnForm):
    title, submit, gives = "Next turn", "Next turn", NextTurn


class StepBackForm(TurnForm):
    title, submit, gives = "Step back", "Step back", StepBack


class SpotlightForm(TableForm):
    title, submit, gives = "Spotlight", "Spotlight", Spotlight

    def command(self) -> Spotlight:
        return Spotlight(self.character())


class MoveUpForm(TableForm):
    title, submit, gives = "Move up", "Move up", MoveUp

    def command(self) -> MoveUp:
        return MoveUp(self.character())


class ShowForm(TableForm):
    title, submit, gives = "What players know", "Confirm", Show

    def command(self) -> Show:
        for how in SHOWINGS:
            if how == self.query.get("how"):
                return Show(self.character(), how, tuple(self.query.getlist("with")))
        raise Refused("Choose what to show or hide.")


class NewSessionForm(TableForm):
    title = "Start a new game session? Earlier cards can then no longer be corrected."
    submit, gives = "Start the session", NewSession


class EndTurnForm(TurnForm):
    title, submit, gives = "End turn", "End turn", EndTurn
