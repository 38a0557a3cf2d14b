"""Whose turn it is and who is next, as one viewer knows it."""

from ..log.order import turn_order
from ..log.sight import Sight


def acting(sight: Sight) -> tuple[list[str], int]:
    """Whose turn it is, and the round. A hidden foe's turn passes unnoticed."""
    fight = sight.scene.fight
    if (keys := [key for key in fight.turn if sight.sees(key)]) or sight.viewer.is_gm:
        return keys, fight.round
    return [key for key in fight.shown_turn if sight.sees(key)], fight.shown_round


def has_fallen(sight: Sight, key: str) -> bool:
    """As far as this viewer can tell: that a foe at 0 HP will rise again is on its sheet."""
    creature = sight.scene.creature(key)
    if sight.viewer.is_gm:
        return creature.is_out
    if creature.is_down and not creature.is_pc:
        return True
    return creature.beyond_healing is not None and creature.beyond_healing in sight.conditions(key)


def upcoming(sight: Sight) -> list[list[str]]:
    """Those yet to act in this round, and then the top of the next. A spotlight goes in no order."""
    scene, now = sight.scene, acting(sight)[0]
    if not scene.fight.is_on or scene.rules.turns.spotlight:
        return []
    slots, acted = [slot.keys for slot in turn_order(scene, sight.members)], scene.fight.acted
    if acted is None:
        # Release 0.1.0 did not keep it.
        place = next((place for place, keys in enumerate(slots) if set(now) & set(keys)), 0)
        acted = tuple(key for keys in slots[:place] for key in keys)
    able = ([key for key in keys if key not in now and not has_fallen(sight, key)] for keys in slots)
    return sorted(filter(None, able), key=set(acted).issuperset)


def split_number(name: str) -> tuple[str, str]:
    """Goblin 2 is a Goblin, and number 2."""
    kind, _, number = name.rpartition(" ")
    return (kind, number) if kind and number.isdecimal() else (name, "")


def name_of_all(sight: Sight, keys: list[str]) -> str:
    """For one character, or for those who act together. Only those that this viewer knows by one name are counted."""
    kinds: dict[str, list[str]] = {}
    for name in map(sight.name, keys):
        kinds.setdefault(split_number(name)[0], []).append(name)
    return " and ".join(names[0] if len(names) == 1 else f"{kind} ×{len(names)}" for kind, names in kinds.items())


def turn_text(sight: Sight) -> str:
    scene = sight.scene
    if not scene.fight.is_on:
        return ""
    keys, number = acting(sight)
    if not keys:
        return "Fight" if scene.rules.turns.spotlight or number else "Initiative"
    whose = "Your turn" if sight.viewer.character in keys else name_of_all(sight, keys)
    return f"{whose} · round {number}" if number else whose


def up_next(sight: Sight) -> str:
    """A player is told only when it is they."""
    keys, me = next(iter(sight.shared(upcoming)), None), sight.viewer.character
    if not keys or (me and me not in keys):
        return ""
    return "You are next" if me else name_of_all(sight, keys)
