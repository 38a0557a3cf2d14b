"""What one roll costs in a fight: at a large table, and with a Multiattack or a spell. Rolls are made one at a time."""

import math
import time
from collections import Counter
from dataclasses import dataclass, field
from statistics import mean, median
from typing import Any

from .client import Failure
from .hall import Hall
from .measures import Figures, ms, ratio, requests_in
from .plan import LARGE_TABLE, SMALL_TABLE, Plan
from .tables import Table

AGAINST = {"multiattack": "gm_attack", "spell": "player_attack"}
"""Each is held against its own roller's plain attack."""
WARM_UP = 2
"""Rounds that are not counted, in which the server draws everything for the first time."""


@dataclass
class Costs:
    waits: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)

    def figures(self) -> Figures:
        count = len(self.waits)
        return {
            "cpu_ms_each": ms(mean(self.cpu)),
            "cpu_ms_p50": ms(median(self.cpu)),
            "p50_ms": ms(median(self.waits)),
            "bytes_each": round(self.tally["bytes"] / count),
            "gm_bytes_each": round(self.tally["gm_bytes"] / count),
            "requests": requests_in(self.tally),
        }


async def size(hall: Hall, rolls: list[dict[str, Any]], plan: Plan) -> Figures:
    """The GM and each player make a plain attack in turn, at one table and then the other."""
    small, large = Costs(), Costs()
    for number in range(-WARM_UP, plan.fight_rounds):
        for place in range(len(rolls[0]["plain"])):
            for table, made, costs in zip(hall.tables, rolls, (small, large), strict=True):
                await _roll(hall, table, costs if number >= 0 else Costs(), **made["plain"][place])
    sides = {
        "small": {"creatures": SMALL_TABLE} | small.figures(),
        "large": {"creatures": LARGE_TABLE} | large.figures(),
    }
    for side, table in zip(sides.values(), hall.tables, strict=True):
        side["form_cpu_ms"] = await _form_cpu_ms(hall, table)
    return {
        "size": sides,
        "size_cpu_ratio": ratio(sides["large"]["cpu_ms_each"], sides["small"]["cpu_ms_each"]),
        "size_bytes_ratio": ratio(sides["large"]["bytes_each"], sides["small"]["bytes_each"]),
    }


async def abilities(hall: Hall, rolls: list[dict[str, Any]], plan: Plan) -> Figures:
    """At the small table."""
    costs = {name: Costs() for pair in AGAINST.items() for name in pair}
    for number in range(-WARM_UP, plan.fight_rounds):
        for name, each in costs.items():
            await _roll(hall, hall.tables[0], each if number >= 0 else Costs(), **rolls[0][name])
    found = {name: each.figures() for name, each in costs.items()}
    for name, plain in AGAINST.items():
        found[name]["cpu_ratio"] = ratio(found[name]["cpu_ms_each"], found[plain]["cpu_ms_each"])
        found[name]["p50_ratio"] = ratio(found[name]["p50_ms"], found[plain]["p50_ms"])
    return {"abilities": found}


async def _form_cpu_ms(hall: Hall, table: Table) -> float | None:
    """For one request for the form. How many of those the rolls lead to depends on what the dice give away."""
    before = hall.server.cpu_seconds()
    for seat in table.callers:
        await table.draw_form(seat)
    return ms((hall.server.cpu_seconds() - before) / len(table.callers))


async def _roll(hall: Hall, table: Table, costs: Costs, seat: int, choices: dict[str, list[str]]) -> None:
    """Its cost includes the requests that it leads to, but not the choosing that came before."""
    roller = table.roller = table.seats[seat]
    if not roller.form.holds(choices):
        await roller.choose(choices)
        if not roller.form.holds(choices):
            raise Failure("the form did not keep what was chosen")
    tally, cpu, start = table.tally(), hall.server.cpu_seconds(), time.perf_counter()
    costs.waits.append((await table.attack() or math.inf) - start)
    await table.settle()
    costs.cpu.append(hall.server.cpu_seconds() - cpu)
    costs.tally += table.tally() - tally
