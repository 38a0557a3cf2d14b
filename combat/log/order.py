"""The turn order, worked out from the tracks."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from .scene import Scene
from .sheets import Member


class Slot(NamedTuple):
    """Those who take one turn together."""

    keys: tuple[str, ...]
    initiative: int | None


def turn_order(scene: Scene, members: Iterable[Member]) -> list[Slot]:
    """Highest first; ties as the GM ordered them, then by the ruleset. Those with no initiative come last."""
    together: dict[tuple[str, int | None], list[str]] = {}
    for member in sorted(members, key=lambda each: (each.role != "pc", each.id)):
        shares = member.group and not scene.rules.turns.spotlight
        initiative = scene.standing(member.key).initiative
        together.setdefault((f"{member.group} group" if shares else member.key, initiative), []).append(member.key)
    slots = [Slot(tuple(keys), initiative) for (_, initiative), keys in together.items()]

    def place(slot: Slot) -> tuple[int, ...]:
        if slot.initiative is None:
            return (1,)
        first = slot.keys[0]
        return 0, -slot.initiative, scene.standing(first).rank, -scene.rules.turns.tiebreak(scene.creature(first))

    return sorted(slots, key=place)


def ties(scene: Scene) -> dict[str, list[Slot]]:
    """For each character who could move up in a tie: all the slots in that tie, in order."""

    def work_out() -> dict[str, list[Slot]]:
        order = (slot for slot in turn_order(scene, scene.present) if slot.initiative is not None)
        groups = [list(tied) for _, tied in groupby(order, lambda slot: slot.initiative)]
        return {key: tied for tied in groups for slot in tied[1:] for key in slot.keys}

    return scene.settled(ties, work_out)
