"""The table's countdowns, read from its tracks."""

from typing import NamedTuple

import msgspec

from ..rules.tracks import TABLE, Gauge
from .scene import Scene
from .state import COUNTDOWN, COUNTED, CountdownSetup


class Countdown(NamedTuple):
    key: str
    setup: CountdownSetup
    left: int


def gauge_of(key: str, setup: CountdownSetup) -> Gauge:
    return Gauge(COUNTED + key, setup.size, setup.size)


def countdowns(scene: Scene) -> list[Countdown]:
    """Oldest first, secret ones included."""
    values, found = scene.state.get(TABLE, {}), []
    for track in (each for each in values if each.startswith(COUNTDOWN)):
        key, setup = track.removeprefix(COUNTDOWN), msgspec.convert(values[track], CountdownSetup)
        found.append(Countdown(key, setup, gauge_of(key, setup).read(values)))
    return sorted(found, key=lambda each: (each.setup.made, each.key))
