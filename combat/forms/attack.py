"""Reads a posted attack. It takes the choices exactly as they were made, or refuses."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any

from django.http import QueryDict

from ..log.sight import Sight
from ..play.attacks import Attack, GroupAttack, carried
from ..play.command import GONE, played
from ..play.options import answers_to, applies, may_set, offered_options
from ..rules.abilities.owned import Owned
from ..rules.attack import Options
from ..rules.errors import Refused, RulesError
from ..rules.fields import Field
from ..rules.teamwork import MINIONS
from .aiming import forget_last_ability
from .base import roll_settings_in
from .lineup import ALL_AT, NOBODY, TOGETHER, lineup_of
from .options import Answers, drawn_with, mend_options, read_option, readable_options, tick_minions


def posted_attack(sight: Sight, data: QueryDict) -> Attack | GroupAttack:
    """Raises RulesError."""
    values, actor, aims = copy(data), sight.viewer.character or data.get("actor", ""), None
    if actor.startswith(TOGETHER):
        actor, aims = _group(sight, values)
    played(sight, actor)
    weapon = carried(sight.scene, actor, values.get("weapon", ""))
    if QueryDict(values.get("shown", "")).get("weapon", weapon.key) != weapon.key:
        lineup = lineup_of(sight, values)
        if lineup and forget_last_ability(values, lineup):
            # The form had not caught up with the choice, and its target was for something else.
            raise Refused(f"Check whom {weapon.name} is aimed at, and tap again.")
    targets = tuple(aims.values() if aims is not None else dict.fromkeys(values.getlist("target")))
    if not targets:
        raise Refused("Choose a target." if aims is None else "Give at least one of them a target.")
    if not all(map(sight.sees, targets)):
        raise Refused(f"Target: {GONE}")
    rules = _options_to_read(sight, values, actor, weapon, targets[0])
    kind, settings = sight.scene.rules.options, roll_settings_in(values, values.get("secrecy", ""))
    # A box that has been unticked is not posted at all.
    unticked = {rule.name: False for rule in rules if rule.default is True}
    options = kind(unticked | _read(rules, values))
    if aims is not None:
        return GroupAttack(aims, weapon.name, options, settings)
    return Attack(actor, weapon.key, targets, options, _each_target(sight, rules, values, targets), settings)


def _group(sight: Sight, values: QueryDict) -> tuple[str, dict[str, str] | None]:
    """The first of a group, and each one's target; or no targets, if they make one roll together."""
    lineup = lineup_of(sight, values)
    if lineup is None or lineup.choice != values["actor"]:
        raise Refused(GONE)
    if not lineup.together:
        return lineup.attackers[0].key, None
    chosen = {each.key: values.get(ALL_AT) or values.get(f"target-{each.key}", "") for each in lineup.attackers}
    if unaimed := next((key for key, target in chosen.items() if not target), None):
        raise Refused(f"{sight.name(unaimed)}: choose a target.")
    return lineup.attackers[0].key, {key: target for key, target in chosen.items() if target != NOBODY}


def _options_to_read(sight: Sight, values: QueryDict, actor: str, weapon: Owned, target: str) -> list[Field[Any]]:
    """An option that was not on offer is the rule's to refuse, not ours to drop; unless the form was out of date."""
    kind = sight.scene.rules.options
    rules = [rule for rule in kind.fields.values() if may_set(sight, rule)]
    if "drawn" not in values and MINIONS not in kind.fields:
        return rules
    attack = sight.attack(actor, weapon.stats, readable_options(kind, values), target, weapon.name)
    varying = (rule for rule in rules if (rule.chips or rule.name == MINIONS) and applies(rule, attack))
    answers: Answers = {rule: answers_to(sight, rule, attack) or () for rule in varying}
    tick_minions(sight, values, answers)
    if values.get("drawn", drawn_with(answers)) == drawn_with(answers):
        return rules
    # Roll was tapped before the form had caught up with a new weapon or attacker.
    offered = {kind.fields[name]: chips for name, chips in offered_options(sight, attack).items()}
    mend_options(values, {rule: chips for rule, chips in offered.items() if chips})
    return list(offered)


def _read(rules: Iterable[Field[Any]], values: QueryDict, suffix: str = "", whose: str = "") -> dict[str, object]:
    given = {}
    for rule in (each for each in rules if each.name + suffix in values):
        try:
            given[rule.name] = read_option(rule, values, rule.name + suffix)
        except RulesError as error:
            raise Refused(f"{rule.label}{whose}: {error}") from None
    return given


def _each_target(
    sight: Sight, rules: list[Field[Any]], values: QueryDict, targets: tuple[str, ...]
) -> Mapping[str, Options]:
    """With several targets, cover and the like are asked of each."""
    if len(targets) == 1:
        return {}
    asked = [rule for rule in rules if rule.per_target]
    given = {key: _read(asked, values, f"-{key}", f": {sight.name(key)}") for key in targets}
    return {key: sight.scene.rules.options(own) for key, own in given.items() if own}
