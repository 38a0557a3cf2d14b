"""The fifth edition's eighteen skills."""

from ..abilities.owned import key_of
from ..errors import RulesError
from ..fields import NamedNumbers, unknown

SKILLS = {
    "acrobatics": "dexterity",
    "animal_handling": "wisdom",
    "arcana": "intelligence",
    "athletics": "strength",
    "deception": "charisma",
    "history": "intelligence",
    "insight": "wisdom",
    "intimidation": "charisma",
    "investigation": "intelligence",
    "medicine": "wisdom",
    "nature": "intelligence",
    "perception": "wisdom",
    "performance": "charisma",
    "persuasion": "charisma",
    "religion": "intelligence",
    "sleight_of_hand": "dexterity",
    "stealth": "dexterity",
    "survival": "wisdom",
}
"""Each with the ability that it uses."""
LABELS = {key: key.replace("_", " ").title().replace(" Of ", " of ") for key in SKILLS}


class PrintedSkills(NamedNumbers):
    """As in a stat block: "Perception +4, Stealth +6"."""

    def read(self, value: object) -> tuple[tuple[str, int], ...]:
        found = {}
        for name, bonus in super().read(value):
            if key_of(name) not in SKILLS:
                raise unknown("skill", name, LABELS.values())
            if bonus > 99:
                raise RulesError(f"The bonus to {name} is out of range: it runs from 0 to 99.")
            found[LABELS[key_of(name)]] = bonus
        return tuple(found.items())
