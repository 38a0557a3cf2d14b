"""Dice notation rolled by itself, as `tohit roll` prints it."""

from collections.abc import Sequence
from typing import Any

from .notation import parse
from .throwing import Dice, Hand, Listed, at_random


def roll_dice(text: str, faces: Sequence[int] | None = None) -> dict[str, Any]:
    """Roll notation, with the given faces if there are any. Raises RulesError."""
    notation = parse(text)
    listed = None if faces is None else Listed({0: faces})
    total, thrown = Hand(Dice(source=listed or at_random)).roll(notation.dice, "roll", "")
    if listed:
        listed.check_used_up()
    return {
        "total": total,
        "label": notation.label,
        "notation": str(notation.dice),
        "secret": notation.secrecy != "public",
        "faces": [{"sides": face.sides, "value": face.value, "kept": face.kept} for face in thrown],
    }
