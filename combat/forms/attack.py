"""The attack form, as posted. It takes the choices exactly as they were made, or refuses."""

from dataclasses import replace
from functools import cached_property

from django import forms
from django.http import QueryDict

from ..log.entries import DeclaredAttack
from ..log.scene import CarriedWeapon, Member
from ..log.sight import Sight
from ..log.writer import LogWriter
from ..play import rolls
from ..rules.dice.throwing import DiceNeeded
from ..rules.errors import Refused
from ..rules.ruleset import SomeAttack
from .base import Label, TableForm, chips
from .lineup import ALL_AT, NOBODY, TOGETHER, Lineup, lineup_of
from .options import OptionField, chosen_options, option_fields


class AttackForm(TableForm):
    for_players = True
    lineup: Lineup

    def __init__(self, sight: Sight, query: QueryDict, data: QueryDict) -> None:
        self.values = data.copy()
        super().__init__(sight, query, self.values, auto_id="attack-%s")

    def build(self) -> None:
        lineup = lineup_of(self.sight, self.values)
        if lineup is None:
            raise Refused("There is nobody to attack.")
        self.add_choices(lineup)
        if self.values.get("drawn", self.drawn) != self.drawn:
            # Roll was tapped before the form had caught up with a new weapon or attacker.
            self.mend_options()
        else:
            # An option that was not on offer is the rule's to refuse, not ours to drop.
            self.fields.update(option_fields(self.sight, self.known_attack, also=lineup.attack.options.as_json()))

    def add_choices(self, lineup: Lineup) -> None:
        self.lineup = lineup
        # A phone has room for one row of chips.
        shelf = 9 if self.viewer.is_gm else 4
        if self.viewer.is_gm:
            attackers = [
                (key, f"{members[0].group}: all {len(members)}" if key.startswith(TOGETHER) else members[0].name)
                for key, members in lineup.choices.items()
            ]
            gone = {"invalid_choice": rolls.GONE}
            self.fields["actor"] = forms.ChoiceField(label="Attacker", choices=attackers, error_messages=gone)
        self.fields["weapon"] = chips(
            "Weapon", ((weapon.key, self.weapon_label(weapon)) for weapon in lineup.weapons), shelf=shelf
        )
        self.fields["weapon"].error_messages["invalid_choice"] = "That weapon is no longer on the sheet."
        if lineup.together:
            targets = [*((key, self.sight.name(key)) for key in lineup.targets), (NOBODY, "Sits out")]
            self.fields[ALL_AT] = forms.ChoiceField(
                label="All at one target", choices=[("", "One each"), *targets[:-1]], required=False
            )
            for name, member in zip(lineup.aims, lineup.attackers, strict=True):
                self.fields[name] = forms.ChoiceField(label=member.name, choices=targets)
        else:
            labels = ((key, self.target_label(key)) for key in lineup.targets)
            self.fields["target"] = chips("Targets" if self.several else "Target", labels, self.several, shelf)
        self.options: dict[str, OptionField] = option_fields(self.sight, self.known_attack)
        self.fields.update(self.options)
        self.add_roll_settings()

    def weapon_label(self, weapon: CarriedWeapon) -> Label:
        return Label(weapon.name)

    def target_label(self, key: str) -> Label:
        return Label(self.sight.name(key))

    @cached_property
    def several(self) -> bool:
        weapon = self.lineup.weapon.stats
        return weapon.area or weapon.allows_save or self.scene.rules.volley(self.lineup.attack) > 1

    @cached_property
    def known_attack(self) -> SomeAttack:
        """What a form offers or refuses must not depend on anything secret about the target."""
        attack = self.lineup.attack
        return attack if self.viewer.is_gm else replace(attack, target=self.sight.as_known(attack.target.key, 0))

    @property
    def drawn(self) -> str:
        """The answers on offer that depend on the weapon or the attacker."""
        return "|".join(chip.value for each in self.options.values() if each.rule.chips for chip in each.offered or ())

    def mend_options(self) -> None:
        """An answer that is not on offer gives way to the usual one."""
        for name, field in self.options.items():
            offered = [chip.value for chip in field.offered or ()]
            usual = "" if field.rule.default is None else str(field.rule.default)
            if offered and isinstance(field.rule.default, tuple):
                self.values.setlist(name, [each for each in self.values.getlist(name) if each in offered])
            elif offered and self.values.get(name) not in offered:
                self.values[name] = usual if usual in offered else offered[0]

    def act(self, log: LogWriter) -> None:
        if not self.lineup.together:
            self._roll(log, self.lineup.attackers[0], self.lineup.weapon, self.values.getlist("target"))
            return
        chosen = (self.cleaned_data[ALL_AT] or self.cleaned_data[name] for name in self.lineup.aims)
        aims = zip(self.lineup.attackers, chosen, strict=True)
        attacking = {member: target for member, target in aims if target != NOBODY}
        if not attacking:
            raise Refused("Give at least one of them a target.")
        for member, target in attacking.items():
            weapon = next((each for each in member.weapons if each.name == self.lineup.weapon.name), self.lineup.weapon)
            prefix = f"{member.key}/"
            try:
                self._roll(log, member, weapon, [target], prefix)
            except DiceNeeded as needed:
                theirs = (replace(die, key=prefix + die.key, name=f"{member.name}: {die.name}") for die in needed.dice)
                raise DiceNeeded(theirs) from None

    def _roll(self, log: LogWriter, actor: Member, weapon: CarriedWeapon, targets: list[str], prefix: str = "") -> None:
        declared = DeclaredAttack(
            actor=actor.key,
            weapon=weapon.name,
            stats=weapon.stats.as_json(),
            options=chosen_options(self.scene.rules.options, self.cleaned_data).as_json(),
            targets=tuple(dict.fromkeys(targets)),
        )
        rolls.roll(log, self.viewer, declared, self.settings(prefix))
