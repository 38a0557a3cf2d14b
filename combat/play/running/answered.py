"""Reactions to damage that is no attack, such as a fall."""

from ...log.entries import DeclaredWithSaves


def answered(declared: DeclaredWithSaves, key: str, name: str = "") -> tuple[str, ...]:
    """The keys of those that this character took against the damage of this name."""
    return tuple(each.reaction for each in declared.braced if (each.who, each.name) == (key, name))
