"""Attacks, results and odds as JSON: what `tohit resolve` and `tohit odds` read and print."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from fractions import Fraction
from typing import Any, TypeVar

from .attack import Attack
from .creature import Role, Status
from .dice.throwing import Dice, Listed, at_random
from .errors import Refused, RulesError
from .fields import Choice, Flags, Record, quoted, titled, unknown, whole_number
from .odds import odds
from .registry import find_ruleset
from .resolve import Result, resolve
from .ruleset import Ruleset, SomeAttack, SomeCreature
from .terms import Rolled

PARTS = ("ruleset", "attacker", "weapon", "target", "options", "house_rules", "faces", "name", "expect")
MAX_DEPTH = 20
R = TypeVar("R", bound=Record)


def resolve_attack(document: object) -> dict[str, Any]:
    """Resolve one attack, given as JSON. Raises RulesError if it cannot be read."""
    ruleset, attack = read_attack(document)
    listed = read_faces(_mapping("An attack", document).get("faces"))
    try:
        result = resolve(ruleset, attack, Dice(source=listed or at_random))
    except Refused as refusal:
        return {"verdict": "refused", "reason": str(refusal)}
    if listed:
        listed.check_used_up()
    return result_json(result)


def attack_odds(document: object) -> dict[str, Any]:
    """The exact odds of one attack, given as JSON. Raises RulesError if it cannot be read, or past the budget."""
    ruleset, attack = read_attack(document)
    try:
        found = odds(ruleset, attack)
    except Refused as refusal:
        return {"verdict": "refused", "reason": str(refusal)}
    answer: dict[str, Any] = {name: str(getattr(found, name)) for name in ("hit", "critical", "mean_damage")}
    for name, weights in (("damage", found.damage), ("hp_marked", found.hp_marked)):
        if weights:
            ways = sum(weights.values())
            answer[f"{name}_odds"] = {str(value): str(Fraction(weight, ways)) for value, weight in weights.items()}
    return answer


def read_attack(document: object) -> tuple[Ruleset, SomeAttack]:
    check_size(document)
    parts = _mapping("An attack", document)
    for name in parts:
        if name not in PARTS:
            raise unknown("part", name, PARTS)
    if "ruleset" not in parts:
        raise RulesError("An attack needs a “ruleset”.")
    ruleset = find_ruleset(parts["ruleset"])
    return ruleset, Attack(
        actor=_creature(ruleset, "attacker", parts.get("attacker"), "pc"),
        target=_creature(ruleset, "target", parts.get("target"), "npc"),
        weapon=read_record("weapon", ruleset.weapon, parts.get("weapon")),
        options=read_record("options", ruleset.options, parts.get("options")),
        house=read_record("house_rules", ruleset.house_rules, parts.get("house_rules")),
        table=ruleset.table(0, {}),
    )


def check_size(value: object, depth: int = 0) -> None:
    """Error messages quote what they were given, and Python cannot print these."""
    if depth > MAX_DEPTH:
        raise RulesError(f"The limit is {MAX_DEPTH} lists and objects, one inside another.")
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            if not isinstance(each, str):
                check_size(each, depth + 1)
    elif isinstance(value, int) and value.bit_length() > 1_000:
        raise RulesError("A number in it is far too long.")


def _mapping(what: str, value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise RulesError(f"{what} must be a JSON object, not {quoted(value)}.")
    return dict(value)


def read_record(part: str, kind: type[R], value: object) -> R:
    try:
        return kind.read({} if value is None else value)
    except RulesError as error:
        raise RulesError(f"{part}: {error}") from None


def _creature(ruleset: Ruleset, part: str, value: object, usual: Role) -> SomeCreature:
    data = _mapping(part, {} if value is None else value)
    conditions = {condition.key: condition.label for condition in ruleset.conditions}
    try:
        role: Role = "pc" if Choice("", "", titled("pc", "npc")).read(data.pop("role", usual)) == "pc" else "npc"
        statuses = [Status(conditions[key], key) for key in Flags("", conditions).read(data.pop("conditions", []))]
        tracks = _mapping("tracks", data.pop("tracks", {}))
        sheet = ruleset.sheet.read(data)
        known = ruleset.creature(part, "", role, sheet, {}).tracks if tracks else {}
        values: dict[str, Any] = {status.track: status.on(part).value for status in statuses}
        for key, number in tracks.items():
            if key not in known:
                raise unknown("track", key, known)
            values[key] = whole_number(number, 0, known[key].most)
    except RulesError as error:
        raise RulesError(f"{part}: {error}") from None
    return ruleset.creature(part, f"The {part}", role, sheet, values)


def read_faces(value: object) -> Listed | None:
    if value is None:
        return None
    listed = {}
    for size, faces in _mapping("faces", value).items():
        if not re.fullmatch("[dD][1-9][0-9]{0,4}", size) or not isinstance(faces, list):
            raise RulesError(f'faces: {quoted(size)} should be a die size with a list, as in "d20": [14].')
        if int(size[1:]) in listed:
            raise RulesError(f"faces: {size} is listed twice.")
        try:
            listed[int(size[1:])] = [whole_number(face, 1, int(size[1:])) for face in faces]
        except RulesError as error:
            raise RulesError(f"faces: {size}: {error}") from None
    return Listed(listed)


def term_json(term: Rolled) -> dict[str, Any]:
    said = {
        name: value for name, value in asdict(term).items() if value not in ("", ()) and name not in ("secret", "key")
    }
    return said | {"label": term.label or term.dice}


def result_json(result: Result) -> dict[str, Any]:
    outcome, roll, damage = result.outcome, result.roll, result.damage
    answer = {
        "verdict": outcome.verdict,
        "total": roll.total if roll else None,
        "damage": damage.dealt if damage else 0,
        "healing": result.healing.dealt if result.healing else None,
        "multiplier": outcome.multiplier,
        "tone": outcome.tone or None,
        "hp_marked": result.hp_marked,
        "reason": outcome.reason or None,
        "save": result.saving or None,
        "defense": result.defense,
        "terms": [term_json(term) for term in (*roll.natural, *roll.terms)] if roll else [],
        "defense_terms": [term_json(term) for term in result.defense_terms],
        "damage_terms": [term_json(term) for term in damage.terms] if damage else [],
        "damage_by_type": [asdict(portion) for portion in damage.portions] if damage else [],
    }
    return {name: value for name, value in answer.items() if value is not None}
