"""The attack form, as posted. It takes the choices exactly as they were made, or refuses."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict

from ..log.sheets import CarriedWeapon
from ..log.sight import Sight
from ..play.attacks import Attack, GroupAttack
from ..play.command import GONE
from ..rules.errors import Refused
from ..rules.resolve import most_targets
from ..rules.ruleset import SomeAttack
from ..rules.teamwork import MINIONS
from .aiming import forget_last_ability
from .base import Label, TableForm, chips
from .lineup import ALL_AT, NOBODY, TOGETHER, Lineup, lineup_of
from .options import OptionField, chosen_options, option_fields, per_target_fields, per_target_options


class AttackForm(TableForm):
    gives = Attack
    lineup: Lineup

    def __init__(self, sight: Sight, query: QueryDict, data: QueryDict, **settings: Any) -> None:
        self.values = data.copy()
        super().__init__(sight, query, self.values, auto_id="attack-%s", **settings)

    def build(self) -> None:
        lineup = lineup_of(self.sight, self.values)
        if lineup and "shown" in self.values:
            if forget_last_ability(self.values, lineup):
                # The form had not caught up with the choice, and its target was for something else.
                raise Refused(f"Check whom {lineup.weapon.name} is aimed at, and tap again.")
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
        # A fold would cost a tap, so abilities and their likely targets are all laid out, and scroll if they must.
        own = (each for each in lineup.weapons if each.key not in lineup.extras)
        self.scrolls = not self.viewer.is_gm and not all(each.stats.is_plain for each in own)
        if self.viewer.is_gm:
            attackers = [
                (key, f"{members[0].group}: all {len(members)}" if key.startswith(TOGETHER) else members[0].name)
                for key, members in lineup.choices.items()
            ]
            gone = {"invalid_choice": GONE}
            self.fields["actor"] = forms.ChoiceField(label="Attacker", choices=attackers, error_messages=gone)
        weapons = (self._choice(weapon.key, self.weapon_label(weapon)) for weapon in lineup.weapons)
        self.fields["weapon"] = chips("Weapon", weapons, shelf=0 if self.scrolls else shelf)
        self.fields["weapon"].error_messages["invalid_choice"] = "That weapon is no longer on the sheet."
        if lineup.together:
            targets = [*((key, self.sight.name(key)) for key in lineup.targets), (NOBODY, "Sits out")]
            self.fields[ALL_AT] = forms.ChoiceField(
                label="All at one target", choices=[("", "One each"), *targets[:-1]], required=False
            )
            for name, member in zip(lineup.aims, lineup.attackers, strict=True):
                self.fields[name] = forms.ChoiceField(label=member.name, choices=targets)
        else:
            labels = (self._choice(key, self.target_label(key)) for key in lineup.targets)
            if self.scrolls and not lineup.weapon.stats.is_plain:
                shelf = max(shelf, len(lineup.likely) + 1)
            self.fields["target"] = chips("Targets" if self.several else "Target", labels, self.several, shelf)
        self.options: dict[str, OptionField] = option_fields(self.sight, self.known_attack)
        self._tick_minions()
        self.fields.update(self.options)
        self.each_target = per_target_fields(self.sight, self.options, lineup.aims.get("target", ()))
        self.fields.update(self.each_target)
        self.add_roll_settings()

    def _tick_minions(self) -> None:
        """A Group Attack starts with all who are not hidden."""
        if MINIONS in self.options and MINIONS not in self.values and self.values.get("drawn") != self.drawn:
            keys = (chip.value for chip in self.options[MINIONS].offered or ())
            self.values.setlist(MINIONS, [key for key in keys if not self.scene.is_hidden(key)])

    def _choice(self, key: str, label: Label) -> tuple[str, Label]:
        return key, replace(label, extra=True) if key in self.lineup.extras else label

    def weapon_label(self, weapon: CarriedWeapon) -> Label:
        return Label(weapon.name)

    def target_label(self, key: str) -> Label:
        return Label(self.sight.name(key))

    @cached_property
    def several(self) -> bool:
        return most_targets(self.scene.rules, self.lineup.attack) != 1

    @cached_property
    def known_attack(self) -> SomeAttack:
        attack = self.lineup.attack
        return self.sight.attack(attack.actor.key, attack.weapon, attack.options, attack.target.key, attack.name)

    @property
    def drawn(self) -> str:
        """The answers on offer that depend on the weapon or the attacker."""
        varying = (each for name, each in self.options.items() if each.rule.chips or name == MINIONS)
        return "|".join(chip.value for each in varying for chip in each.offered or ())

    def mend_options(self) -> None:
        """Reset options that the chosen weapon does not allow."""
        for name, field in self.options.items():
            offered = [chip.value for chip in field.offered or ()]
            usual = "" if field.rule.default is None else str(field.rule.default)
            if offered and isinstance(field.rule.default, tuple):
                self.values.setlist(name, [each for each in self.values.getlist(name) if each in offered])
            elif offered and self.values.get(name) not in offered:
                self.values[name] = usual if usual in offered else offered[0]

    def command(self) -> Attack | GroupAttack:
        lineup, cleaned, kind = self.lineup, self.cleaned_data, self.scene.rules.options
        options, settings = chosen_options(kind, cleaned), self.roll_settings()
        if lineup.together:
            chosen = (cleaned[ALL_AT] or cleaned[name] for name in lineup.aims)
            aims = {each.key: target for each, target in zip(lineup.attackers, chosen, strict=True) if target != NOBODY}
            return GroupAttack(aims, lineup.weapon.name, options, settings)
        targets = tuple(dict.fromkeys(self.values.getlist("target")))
        each_target = per_target_options(kind, self, targets)
        return Attack(lineup.attackers[0].key, lineup.weapon.key, targets, options, each_target, settings)
