"""The fifth edition's abilities, as far as Baldur's Gate 3 has them, with its own conditions and figures."""

from ..abilities.owned import Catalogue, Stats
from ..tracks import Track
from . import features
from .fifth_sheets import Sheet

ABSENT = ("Arcane Hand", "Faithful Hound", "Geas", "Mislead", "Wind Wall")
CHANGES: dict[str, Stats] = {
    "Blindness/Deafness": {"text": ""},
    "Blur": {"grants": [], "conditions": ["blur"], "text": ""},
    "Faerie Fire": {"grants": [], "conditions": ["faerie_fire"]},
    "Hold Monster": {"conditions": ["paralysed"]},
    "Hold Person": {"conditions": ["hold_person"]},
    "Sacred Flame": {"text": ""},
    "Sleep": {"conditions": ["sleeping"]},
}
SNEAK_ATTACK = Track("sneak_attack", "Sneak Attack", 1, 1, "pips", ("turn_end", "fight", "short"), quiet=True)
"""There is one use, which returns when the rogue's turn ends."""


def sneak_attack(sheet: Sheet) -> Stats:
    dice = f"{min((sheet.level + 1) // 2, 6)}d6"
    return {"when": "after_my_hit", "only_with": "finesse_or_ranged", "spends": SNEAK_ATTACK.label, "damage": dice}


def _spell(name: str) -> Stats:
    """Distances are left to the table."""
    return {key: value for key, value in features.SPELLS[name].items() if key != "range"} | {**CHANGES.get(name, {})}


CATALOGUE: Catalogue = {
    **features.FEATURES,
    "Reckless Attack": {"whom": "self", "conditions": ["reckless"], "ends": "my_turn_start"},
    "Sneak Attack": sneak_attack,
    **{name: _spell(name) for name in features.SPELLS if name not in ABSENT},
}
