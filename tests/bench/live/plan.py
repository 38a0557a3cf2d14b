"""How much of everything a run does."""

from dataclasses import dataclass, replace

TABLES = 200
RATE = 50
"""Attacks a second, while latency is measured."""
SHORT_LOG = 1_000
SMALL_TABLE, LARGE_TABLE = 20, 200
"""In creatures."""
SPELL_TARGETS = 8


@dataclass(frozen=True)
class Plan:
    tables: int
    rounds: int
    """The servers take turns this often, so that a busy moment on the machine falls on both."""
    warm_up: int
    paced_seconds: float
    backlog: int
    """A server that falls this many paced attacks behind is overloaded, and is sent no more in that round."""
    flat_out_seconds: float
    at_once: tuple[int, ...]
    """Attacks in flight while flat out. Each server is credited with whichever suits it best."""
    crowd: int
    crowd_attacks: int
    long_log: int
    history_rounds: int
    fight_rounds: int
    seated_by: float
    """Seconds from the start. On a busy machine both servers play with as many tables as are seated by then."""
    deadline: float
    """Seconds from the start. What comes after the baseline is left unmeasured rather than run past it."""


FULL = Plan(
    tables=TABLES,
    rounds=3,
    warm_up=TABLES,
    paced_seconds=12,
    backlog=TABLES,
    flat_out_seconds=3,
    at_once=(2, 8, 32),
    crowd=5_000,
    crowd_attacks=TABLES,
    long_log=100_000,
    history_rounds=100,
    fight_rounds=40,
    seated_by=600,
    deadline=900,
)
QUICK = Plan(
    tables=TABLES,
    rounds=1,
    warm_up=20,
    paced_seconds=3,
    backlog=40,
    flat_out_seconds=1.5,
    at_once=(8,),
    crowd=1_600,
    crowd_attacks=20,
    long_log=5_000,
    history_rounds=10,
    fight_rounds=6,
    seated_by=28,
    deadline=88,
)
# Four servers take turns in these, so each does less.
FULL_WORKERS = replace(FULL, tables=100, rounds=2, warm_up=200, paced_seconds=8, flat_out_seconds=2, at_once=(8, 32))
QUICK_WORKERS = replace(QUICK, tables=10, paced_seconds=1, flat_out_seconds=1)
