"""Rolls other than attacks, and notes."""

from dataclasses import replace

from django import forms

from ..log.entries import DeclaredAdjustment, DeclaredCheck, DeclaredDice, DeclaredRest
from ..log.scene import ASKED
from ..log.writer import LogWriter
from ..play import rolls, states
from ..rules.creature import Ruling
from ..rules.dice.notation import parse
from ..rules.errors import Refused
from ..rules.expression import bounds
from ..rules.ruleset import TEMPORARY_HP, Check
from .base import NotationField, TableForm, chips
from .options import chosen_options, option_fields

MAX_NOTE = 1_000


def difficulty_field() -> forms.IntegerField:
    return forms.IntegerField(label="Difficulty", required=False, min_value=0, max_value=99, help_text="Optional.")


def as_pasted(settings: rolls.RollSettings, notation: str) -> rolls.RollSettings:
    """Whichever is the more secret stands: the choice on the form, or a pasted /gmroll."""
    return replace(settings, secrecy=rolls.most_secret(settings.secrecy, parse(notation).secrecy))


class CheckForm(TableForm):
    """On a sheet, the button that is tapped names the check. In a prompt, the address does."""

    template = "combat/check.html"
    for_players = True

    def build(self) -> None:
        self.actor = self.member("actor")
        self.title = self.actor.name
        self.fields.update(option_fields(self.sight, self.scene.attempt(self.actor.key, self.scene.rules.options())))
        if self.viewer.is_gm:
            self.fields["difficulty"] = difficulty_field()
        self.add_roll_settings()

    @property
    def groups(self) -> dict[str, list[Check]]:
        groups: dict[str, list[Check]] = {}
        for check in self.scene.rules.checks:
            if not check.offered:
                groups.setdefault(check.group, []).append(check)
        return groups

    def act(self, log: LogWriter) -> None:
        check = self.query.get("check") or self.data.get("check", "")
        if check not in self.scene.rules.check:
            raise Refused("Tap the check or save to roll.")
        # The GM and the player have the same button. A second answer would be a second roll, and not a secret one.
        if "asked" in self.query and not self.scene.value(self.actor.key, ASKED + check):
            raise Refused("That has already been answered.")
        options = chosen_options(self.scene.rules.options, self.cleaned_data).as_json()
        difficulty = self.cleaned_data.get("difficulty")
        declared = DeclaredCheck(actor=self.actor.key, check=check, options=options, difficulty=difficulty)
        rolls.roll(log, self.viewer, declared, self.settings())


class DiceForm(TableForm):
    title, submit, for_players = "Dice", "Throw", True

    def build(self) -> None:
        self.fields["dice"] = NotationField("Dice", help_text="Such as 2d6+3, 4d6kh3, or d20+4 Stealth.")
        self.add_roll_settings()

    def act(self, log: LogWriter) -> None:
        declared = DeclaredDice(actor=self.viewer.character, notation=self.cleaned_data["dice"])
        rolls.roll(log, self.viewer, declared, as_pasted(self.settings(), declared.notation))


class NoteForm(TableForm):
    title, submit, for_players = "Note", "Add to the log", True
    text = forms.CharField(label="Note", max_length=MAX_NOTE, widget=forms.Textarea({"rows": 3, "autofocus": True}))
    private = forms.BooleanField(label="Only for the GM", required=False)

    def act(self, log: LogWriter) -> None:
        secret = self.cleaned_data["private"]
        rolls.record(log, self.viewer, Ruling(), "note", self.cleaned_data["text"], "gm" if secret else "public")


class AdjustForm(TableForm):
    title, submit = "Damage or healing", "Apply"

    def build(self) -> None:
        ways = {"damage": "Damage", "heal": "Healing"}
        if any(TEMPORARY_HP.key in self.scene.creature(each.key).tracks for each in self.sight.members):
            ways["temporary"] = "Temporary HP"
        self.fields["how"] = chips("What", ways.items(), initial="damage")
        self.fields["amount"] = NotationField("How much", help_text="A number or dice, with a type: 7, or 2d6[fire].")
        self.add_characters("targets", "To whom", self.sight.members, initial=self.query.getlist("character"))
        self.add_roll_settings()

    def clean_amount(self) -> str:
        amount: str = self.cleaned_data["amount"]
        if bounds(parse(amount).dice)[1] < 0:
            raise forms.ValidationError("Give a positive amount, and choose above whether it hurts or heals.")
        return amount

    def act(self, log: LogWriter) -> None:
        cleaned = self.cleaned_data
        declared = DeclaredAdjustment(
            how=cleaned["how"], notation=cleaned["amount"], targets=tuple(dict.fromkeys(cleaned["targets"]))
        )
        rolls.roll(log, self.viewer, declared, as_pasted(self.settings(), declared.notation))


class RestForm(TableForm):
    title = submit = "Rest"

    def build(self) -> None:
        rests, party = self.scene.rules.rests, self.scene.players
        self.fields["rest"] = chips("Which", [(each.key, each.label) for each in rests], initial=rests[0].key)
        if typed := [each.label for each in rests if each.heals]:
            advice = f"For a {typed[0]}: a number or dice, rolled for each character."
            self.fields["healing"] = NotationField("HP regained", required=False, help_text=advice)
        self.add_characters("targets", "Who rests", party, initial=[each.key for each in party])
        self.add_roll_settings(secrecy=False)

    def act(self, log: LogWriter) -> None:
        cleaned = self.cleaned_data
        targets = tuple(dict.fromkeys(cleaned["targets"]))
        declared = DeclaredRest(rest=cleaned["rest"], notation=cleaned.get("healing", ""), targets=targets)
        rolls.roll(log, self.viewer, declared, self.settings())


class AskForm(TableForm):
    title, submit = "Ask for a roll", "Ask"

    def build(self) -> None:
        party = self.scene.players
        checks = [(each.key, each.label) for each in self.scene.rules.checks if not each.offered]
        if not checks:
            raise Refused("These rules have no checks to ask for.")
        self.fields["check"] = chips("For what", checks, initial=checks[0][0])
        self.add_characters("targets", "From whom", party, initial=[each.key for each in party])
        self.fields["difficulty"] = difficulty_field()
        shown = {"public": "Everyone", "gm": "They and I", "blind": "Only me"}
        self.fields["secrecy"] = chips("Who sees the result", shown.items(), initial="public")

    def act(self, log: LogWriter) -> None:
        cleaned = self.cleaned_data
        states.ask(log, self.viewer, cleaned["targets"], cleaned["check"], cleaned["difficulty"], cleaned["secrecy"])
