"""The GM's forms for running a fight."""

from django import forms

from characters.models import MAX_COPIES, Fight

from ..log.order import turn_order
from ..log.writer import LogWriter
from ..play import corrections, foes, states, turns
from ..rules.errors import Refused
from ..rules.ruleset import INITIATIVE
from .base import Stepper, TableForm, chips


class StartFightForm(TableForm):
    title, submit = "Start a fight", "Start"

    def build(self) -> None:
        self.prepared = {str(each.pk): each for each in Fight.objects.filter(campaign=self.viewer.campaign_id)}
        choices = [("", "Those at the table"), *((key, each.name) for key, each in self.prepared.items())]
        self.fields["fight"] = chips("Against", choices, required=False, initial="")

    def act(self, log: LogWriter) -> None:
        if fight := self.prepared.get(self.cleaned_data["fight"]):
            lines = fight.foes.select_related("character")
            foes.add_foes(log, self.viewer, [foes.Wave(each.character.key, each.count, each.hidden) for each in lines])
        turns.start_fight(log, self.viewer)


class AddFoesForm(TableForm):
    title, submit = "Add foes", "Add"

    def build(self) -> None:
        members = [each for each in self.scene.members.values() if each.role == "npc"]
        # A group whose original is gone, or was never there, is copied from one of its members.
        models = {each.group: each for each in members if each.group} | {
            each.name: each for each in members if not each.group
        }
        if not models:
            raise Refused("This campaign has no foes yet. Add one in the admin, or bring some from the library.")
        self.fields["foe"] = forms.ChoiceField(choices=[(models[name].key, name) for name in sorted(models)])
        widget = Stepper()
        self.fields["count"] = forms.IntegerField(
            label="How many", min_value=1, max_value=MAX_COPIES, initial=1, widget=widget
        )
        self.fields["hidden"] = forms.BooleanField(label="Hidden from players", required=False)

    def act(self, log: LogWriter) -> None:
        cleaned = self.cleaned_data
        foes.add_foes(log, self.viewer, [foes.Wave(cleaned["foe"], cleaned["count"], cleaned["hidden"])])


class InitiativeForm(TableForm):
    title = "Initiative"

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

    def act(self, log: LogWriter) -> None:
        # Only what the GM changed, so that a roll made while the form was open is not wiped.
        changed = {key: self.cleaned_data[key] for key in self.changed_data}
        states.set_initiative(
            log,
            self.viewer,
            {key: value for key, value in changed.items() if value != self.scene.value(key, INITIATIVE)},
        )


class EndFightForm(TableForm):
    title, submit = "End the fight", "End the fight"

    def act(self, log: LogWriter) -> None:
        turns.end_fight(log, self.viewer)


class NextTurnForm(TableForm):
    title = submit = "Next turn"

    def act(self, log: LogWriter) -> None:
        turns.next_turn(log, self.viewer)


class StepBackForm(TableForm):
    title = submit = "Step back"

    def act(self, log: LogWriter) -> None:
        corrections.step_back(log)


class SpotlightForm(TableForm):
    title = submit = "Spotlight"

    def act(self, log: LogWriter) -> None:
        turns.spotlight(log, self.viewer, self.member().key)


class MoveUpForm(TableForm):
    title = submit = "Move up"

    def act(self, log: LogWriter) -> None:
        turns.move_up(log, self.viewer, self.member().key)


class ShowForm(TableForm):
    title, submit = "What players know", "Confirm"

    def act(self, log: LogWriter) -> None:
        if (how := self.query.get("how", "")) not in foes.SHOWINGS:
            raise Refused("Choose what to show or hide.")
        foes.show(log, self.viewer, self.member().key, how)


class NewSessionForm(TableForm):
    title, submit = "Start a new game session? Earlier cards can then no longer be corrected.", "Start the session"

    def act(self, log: LogWriter) -> None:
        states.new_session(log, self.viewer)
