"""What becomes of the target, the slot and the amount when another ability is chosen.

The form carries `shown`, its choices as they were drawn. A choice that still stands as drawn was made for the last
ability; one that differs was made by hand, for this one.
"""

from copy import copy

from django.http import QueryDict

from ..log.sight import Sight
from ..rules.attack import Weapon
from ..rules.resolve import most_targets
from .lineup import Lineup, lineup_of

PAYMENT = ("slot", "amount")


def purpose_of(weapon: Weapon) -> str:
    if weapon.whom == "self":
        return "self"
    return "heal" if weapon.gives == "healing" else "help" if weapon.helps else "harm"


def record_shown(values: QueryDict, lineup: Lineup) -> None:
    """It also remembers the last weapon and foe, to go back to after healing or help."""
    before, shown = QueryDict(values.get("shown", "")), QueryDict(mutable=True)
    shown["purpose"] = purpose_of(lineup.weapon.stats)
    for name in ("weapon", "target", *PAYMENT):
        shown.setlist(name, values.getlist(name))
    for name in ("weapon", "target"):
        last = values.getlist(name) if shown["purpose"] == "harm" else before.getlist(f"last_{name}")
        shown.setlist(f"last_{name}", last[:1])
    values["shown"] = shown.urlencode()


def forget_last_ability(values: QueryDict, lineup: Lineup) -> bool:
    """Removes what was chosen for another ability. Returns whether that has left this one with no target."""
    shown, purpose = QueryDict(values.get("shown", "")), purpose_of(lineup.weapon.stats)
    if shown.get("weapon", lineup.weapon.key) == lineup.weapon.key:
        return False
    for name in PAYMENT:
        if values.get(name) == shown.get(name):
            values.pop(name, None)
    if lineup.together or (purpose == shown.get("purpose") and purpose in ("harm", "heal")):
        return False
    chosen, drawn = values.getlist("target"), shown.getlist("target")
    by_hand = [key for key in chosen if key not in drawn or (set(chosen) != set(drawn) and key in lineup.likely)]
    values.setlist("target", [lineup.attackers[0].key] if purpose == "self" else by_hand)
    return not values.getlist("target")


def aimed_lineup(sight: Sight, values: QueryDict) -> Lineup | None:
    """The lineup to draw. `values` gains the likeliest targets if it has none that fit."""
    lineup = lineup_of(sight, values) or _alone(sight, values)
    if lineup is None or lineup.together:
        return lineup
    given, unaimed = copy(values), not (values.getlist("target") or values.get("ticks_for"))
    if forget_last_ability(values, lineup) or (unaimed and lineup.weapon.stats.helps):
        values.setlist("target", _likeliest(sight, values, lineup_of(sight, values) or lineup))
    return lineup if values == given else lineup_of(sight, values)


def back_to_weapon(values: QueryDict) -> None:
    """In a fight, healing or help is seldom used twice running, and a stray tap would pay for it again."""
    shown = QueryDict(values.get("shown", ""))
    if shown.get("purpose", "harm") != "harm" and values.get("weapon") == shown.get("weapon"):
        values["weapon"] = shown.get("last_weapon", "")


def _alone(sight: Sight, values: QueryDict) -> Lineup | None:
    """With nobody to attack, a player can still heal or help themselves."""
    weapons = sight.scene.weapons(sight.viewer.character) if sight.viewer.character else ()
    if helpful := next((each for each in weapons if each.stats.helps), None):
        values["weapon"] = helpful.key
    return lineup_of(sight, values) if helpful else None


def _likeliest(sight: Sight, values: QueryDict, lineup: Lineup) -> list[str]:
    purpose, actor = purpose_of(lineup.weapon.stats), lineup.attackers[0].key
    if purpose == "harm":
        last = QueryDict(values.get("shown", "")).getlist("last_target")
        return [key for key in last if key in lineup.likely] or lineup.likely[:1]
    most = most_targets(sight.scene.rules, lineup.attack) or len(lineup.likely)
    friends = [sight.scene.creature(key) for key in lineup.likely]
    if purpose == "heal":
        friends.sort(key=lambda each: each["hp"] / each.tracks["hp"].most if sight.knows_numbers(each.key) else 1)
    else:
        # What is for several usually includes its caster. What is for one is usually for somebody else.
        friends.sort(key=lambda each: (each.is_down, (each.key == actor) == (most == 1)))
    return [each.key for each in friends[:most]]
