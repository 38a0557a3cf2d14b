"""The GM's forms for countdowns."""

from typing import get_args

from django import forms

from ..log.state import MAX_COUNTDOWN
from ..play.countdowns import AddCountdown, ChangeCountdown, How
from ..rules.errors import Refused
from ..rules.fields import MAX_NAME
from .base import Stepper, TableForm


class AddCountdownForm(TableForm):
    title, submit, gives = "Add a countdown", "Add", AddCountdown

    name = forms.CharField(max_length=MAX_NAME, required=False, help_text="Such as The bridge falls.")
    size = forms.IntegerField(label="Starts at", initial=4, min_value=1, max_value=MAX_COUNTDOWN, widget=Stepper())
    secret = forms.BooleanField(label="Hidden from players", required=False)

    def command(self) -> AddCountdown:
        cleaned = self.cleaned_data
        return AddCountdown(cleaned["name"] or "Time", cleaned["size"], cleaned["secret"])


class ChangeCountdownForm(TableForm):
    title, submit, gives = "Countdown", "Confirm", ChangeCountdown

    def command(self) -> ChangeCountdown:
        for how in get_args(How):
            if how == self.query.get("how"):
                return ChangeCountdown(self.query.get("countdown", ""), how)
        raise Refused("Choose what to do with the countdown.")
