"""How a character is shown beside its name: a portrait, or an initial on its own colour."""

from dataclasses import dataclass

from ..log.entries import Body
from ..log.sight import Sight

COLOURS = 8


@dataclass(frozen=True, slots=True)
class Avatar:
    initial: str
    role: str
    """The party is round, and foes are square."""
    colour: int = 0
    """For one of the party: from 1 to COLOURS."""
    portrait: str = ""
    """Its address, after the viewer's base."""


UNSEEN = Avatar("?", "npc")


def avatar_of(sight: Sight, key: str) -> Avatar:
    """Of a character whom this viewer sees at the table."""
    return _avatar(sight, key, sight.name(key), sight.scene.members[key].role)


def avatar_on(sight: Sight, body: Body, key: str) -> Avatar | None:
    """Of a character on a card, who may since have been deleted."""
    if key not in body.cast:
        return None
    return UNSEEN if sight.hides(body, key) else _avatar(sight, key, sight.name_on(body, key), body.cast[key].role)


def initial_of(name: str) -> str:
    return next((letter for letter in name if letter.isalnum()), name[:1]).upper()[:1]


def _avatar(sight: Sight, key: str, name: str, role: str) -> Avatar:
    party = sight.scene.sheets.party_keys
    return Avatar(initial_of(name), role, party.index(key) % COLOURS + 1 if key in party else 0)
