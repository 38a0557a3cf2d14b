"""What has been worked out from a scene, and how much of it the next scene can keep.

Most rolls change only a few numbers on one or two characters. Then all that was worked out about the others, and about
the table as a whole, still holds, so a roll costs the same with 200 creatures as with 20.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar, cast

from ..rules.ruleset import SomeCreature
from ..rules.tracks import State
from .state import Standing

T = TypeVar("T")


@dataclass(frozen=True)
class Memory:
    """Threads share one. Each would put the same value under a key, so it needs no lock."""

    state: State
    session: int
    creatures: dict[str, SomeCreature] = field(default_factory=dict)
    standings: dict[str, Standing] = field(default_factory=dict)
    settled: dict[object, object] = field(default_factory=dict)
    """See `Scene.settled`."""
    about: dict[str, dict[object, object]] = field(default_factory=dict)
    """See `Scene.about`."""

    def changed_in(self, state: State) -> set[str]:
        """The subjects whose tracks differ."""
        old = self.state
        return {key for key, values in state.items() if old.get(key) != values} | (old.keys() - state.keys())

    def less(self, changed: set[str], state: State, session: int) -> "Memory":
        """For a later state: the creatures and standings of those that have not changed."""
        return Memory(state, session, _without(self.creatures, changed), _without(self.standings, changed))

    def keep(self, earlier: "Memory", changed: set[str]) -> None:
        """For when nothing has changed but these characters' own numbers."""
        self.settled.update(earlier.settled.copy())
        self.about.update(_without(earlier.about, changed))


def recall(known: dict[object, object], key: object, work_out: Callable[[], T]) -> T:
    if key not in known:
        known[key] = work_out()
    return cast(T, known[key])


def _without(known: dict[str, T], keys: set[str]) -> dict[str, T]:
    kept = known.copy()
    for key in keys:
        kept.pop(key, None)
    return kept
