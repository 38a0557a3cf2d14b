"""Rolls other than attacks, and notes."""

from dataclasses import replace

from django import forms

from .. import play
from ..play.checks import AskForRoll, CancelRequest, RollCheck, askable, sets_difficulty, usual_checks
from ..play.notes import MAX_NOTE, RollDice, WriteNote
from ..play.offers import due_checks
from ..play.tracks import Adjust, Rest
from ..rules.errors import Refused
from ..rules.ruleset import TEMPORARY_HP, Check
from .base import NotationField, TableForm, chips
from .options import chosen_options, option_fields


def difficulty_field() -> forms.IntegerField:
    return forms.IntegerField(label="Difficulty", required=False, min_value=0, max_value=99, help_text="Optional.")


class CheckForm(TableForm):
    """On a sheet, the button that is tapped names the check. In a prompt, the address does."""

    template, gives = "combat/check.html", RollCheck

    def build(self) -> None:
        self.actor = play.played(self.sight, self.character("actor"))
        self.title = self.actor.name
        attempt, kind = self.scene.attempt(self.actor.key, self.scene.rules.options()), self.scene.rules.options
        # An option that is no longer on offer is the rule's to refuse, not ours to drop.
        posted = [name for name, rule in kind.fields.items() if rule.priced and name in self.data]
        self.fields.update(option_fields(self.sight, attempt, also=posted))
        if "bonus" in self.fields:
            self.fields["bonus"].help_text = "Such as 1d4 or -2, for this check."
        if sets_difficulty(self.sight):
            self.fields["difficulty"] = difficulty_field()
        self.add_roll_settings()

    @property
    def groups(self) -> dict[str, list[Check]]:
        # Here, unlike on its prompt, a death save can be given options, or made secret.
        due = [self.scene.rules.check[each.key] for each in due_checks(self.sight, self.actor.key) if not each.asked]
        groups: dict[str, list[Check]] = {"Just now": due} if due else {}
        for check in usual_checks(self.scene):
            groups.setdefault(check.group, []).append(check)
        return groups

    def command(self) -> RollCheck:
        settings = self.roll_settings()
        if "check" in self.query and "real" in self.fields and self.initial.get("real"):
            # A prompt is one button, with no switch of its own.
            settings = replace(settings, real=True)
        return RollCheck(
            self.actor.key,
            self.query.get("check") or self.data.get("check", ""),
            chosen_options(self.scene.rules.options, self.cleaned_data),
            self.cleaned_data.get("difficulty"),
            "asked" in self.query,
            settings,
        )


class DiceForm(TableForm):
    title, submit, gives = "Dice", "Throw", RollDice

    def build(self) -> None:
        self.fields["dice"] = NotationField("Dice", help_text="Such as 2d6+3, 4d6kh3, or d20+4 Stealth.")
        self.add_roll_settings()
        self.initial["secrecy"] = self.initial.get("dice_secrecy", "public")

    def command(self) -> RollDice:
        return RollDice(self.cleaned_data["dice"], self.roll_settings())


class NoteField(forms.CharField):
    def to_python(self, value: object) -> str | None:
        """Browsers count a line break as one character, and send it as two."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class NoteForm(TableForm):
    title, submit, gives = "Note", "Add to the log", WriteNote

    text = NoteField(label="Note", max_length=MAX_NOTE, widget=forms.Textarea({"rows": 3, "autofocus": True}))
    private = forms.BooleanField(label="Only for the GM", required=False)

    def build(self) -> None:
        # It is opened from under Dice's choice of who sees.
        self.initial["private"] = self.query.get("secrecy", self.initial.get("dice_secrecy", "public")) != "public"

    def command(self) -> WriteNote:
        return WriteNote(self.cleaned_data["text"], self.cleaned_data["private"])


class AdjustForm(TableForm):
    title, submit, gives = "Damage or healing", "Apply", Adjust

    def build(self) -> None:
        ways = {"damage": "Damage", "heal": "Healing"}
        if any(TEMPORARY_HP.key in self.scene.creature(each.key).tracks for each in self.sight.members):
            ways["temporary"] = "Temporary HP"
        self.fields["how"] = chips("What", ways.items(), initial="damage")
        advice = f"A number or dice, with a type: 7, or 2d6 {next(iter(self.scene.rules.damage_types.names), 'fire')}."
        self.fields["amount"] = NotationField("How much", damage=True, help_text=advice)
        self.add_characters("targets", "To whom", self.sight.members, initial=self.query.getlist("character"))
        self.add_roll_settings()

    def command(self) -> Adjust:
        return Adjust(self.cleaned_data["how"], self.cleaned_data["amount"], self.targets, self.roll_settings())


class RestForm(TableForm):
    title, submit, gives = "Rest", "Rest", Rest

    def build(self) -> None:
        rests, party = self.scene.rules.rests, self.scene.players
        self.fields["rest"] = chips("Which", [(each.key, each.label) for each in rests], initial=rests[0].key)
        if typed := [each.label for each in rests if each.heals]:
            advice = f"For a {typed[0]}: a number or dice, rolled for each character."
            self.fields["healing"] = NotationField("HP regained", required=False, help_text=advice)
        self.add_characters("targets", "Who rests", party, initial=[each.key for each in party])
        self.add_roll_settings(secrecy=False)

    def command(self) -> Rest:
        return Rest(self.cleaned_data["rest"], self.targets, self.cleaned_data.get("healing", ""), self.roll_settings())


class AskForm(TableForm):
    title, submit, gives = "Ask for a roll", "Ask", AskForRoll

    def build(self) -> None:
        checks, keys = [(each.key, each.label) for each in usual_checks(self.scene)], askable(self.scene)
        if not checks:
            raise Refused("These rules have no checks to ask for.")
        self.fields["check"] = chips("For what", checks, initial=checks[0][0])
        # Whoever was posted is on the list, so that a refusal can say why they cannot be asked.
        party = [each for each in self.scene.players if self.is_bound or each.key in keys]
        self.add_characters("targets", "From whom", party, initial=keys)
        self.fields["difficulty"] = difficulty_field()
        shown = {"public": "Everyone", "gm": "They and I", "blind": self.only_me}
        self.fields["secrecy"] = chips("Who sees the result", shown.items(), initial="public")
        # A stat block's difficulties lead here.
        self.initial.update({name: self.query[name] for name in ("check", "difficulty") if name in self.query})

    def command(self) -> AskForRoll:
        cleaned = self.cleaned_data
        return AskForRoll(cleaned["check"], self.targets, cleaned["difficulty"], cleaned["secrecy"])


class CancelRequestForm(TableForm):
    title, submit, gives = "Cancel the request", "Cancel it", CancelRequest

    def command(self) -> CancelRequest:
        return CancelRequest(self.character(), self.query.get("check", ""))
