"""The words that D&D Beyond's modifiers use, so that any other word gets a note."""

from collections.abc import Iterator
from difflib import get_close_matches

from combat.rules.fields import quoted
from combat.rules.shared.fifth_sheets import ABILITIES

from ..damage_types import DAMAGE_TYPES
from .character import Character

TYPES = (
    *("advantage", "bonus", "carrying-capacity", "damage", "disadvantage", "eldritch-blast", "enable-feature"),
    *("expertise", "favored-enemy", "feat", "half-proficiency", "half-proficiency-round-up", "ignore"),
    *("ignore-weapon-property", "immunity", "language", "monk-weapon", "proficiency", "protection"),
    *("replace-weapon-ability", "resistance", "sense", "set", "set-base", "size", "speed-reduction"),
    *("stealth-disadvantage", "twice-proficiency", "vulnerability", "weapon-mastery"),
)
SCORES = tuple(f"{name}-score" for name in ABILITIES)
SAVES = ("saving-throws", *(f"{name}-saving-throws" for name in ABILITIES))
ATTACKS = ("weapon-attacks", "melee-attacks", "ranged-attacks", "melee-weapon-attacks", "ranged-weapon-attacks")
# The subtypes that are read. There are hundreds of others, so only one that is nearly one of these is suspect.
SUBTYPES = {
    "bonus": (
        *(*SCORES, *SAVES, *ATTACKS, "armor-class", "armored-armor-class", "unarmored-armor-class", "magic"),
        *("hit-points-per-level", "proficiency-bonus", "unarmed-attacks", "spell-attacks", "spell-save-dc"),
    ),
    "set": (*SCORES, "unarmored-armor-class", "minimum-base-armor"),
    "proficiency": (*SAVES, "simple-weapons", "martial-weapons"),
    "immunity": DAMAGE_TYPES,
}
NEARLY = 0.88


def not_understood(character: Character) -> Iterator[str]:
    for kind, subtype in character.modifiers:
        known = SUBTYPES.get(kind, ())
        if kind not in TYPES:
            yield f"Skipped a modifier to {quoted(subtype)}: ToHit does not work out its type, {quoted(kind)}."
        elif kind in ("resistance", "vulnerability") and subtype not in DAMAGE_TYPES:
            yield f"Skipped {kind} to {quoted(subtype)}: it is not a damage type."
        elif subtype not in known and (near := get_close_matches(subtype[:60], known, 1, NEARLY)):
            yield f"Skipped a {kind} modifier to {quoted(subtype)}, which is not understood. Is it “{near[0]}”?"
