"""Forms that change one character's tracks, conditions and effects."""

from typing import Any
from urllib.parse import quote

from django import forms

from characters.forms import RuleField

from ..display.roster import meters_of
from ..log.writer import LogWriter
from ..play import states
from ..rules.creature import Status
from ..rules.errors import Refused
from ..rules.fields import DiceField
from ..rules.tracks import TABLE
from .base import Stepper, TableForm, chips


class TrackForm(TableForm):
    def subject(self) -> str:
        return TABLE if self.viewer.is_gm and self.query.get("character") == TABLE else self.member().key


class StepForm(TrackForm):
    title, submit, for_players, in_sheet = "Change a track", "Confirm", True, True

    def act(self, log: LogWriter) -> None:
        key, track = self.subject(), self.query.get("track", "")
        if track not in [meter.key for meter in meters_of(self.scene.creature(key), everything=True)]:
            raise Refused("That track is no longer on the sheet.")
        states.step_track(log, self.viewer, key, track, -1 if self.query.get("by") == "-1" else 1)


class SetTracksForm(TrackForm):
    def build(self) -> None:
        creature = self.scene.creature(self.subject())
        self.title = f"{creature.name}: tracks"
        # By key, not by place: the sheet may gain or lose a track while the form is open.
        self.meters = {f"track-{quote(meter.key)}": meter for meter in meters_of(creature, everything=True)}
        for name, meter in self.meters.items():
            self.fields[name] = forms.IntegerField(
                label=meter.label,
                initial=meter.value,
                min_value=0,
                max_value=meter.most,
                widget=Stepper(),
                show_hidden_initial=True,
            )

    def act(self, log: LogWriter) -> None:
        # Only what the GM changed, so that damage taken while the form was open is not wiped.
        if changed := {self.meters[name].key: self.cleaned_data[name] for name in self.changed_data}:
            states.set_tracks(log, self.viewer, self.subject(), changed)


class StatusForm(TableForm):
    submit = "Add"

    def add_duration(self) -> None:
        self.add_characters("targets", "On whom", self.sight.members, initial=self.query.getlist("character"))
        counts_rounds = not self.scene.rules.turns.spotlight
        durations = [each for each in states.DURATIONS.items() if counts_rounds or each[0] != "rounds"]
        self.fields["lasts"] = forms.ChoiceField(label="How long", choices=durations, required=False)
        if counts_rounds:
            self.fields["rounds"] = forms.IntegerField(initial=10, min_value=1, max_value=999, widget=Stepper())

    def add(self, log: LogWriter, status: Status) -> None:
        cleaned = self.cleaned_data
        states.add_status(log, self.viewer, cleaned["targets"], status, cleaned["lasts"], cleaned.get("rounds", 0))


class ConditionForm(StatusForm):
    title = "Add a condition"

    def build(self) -> None:
        self.labels = {each.key: each.label for each in self.scene.rules.conditions}
        if not self.labels:
            raise Refused("These rules have no conditions. Add a named effect instead.")
        self.fields["condition"] = chips("Condition", self.labels.items())
        self.add_duration()

    def act(self, log: LogWriter) -> None:
        key = self.cleaned_data["condition"]
        self.add(log, Status(self.labels[key], key))


class NamedEffectForm(StatusForm):
    title = "Add a named effect"
    name = forms.CharField(max_length=40, help_text="Such as Bless.")
    attack = RuleField(DiceField("To attacks", help="Such as 1d4, or -2."))
    save = RuleField(DiceField("To saves"))
    check = RuleField(DiceField("To checks"))
    damage = RuleField(DiceField("To damage"))
    defense = forms.IntegerField(label="To defense", initial=0, min_value=-30, max_value=30, widget=Stepper())

    def build(self) -> None:
        self.add_duration()

    def act(self, log: LogWriter) -> None:
        cleaned = self.cleaned_data
        dice: dict[str, Any] = {name: str(cleaned[name]) for name in ("attack", "save", "check", "damage")}
        self.add(log, Status(cleaned["name"], defense=cleaned["defense"], **dice))


class EndStatusForm(TableForm):
    title, submit = "End an effect", "End it"

    def act(self, log: LogWriter) -> None:
        states.remove_status(log, self.viewer, self.member().key, self.query.get("status", ""))
