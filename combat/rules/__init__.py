"""The rules core: pure Python, with no Django and no database.

The names exported here stay compatible from release to release. The modules inside are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .dice.free_roll import roll_dice
    from .documents import attack_odds, resolve_attack
    from .errors import RulesError

__all__ = ["RulesError", "attack_odds", "resolve_attack", "roll_dice"]

_HOMES = {
    "RulesError": "errors",
    "attack_odds": "documents",
    "resolve_attack": "documents",
    "roll_dice": "dice.free_roll",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `tohit roll` does not pay for the rulesets.
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
