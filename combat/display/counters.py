"""A character's tracks, as its sheet lays them out."""

from dataclasses import dataclass
from hashlib import blake2s

from ..log.sight import Sight
from ..rules.ruleset import TEMPORARY_HP
from .roster import MOST_PIPS, Meter, meters_of

LONGEST_SHOWN = 9_998
"""A track that can go higher has no top worth showing."""


@dataclass(frozen=True, slots=True)
class Counter:
    meter: Meter
    may_step: bool
    folded: bool
    """It is seldom wanted. This does not change with its value, so a row never moves under the finger."""
    at_start: bool

    @property
    def id(self) -> str:
        return blake2s(self.meter.key.encode(errors="replace"), digest_size=4).hexdigest()

    @property
    def is_pool(self) -> bool:
        """It is too long to tap through, so it takes an amount."""
        return self.meter.most > MOST_PIPS

    @property
    def shows_most(self) -> bool:
        return self.meter.most <= LONGEST_SHOWN


@dataclass(frozen=True, slots=True)
class Counters:
    """All but hit points, and those that cannot matter now."""

    shown: list[Counter]
    folded: list[Counter]
    temporary_hp: int

    @property
    def folded_in_use(self) -> str:
        meters = (each.meter for each in self.folded if not each.at_start and each.meter.key != TEMPORARY_HP.key)
        return ", ".join(f"{each.label} {each.value}" for each in meters)


def counters_of(sight: Sight, key: str) -> Counters:
    creature, found = sight.scene.creature(key), []
    for meter in meters_of(sight, key, everything=True):
        track = creature.tracks[meter.key]
        if meter.key != "hp" and not track.idle:
            may_step, folded = sight.viewer.is_gm or not track.ruled, track.quiet and track.look != "pips"
            found.append(Counter(meter, may_step, folded, meter.value == track.start))
    temporary = creature[TEMPORARY_HP.key] if TEMPORARY_HP.key in creature.tracks else 0
    return Counters([each for each in found if not each.folded], [each for each in found if each.folded], temporary)
