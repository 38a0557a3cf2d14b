"""Which of a ruleset's options a viewer may set for a roll, and to what."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from ..log.scene import Scene, allies_in
from ..log.sight import Sight
from ..rules.attack import Attack, Options
from ..rules.errors import Refused
from ..rules.fields import Allies, Chip, Choice, Field, Flags
from ..rules.ruleset import SomeAttempt
from ..rules.teamwork import Kin, are_alike

Offered = Mapping[str, Sequence[Chip] | None]
"""By name: the answers worth offering, or None where the answer is typed."""


def offered_options(sight: Sight, attempt: SomeAttempt, also: Container[str] = ()) -> Offered:
    """Those that apply to this attack or check, or are named in `also`."""
    found = {}
    for name, rule in sight.scene.rules.options.fields.items():
        if may_set(sight, rule) and (name in also or applies(rule, attempt)):
            answers = answers_to(sight, rule, attempt)
            if answers is None or answers or name in also:
                found[name] = answers
    return found


def check_options(sight: Sight, chosen: Options, as_changes: bool = False) -> None:
    """The rules judge the rest. As changes to a card, options at their defaults count too."""
    for name in chosen.given if as_changes else chosen.as_json():
        if not may_set(sight, chosen.fields[name]):
            raise Refused(f"Only the GM can set {chosen.fields[name].label}.")
    kin = {name: chosen[name] for name, rule in chosen.fields.items() if isinstance(rule, Kin)}
    if not all(key in sight.scene.members for keys in kin.values() for key in keys):
        raise Refused("Only a foe at the table can join in.")
    # The rules' own refusal could name a foe.
    if not set(allies_in(chosen.but(**dict.fromkeys(kin, ())))) <= {each.key for each in sight.scene.players}:
        raise Refused("Only a player character at the table can join in.")


def may_set(sight: Sight, rule: Field[Any]) -> bool:
    return sight.viewer.is_gm or not rule.gm_only


def applies(rule: Field[Any], attempt: SomeAttempt) -> bool:
    if not isinstance(attempt, Attack):
        fits = rule.checks
    elif not attempt.weapon.is_hostile or (
        attempt.weapon.gives != "damage" and attempt.weapon.always_lands and not attempt.weapon.sequence
    ):
        fits = rule.for_any_ability or (rule.lasting and rule.when is None)
    else:
        # What changes a check changes the roller's own dice, and some spells have none. What lasts must be carried.
        fits = attempt.weapon.rolls_to_hit or bool(attempt.weapon.sequence) or not rule.checks or rule.lasting
    return fits and bool(rule.when is None or rule.when(attempt))


def _kin_of(scene: Scene, attempt: SomeAttempt) -> list[str]:
    foes = (scene.creature(each.key) for each in scene.present if each.role == "npc" and each.key != attempt.actor.key)
    return [each.key for each in foes if not each.is_down and are_alike(each.sheet, attempt.sheet)]


def answers_to(sight: Sight, rule: Field[Any], attempt: SomeAttempt) -> Sequence[Chip] | None:
    if rule.chips:
        return rule.chips(attempt)
    if isinstance(rule, Kin):
        return [Chip(key, sight.name(key)) for key in _kin_of(sight.scene, attempt)]
    if isinstance(rule, Allies):
        allies = (sight.scene.creature(each.key) for each in sight.scene.players if each.key != attempt.actor.key)
        return [Chip(ally.key, ally.name) for ally in allies if not ally.is_down and rule.able(ally)]
    if isinstance(rule, Choice | Flags):
        return [Chip(key, label) for key, label in rule.choices.items()]
    return None
