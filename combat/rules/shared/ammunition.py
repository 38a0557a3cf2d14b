"""Which of a sheet's supplies a weapon shoots."""

from ..abilities.owned import key_of
from .fifth import Attack, shot

SHOOTS = {"crossbow": ("bolt",), "bow": ("arrow",), "sling": ("bullet", "stone"), "blowgun": ("needle",)}
"""By a word in the weapon's name. The first that is found counts."""
ANY = ("ammunition", "ammo")


def supply_for(attack: Attack) -> str:
    """A supply goes by its last word, as in "Crossbow bolts". A weapon whose name tells nothing takes any kind."""
    if "ammunition" not in attack.weapon.traits or not shot(attack):
        return ""
    every_kind = [kind for kinds in SHOOTS.values() for kind in kinds]
    kinds = next((kinds for word, kinds in SHOOTS.items() if word in attack.name.casefold()), every_kind)
    fitting = (name for name, _ in attack.sheet.supplies if _last_word(name) in (*kinds, *ANY))
    return next(fitting, "")


def _last_word(name: str) -> str:
    return key_of(name).rpartition("_")[2].removesuffix("s")
