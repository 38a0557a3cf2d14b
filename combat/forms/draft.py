"""The attack form, as drawn. It is always ready to roll: a choice that is missing or no longer fits is mended."""

from copy import copy
from dataclasses import replace
from functools import cached_property

from django import forms
from django.http import QueryDict

from ..display.forecast import Forecast, forecast
from ..display.prices import price_of
from ..display.roster import band_of
from ..display.stamps import attack_stamp
from ..display.summary import weapon_summary
from ..display.turns import acting
from ..log.sheets import CarriedWeapon
from ..log.sight import Sight
from ..rules.creature import MAX_DEFENSE
from ..rules.dice.weights import Budget
from ..rules.fields import Chip
from ..rules.resolve import most_targets
from .aiming import aimed_lineup, record_shown
from .base import Label, Stepper, TableForm, chips
from .keeping import guessed_defense
from .lineup import ALL_AT, NOBODY, TOGETHER, Lineup
from .options import (
    OptionField,
    drawn_with,
    mend_options,
    option_fields,
    per_target_fields,
    readable_options,
    tick_minions,
)

CHIPS_BUDGET = 500_000
"""Steps for the odds on all of a form's chips together. Those past it show none."""
FOLD_ORDER = {"checkboxselectmultiple": 0, "switch": 1, "checkbox": 1, "stepper": 2, "radioselect": 3}
"""Controls of a kind go together, so that they can share rows."""


class AttackDraft(TableForm):
    lineup: Lineup

    def __init__(self, sight: Sight, data: QueryDict) -> None:
        self.values = copy(data)
        super().__init__(sight, QueryDict(), self.values, auto_id="attack-%s")

    def build(self) -> None:
        values, turn = self.values, "-".join(acting(self.sight)[0])
        if turn and values.get("turn", turn) != turn:
            # The GM's form follows the turn.
            values.pop("actor", None)
        values["turn"] = turn
        lineup = aimed_lineup(self.sight, values)
        self.is_ready = lineup is not None
        if lineup is None:
            return
        if values.get("drawn_for", lineup.choice) != lineup.choice:
            # One attacker's bonus, or secrecy, is not the next one's.
            for name in (*self.scene.rules.options.fields, "secrecy"):
                values.pop(name, None)
            lineup = replace(lineup, attack=replace(lineup.attack, options=self.scene.rules.options()))
        if values.get("guess_for", lineup.attack.target.key) != lineup.attack.target.key:
            values.pop("against", None)
        self._add_choices(lineup)
        self._mend(lineup)
        if self.has_odds and not self.sight.knows_defense(lineup.attack.target.key):
            self.fields["against"] = forms.IntegerField(
                label="Show odds against", required=False, min_value=0, max_value=MAX_DEFENSE
            )
        shown = readable_options(self.scene.rules.options, values).given
        options = self.scene.rules.options({name: value for name, value in shown.items() if name in self.options})
        allies = self.scene.attempt(lineup.attack.actor.key, options).allies
        self.attack = replace(lineup.attack, options=options, allies=allies)
        budget = Budget(CHIPS_BUDGET)
        for name, field in self.options.items():
            if field.rule.priced and field.offered:
                self.fields[name] = OptionField(
                    field.rule, [self._priced(name, chip, budget) for chip in field.offered]
                )

    def _add_choices(self, lineup: Lineup) -> None:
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
            self.fields["actor"] = forms.ChoiceField(label="Attacker", choices=attackers)
        weapons = (self._choice(weapon.key, self.weapon_label(weapon)) for weapon in lineup.weapons)
        self.fields["weapon"] = chips("Weapon", weapons, shelf=0 if self.scrolls else shelf)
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
        attack = lineup.attack
        known = self.sight.attack(attack.actor.key, attack.weapon, attack.options, attack.target.key, attack.name)
        self.options: dict[str, OptionField] = option_fields(self.sight, known)
        self._answers = {each.rule: each.offered for each in self.options.values() if each.offered}
        tick_minions(self.sight, self.values, self._answers)
        self.fields.update(self.options)
        self.each_target = per_target_fields(self.sight, self.options, lineup.aims.get("target", ()))
        self.fields.update(self.each_target)
        self.add_roll_settings()

    def _choice(self, key: str, label: Label) -> tuple[str, Label]:
        return key, replace(label, extra=True) if key in self.lineup.extras else label

    @cached_property
    def several(self) -> bool:
        return most_targets(self.scene.rules, self.lineup.attack) != 1

    def _mend(self, lineup: Lineup) -> None:
        values = self.values
        values["actor"], values["weapon"], values["drawn"] = lineup.choice, lineup.weapon.key, drawn_with(self._answers)
        values["drawn_for"], values["guess_for"] = lineup.choice, lineup.attack.target.key
        values["ticks_for"] = lineup.weapon.key if self.several else ""
        for name, keys in lineup.aims.items():
            values.setlist(name, keys if self.several else keys[:1])
        values["aimed"] = "-".join(key for keys in lineup.aims.values() for key in keys if key in lineup.likely)
        values.pop(ALL_AT, None)
        values.setdefault("secrecy", "public")
        mend_options(values, self._answers)
        for name, each in self.each_target.items():
            values.setdefault(name, values.get(each.rule.name, ""))
        for each in self.each_target.values():
            self.options.pop(each.rule.name, None)
        for name, field in self.options.items():
            if isinstance(field.widget, Stepper) and not values.get(name):
                values[name] = str(field.rule.default)
        record_shown(values, lineup)

    def weapon_label(self, weapon: CarriedWeapon) -> Label:
        member = self.lineup.attackers[0]
        price, summary = price_of(self.scene, member.key, weapon), weapon_summary(self.scene, member, weapon)
        if not price.payable:
            return Label(weapon.name, price.text, spent=True)
        return Label(weapon.name, " · ".join(filter(None, (price.text, summary))))

    def target_label(self, key: str) -> Label:
        name = self.sight.name(key) + (" (hidden)" if self.scene.is_hidden(key) else "")
        return Label(name, band_of(self.sight, self.scene.creature(key)))

    def _priced(self, name: str, chip: Chip, budget: Budget) -> Chip:
        """An answer that costs something shows the chance to hit that it buys."""
        options = self.attack.options
        now = options[name]
        value = (
            tuple(dict.fromkeys((*now, chip.value)))
            if isinstance(now, tuple)
            else options.fields[name].read(chip.value)
        )
        bought = replace(self.attack, options=options.but(**{name: value}))
        return chip._replace(hint=forecast(self.sight, bought, self.against, budget).brief or chip.hint)

    @property
    def against(self) -> int | None:
        return guessed_defense(self.values) if "against" in self.fields else None

    @cached_property
    def forecast(self) -> Forecast:
        if self.lineup.aims == {"target": []}:
            return Forecast("choose a target")
        price = price_of(self.scene, self.lineup.attackers[0].key, self.lineup.weapon)
        if not price.payable:
            return Forecast(price.text)
        targets = self.values.getlist("target")
        odds = forecast(self.sight, self.attack, self.against, targets=targets)
        if odds.refused and (helpless := self.attack.actor.helpless):
            return Forecast(helpless.label.lower())
        if odds.text or not targets:
            return odds
        # Its chips may have scrolled out of view.
        whom = ", ".join(self.sight.name(key) for key in targets) if len(targets) <= 3 else f"{len(targets)} targets"
        return Forecast(self.lineup.weapon.name + ("" if self.on_self else f" on {whom}"))

    @property
    def crowd(self) -> str:
        """Said on Roll, since some who are ticked may have scrolled out of view."""
        count = len(self.group_targets or self.values.getlist("target"))
        return "" if count < 2 or not self.has_odds else f"{count} {'attacks' if self.group_targets else 'targets'}"

    @property
    def verb(self) -> str:
        stats = self.lineup.weapon.stats
        if stats.is_plain and not stats.helps:
            return "Roll"
        if stats.is_spell and stats.is_magical and (stats.level or not stats.rolls_to_hit):
            return "Cast"
        return "Roll" if stats.rolls_to_hit or stats.sequence else "Use"

    @property
    def has_odds(self) -> bool:
        stats = self.lineup.weapon.stats
        return stats.is_hostile and (stats.gives == "damage" or not stats.always_lands or bool(stats.sequence))

    @property
    def on_self(self) -> bool:
        return self.lineup.weapon.stats.whom == "self" and not self.lineup.together

    @property
    def most_friends(self) -> int | None:
        """How many can be ticked, where the likeliest are ticked already."""
        return most_targets(self.scene.rules, self.attack) if self.lineup.weapon.stats.helps else None

    @cached_property
    def idle(self) -> list[str]:
        """Options that mean nothing for this ability. They are carried out of sight, since some last."""
        stats = self.lineup.weapon.stats
        names = [] if self.has_odds else [name for name, each in self.options.items() if not each.rule.for_any_ability]
        grows = stats.grows_with_slot or str(stats.given.get("scaling", "")).startswith("slot")
        if "slot" in self.options and not (grows and len(self.options["slot"].offered or ()) > 1):
            names.append("slot")
        return names

    @property
    def carried(self) -> list[forms.BoundField]:
        return [self[name] for name in self.idle]

    @property
    def stamp(self) -> str:
        """An open page asks for the form again only when this no longer holds."""
        if not self.is_ready:
            return attack_stamp(self.sight, ())
        aimed = (key for keys in self.lineup.aims.values() for key in keys)
        return attack_stamp(self.sight, (*(each.key for each in self.lineup.attackers), *aimed))

    @cached_property
    def group_targets(self) -> list[forms.BoundField]:
        return [self[name] for name in self.lineup.aims] if self.lineup.together else []

    @property
    def prominent(self) -> list[forms.BoundField]:
        return [self[name] for name, field in self.options.items() if field.rule.prominent and name not in self.idle]

    @cached_property
    def folded(self) -> list[forms.BoundField]:
        names = [name for name, field in self.options.items() if not field.rule.prominent and name not in self.idle]
        names += [name for name in (*self.each_target, "real", "secrecy", "against") if name in self.fields]
        return sorted((self[name] for name in names), key=lambda each: FOLD_ORDER.get(each.widget_type, 4))

    @cached_property
    def folded_in_use(self) -> int:
        """Shown on the fold, so that nothing inside is forgotten."""
        chosen = self.attack.options.as_json()
        options = (each for each in self.folded if isinstance(each.field, OptionField))
        in_use = sum(each.name in chosen or bool(each.errors) for each in options)
        in_use += len([name for name, each in self.each_target.items() if self.values[name] != each.rule.default])
        return in_use + bool(self.values.get("real")) + (self.values.get("secrecy") != "public")
