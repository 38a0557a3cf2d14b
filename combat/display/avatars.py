"""Characters' avatars, as one viewer is shown them."""

from characters.portraits.avatars import Avatar as Avatar
from characters.portraits.avatars import avatar_for

from ..log.entries import Body
from ..log.sight import Sight

UNSEEN = Avatar("?", "npc")


def avatar_of(sight: Sight, key: str) -> Avatar:
    """Of a character whom this viewer sees at the table."""
    return _avatar(sight, key, sight.name(key), sight.scene.members[key].role)


def avatar_on(sight: Sight, body: Body, key: str) -> Avatar | None:
    """Of a character on a card, who may since have been deleted."""
    if key not in body.cast:
        return None
    return UNSEEN if sight.hides(body, key) else _avatar(sight, key, sight.name_on(body, key), body.cast[key].role)


def portraits_seen(sight: Sight) -> dict[str, str]:
    """The key of each portrait that this viewer may see, by its character's key."""
    return {key: portrait for key in sight.scene.sheets.portrayed if (portrait := sight.portrait(key))}


def _avatar(sight: Sight, key: str, name: str, role: str) -> Avatar:
    return avatar_for(key, name, role, sight.scene.sheets.party_keys, sight.portrait(key))
