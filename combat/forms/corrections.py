"""Forms that change a card."""

from collections.abc import Mapping
from dataclasses import replace as changed
from typing import Any

from django import forms
from msgspec.structs import replace

from ..display.cards import card_for
from ..log.entries import Change, DeclaredAdjustment, DeclaredAttack, DeclaredCheck, DeclaredRoll
from ..log.sight import Sight
from ..log.writer import LogWriter
from ..play import corrections
from ..play.corrections import Seen
from ..play.retargeting import new_places, retargeted
from ..play.rolls import RollSettings
from ..rules.dice.throwing import DiceNeeded
from ..rules.errors import Refused
from ..rules.fields import Toggle
from .base import NotationField, TableForm
from .faces import typed_faces
from .options import OptionField, chosen_options, option_fields
from .rolls import difficulty_field

VERDICTS = {"hit": "Hit", "miss": "Miss", "critical": "Critical"}
SAVES = {"success": "Success", "failure": "Failure"}
COMMONEST = ("targets", "advantage", "disadvantage", "extra_damage", "verdict-0", "damage-0")


class CardForm(TableForm):
    for_players = True

    @property
    def seen(self) -> Seen:
        return Seen(self.query.get("card", ""), self.query.get("version", ""))


class UndoForm(CardForm):
    title = submit = "Undo"

    def act(self, log: LogWriter) -> None:
        corrections.set_undone(log, self.viewer, self.seen, True)


class RedoForm(CardForm):
    title = submit = "Redo"

    def act(self, log: LogWriter) -> None:
        corrections.set_undone(log, self.viewer, self.seen, False)


class RevealForm(CardForm):
    title = submit = "Reveal"
    for_players = False

    def act(self, log: LogWriter) -> None:
        corrections.reveal(log, self.viewer, self.seen)


class RejudgeForm(CardForm):
    title = submit = "Judge again"
    for_players = False

    def act(self, log: LogWriter) -> None:
        corrections.rejudge(log, self.viewer, self.seen, typed_faces(self.data))


class ReactForm(CardForm):
    title = submit = "React"

    def act(self, log: LogWriter) -> None:
        named = self.query.get("row", "")
        row = int(named) if named.isdecimal() and len(named) < 4 else -1
        corrections.react(log, self.viewer, self.seen, self.query.get("reaction", ""), row, typed_faces(self.data))


class DamageDiceForm(CardForm):
    """If real dice have been switched off since the attack, the app rolls the damage."""

    title, submit = "Damage", "Roll the damage"

    def build(self) -> None:
        if not self.is_bound and self.scene.campaign.real_dice:
            raise DiceNeeded(corrections.awaited(self.sight, self.seen).body.report.awaiting)

    def act(self, log: LogWriter) -> None:
        settings = RollSettings(real=self.scene.campaign.real_dice, typed=typed_faces(self.data))
        corrections.type_damage(log, self.viewer, self.seen, settings)


class FixForm(CardForm):
    title, submit = "Fix this roll, keeping its dice", "Fix"

    def build(self) -> None:
        self.head = corrections.correctable(self.sight, self.seen)
        self.body = self.head.body
        self.declared = declared = corrections.standing_roll(self.head)
        self.changes: list[Change] = []
        if isinstance(declared, DeclaredAttack | DeclaredAdjustment):
            self._add_targets(declared)
        if isinstance(declared, DeclaredRoll):
            self._add_options(declared)
            if self.viewer.is_gm:
                self._add_rulings(declared)
        else:
            self.fields["notation"] = NotationField("Dice", initial=declared.notation, required=bool(declared.notation))
        self.add_roll_settings(secrecy=False)
        self.initial["real"] = bool(self.body.typists or self.body.report.awaiting)
        self.order_fields(COMMONEST if len(self.body.report.results) == 1 else COMMONEST[:-2])
        card = card_for(self.sight, self.head)
        self.about = card.sentence if card else ""

    def _add_targets(self, declared: DeclaredAttack | DeclaredAdjustment) -> None:
        members = [each for each in self.sight.members if each.key != self.body.report.actor]
        self.shown = [key for key in declared.targets if key in {each.key for each in members}]
        weapon = self.scene.rules.weapon.read(declared.stats) if isinstance(declared, DeclaredAttack) else None
        self.several = weapon is None or weapon.area or weapon.allows_save or not self.body.report.shared
        if members:
            initial = self.shown if self.several else next(iter(self.shown), None)
            required = len(self.shown) == len(declared.targets)
            self.add_characters("targets", "Target", members, several=self.several, initial=initial, required=required)

    def _add_options(self, declared: DeclaredAttack | DeclaredCheck) -> None:
        """Those that were on offer at the time."""
        then = self.scene.as_recorded(self.body, self.body.tracks)
        sight = Sight(self.viewer, then)
        self.options = options = then.rules.options.read(declared.options)
        attempt = then.attempt(declared.actor, options)
        if isinstance(declared, DeclaredAttack):
            attempt = then.attack(declared.actor, then.rules.weapon.read(declared.stats), options, declared.targets[0])
            if not self.viewer.is_gm:
                attempt = changed(attempt, target=sight.as_known(declared.targets[0], 0))
        fields = {name: each for name, each in option_fields(sight, attempt).items() if _can_show(each, options[name])}
        toggles_first = sorted(fields, key=lambda name: not isinstance(fields[name].rule, Toggle))
        self.fields.update({name: fields[name] for name in toggles_first})
        self.initial.update(options.given)

    def _add_rulings(self, declared: DeclaredAttack | DeclaredCheck) -> None:
        results = self.body.report.results
        if isinstance(declared, DeclaredCheck):
            self.fields["difficulty"] = difficulty_field()
            self.initial["difficulty"] = declared.difficulty
        for place, result in enumerate(results):
            whose = f", {place + 1}: {self.body.cast[result.target].name}" if len(results) > 1 else ""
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
        if declared.reactions:
            self.fields["take_back"] = forms.BooleanField(label="Take back the reactions", required=False)

    def act(self, log: LogWriter) -> None:
        declared = self.declared
        places = self._retarget(declared) if isinstance(declared, DeclaredAttack | DeclaredAdjustment) else {0: 0}
        if isinstance(declared, DeclaredRoll):
            self._change_options()
            if self.viewer.is_gm:
                self._change_rulings(declared, places)
        elif (notation := self.cleaned_data["notation"]) != declared.notation:
            self._change(f"changed the dice: from {declared.notation or 'none'}", {"notation": notation})
        if not self.changes:
            raise Refused("Nothing has been changed.")
        corrections.amend(log, self.viewer, self.head, self.declared, self.changes, self.settings())

    def _change(self, text: str, values: Mapping[str, Any], about: tuple[str, ...] = (), secret: bool = False) -> None:
        self.declared = replace(self.declared, **values)
        self.changes.append(Change(who=self.viewer.character, text=text, about=about, secret=secret))

    def _retarget(self, declared: DeclaredAttack | DeclaredAdjustment) -> dict[int, int]:
        """Returns where each of the results that the form showed now stands."""
        report, picked = self.body.report, self.cleaned_data.get("targets") or []
        chosen = [picked] if isinstance(picked, str) else picked
        if set(chosen) == set(self.shown):
            return {place: place for place in range(len(report.results))}
        # Targets that this viewer cannot see stay on the card.
        kept = [key for key in declared.targets if key in chosen or (self.several and key not in self.shown)]
        targets = tuple(dict.fromkeys((*kept, *chosen)))
        places = new_places(report, targets)
        if isinstance(declared, DeclaredAttack):
            self.declared = retargeted(self.scene.rules, declared, targets, places)
        dropped = tuple(key for key in declared.targets if key not in targets)
        unseen = all(self._is_hidden(key) for key in set(targets) ^ set(declared.targets))
        self._change("retargeted this from" if dropped else "added targets", {"targets": targets}, dropped, unseen)
        return places if self.several else {0: 0}

    def _is_hidden(self, key: str) -> bool:
        return self.scene.is_hidden(key) if key in self.scene.members else self.body.cast[key].hidden

    def _change_options(self) -> None:
        chosen = chosen_options(self.scene.rules.options, self.cleaned_data).given
        values = {"options": self.options.but(**chosen).as_json()}
        for name, value in chosen.items():
            rule, before = self.options.fields[name], self.options[name]
            if value != before:
                verb = "took off" if not value else "changed" if before else "added"
                shown = "" if isinstance(value, bool | tuple) or not value else f": {value}"
                self._change(f"{verb} {rule.label}{shown}", values, secret=rule.gm_only)

    def _change_rulings(self, declared: DeclaredAttack | DeclaredCheck, places: dict[int, int]) -> None:
        self._overrule("verdict", declared.verdicts, places, "let the dice decide")
        if isinstance(declared, DeclaredAttack):
            self._overrule("damage", declared.damages, places, "restored the damage")
        elif (difficulty := self.cleaned_data["difficulty"]) != declared.difficulty:
            self._change("changed the difficulty", {"difficulty": difficulty})
        if self.cleaned_data.get("take_back"):
            self._change("took back the reactions", {"reactions": ()})

    def _overrule(self, what: str, before: Mapping[int, object], places: dict[int, int], lifted: str) -> None:
        typed = {place: self.cleaned_data[f"{what}-{place}"] for place in places}
        typed = {place: None if value == "" else value for place, value in typed.items()}
        fresh = {place: value for place, value in typed.items() if value != before.get(place)}
        if fresh:
            rulings = getattr(self.declared, f"{what}s") | {places[place]: value for place, value in fresh.items()}
            text = lifted if set(fresh.values()) == {None} else f"overruled the {what}"
            targets = [self.body.report.results[place].target for place in fresh]
            unseen = len(places) > 1 and all(map(self._is_hidden, targets))
            standing = {place: value for place, value in rulings.items() if value is not None}
            self._change(text, {f"{what}s": standing}, secret=unseen)


def _can_show(field: OptionField, value: object) -> bool:
    """A field with no chip for what was chosen would change it just by being posted."""
    chosen = value if isinstance(value, tuple) else ["" if value is None else str(value)]
    return field.offered is None or set(chosen) <= {chip.value for chip in field.offered}
