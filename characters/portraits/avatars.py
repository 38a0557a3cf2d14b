"""How a character is shown beside its name: a portrait, or an initial on its own colour."""

from collections.abc import Sequence
from dataclasses import dataclass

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


def avatar_for(key: str, name: str, role: str, party: Sequence[str], portrait: str) -> Avatar:
    """`party` is the player characters' keys, oldest first, and `portrait` is a portrait's key."""
    colour = party.index(key) % COLOURS + 1 if key in party else 0
    return Avatar(initial_of(name), role, colour, portrait and f"portraits/{portrait}.webp")


def initial_of(name: str) -> str:
    return next((letter for letter in name if letter.isalnum()), name[:1]).upper()[:1]
