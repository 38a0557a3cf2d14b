"""Forms that change one character's tracks, conditions and effects."""

from urllib.parse import quote

from django import forms

from characters.forms import RuleField

from ..display.roster import meters_of
from ..play.statuses import AddCondition, AddNamedEffect, Duration, EndStatus, Lasts, StopConcentrating
from ..play.tracks import BringBack, SetTracks, StepTrack, subject_of
from ..rules.creature import Status
from ..rules.errors import Refused
from ..rules.fields import DiceField
from .base import Stepper, TableForm, chips

DURATIONS: dict[Lasts, str] = {
    "": "Until removed",
    "rounds": "For some rounds",
    "turn": "Until their next turn",
    "this_turn": "Until the next turn of whoever is acting",
    "fight": "Until the fight ends",
    "short": "Until any rest",
    "long": "Until a long rest",
}
UNTOUCHED_ROUNDS = 10
"""What release 0.1.0's form posted when nobody had typed any."""


class StepForm(TableForm):
    title, submit, gives, in_sheet = "Change a track", "Confirm", StepTrack, True

    def build(self) -> None:
        # Without one, it is a one-tap button.
        if "amount" in self.data:
            self.fields["amount"] = forms.IntegerField(label="By how much", required=False, min_value=1)

    def command(self) -> StepTrack:
        sign, amount = -1 if self.query.get("by") == "-1" else 1, self.cleaned_data.get("amount") or 1
        return StepTrack(self.character(), self.query.get("track", ""), sign * amount)


class BringBackForm(TableForm):
    title, submit, gives = "Bring back, with 1 HP", "Bring back", BringBack

    def command(self) -> BringBack:
        return BringBack(self.character())


class SetTracksForm(TableForm):
    gives = SetTracks

    def build(self) -> None:
        creature = subject_of(self.sight, self.character())
        self.title = f"{creature.name}: tracks"
        # By key, not by place: the sheet may gain or lose a track while the form is open.
        self.meters = {
            f"track-{quote(each.key)}": each for each in meters_of(self.sight, creature.key, everything=True)
        }
        for name, meter in self.meters.items():
            self.fields[name] = forms.IntegerField(
                label=meter.label,
                initial=meter.value,
                min_value=0,
                max_value=meter.most,
                widget=Stepper(),
                show_hidden_initial=True,
            )

    def command(self) -> SetTracks:
        # Only what the GM changed, so that damage taken while the form was open is not wiped.
        return SetTracks(
            self.character(), {self.meters[name].key: self.cleaned_data[name] for name in self.changed_data}
        )


class StatusForm(TableForm):
    submit = "Add"

    def add_duration(self) -> None:
        self.add_characters("targets", "On whom", self.sight.members, initial=self.query.getlist("character"))
        counts_rounds = not self.scene.rules.turns.spotlight
        durations = [each for each in DURATIONS.items() if counts_rounds or each[0] != "rounds"]
        self.fields["lasts"] = forms.ChoiceField(label="How long", choices=durations, required=False)
        if counts_rounds:
            self.fields["rounds"] = forms.IntegerField(
                required=False, min_value=1, max_value=999, widget=Stepper(), show_hidden_initial=True
            )

    @property
    def duration(self) -> Duration:
        lasts, rounds = self.cleaned_data["lasts"], self.cleaned_data.get("rounds") or 0
        untouched = "initial-rounds" not in self.data and rounds == UNTOUCHED_ROUNDS and lasts != "rounds"
        return Duration(lasts, 0 if untouched else rounds)


class ConditionForm(StatusForm):
    title, gives = "Add a condition", AddCondition

    def build(self) -> None:
        if not self.scene.rules.conditions:
            raise Refused("These rules have no conditions. Add a named effect instead.")
        self.fields["condition"] = chips("Condition", ((each.key, each.label) for each in self.scene.rules.conditions))
        self.add_duration()

    def command(self) -> AddCondition:
        return AddCondition(self.cleaned_data["condition"], self.targets, self.duration)


class NamedEffectForm(StatusForm):
    title, gives = "Add a named effect", AddNamedEffect

    name = forms.CharField(max_length=40, help_text="Such as Bless.")
    attack = RuleField(DiceField("To attacks", help="Such as 1d4, or -2."))
    save = RuleField(DiceField("To saves"))
    check = RuleField(DiceField("To checks"))

    def build(self) -> None:
        self.fields["damage"] = RuleField(DiceField("To damage", types=self.scene.rules.damage_types))
        self.fields["defense"] = forms.IntegerField(
            label="To defense", initial=0, min_value=-30, max_value=30, widget=Stepper()
        )
        self.add_duration()

    def command(self) -> AddNamedEffect:
        cleaned = self.cleaned_data
        attack, save, check, damage = (str(cleaned[name]) for name in ("attack", "save", "check", "damage"))
        status = Status(cleaned["name"], "", attack, save, check, damage, cleaned["defense"])
        return AddNamedEffect(status, self.targets, self.duration)


class EndStatusForm(TableForm):
    title, submit, gives, in_sheet = "End an effect", "End it", EndStatus, True

    def command(self) -> EndStatus:
        return EndStatus(self.character(), self.query.get("status", ""))


class StopConcentratingForm(TableForm):
    title, submit, gives = "Stop concentrating", "Stop", StopConcentrating
    in_sheet = True

    def command(self) -> StopConcentrating:
        return StopConcentrating(self.character())
