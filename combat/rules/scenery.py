"""Objects and places. They can be attacked, but are not characters: they have no turns, and keep no tracks."""

from .abilities.owned import key_of
from .creature import Ruling

SCENERY = "scenery_"
"""Before a name: the key of an object or a place. A character's key has no underscore."""


def scenery_key(name: str) -> str:
    return SCENERY + key_of(name)


def is_scenery(key: str) -> bool:
    return key.startswith(SCENERY)


def less_scenery(made: Ruling) -> Ruling:
    """Without what it would do to objects and places."""
    return Ruling(
        tuple(each for each in made.effects if not is_scenery(each.subject)),
        tuple(each for each in made.notes if not is_scenery(each.about)),
    )
