"""Each measure, as plain figures. None stands for one that failures left without a value."""

import asyncio
import math
import time
from collections import Counter, defaultdict
from statistics import median
from typing import Any

from .client import PATIENCE
from .hall import ROLLERS, Hall
from .page import first_load
from .plan import RATE, SHORT_LOG, Plan

Figures = dict[str, Any]
ASKED = ("form", "form_changed", "odds_changed", "cards", "here", "roller_form", "roller_cards")


async def paced(halls: dict[str, Hall], plan: Plan) -> Figures:
    waits, cpu = defaultdict(list), defaultdict(float)
    for _ in range(plan.rounds):
        for name, hall in halls.items():
            before = hall.server.cpu_seconds()
            waits[name] += await hall.paced(plan.paced_seconds, plan.backlog)
            cpu[name] += hall.server.cpu_seconds() - before
    return {
        name: {
            "attacks": len(each),
            "overloaded": halls[name].overloaded,
            "p50_ms": ms(_percentile(each, 50)),
            "p99_ms": ms(_percentile(each, 99)),
            "cpu_ms_each": ms(cpu[name] / len(each)),
        }
        for name, each in waits.items()
    }


async def latency(halls: dict[str, Hall], plan: Plan) -> Figures:
    tally = halls["ours"].tally()
    sides = await paced(halls, plan)
    return {
        "latency": {"rate": RATE, **sides},
        "p99_ratio": _ours_over_baseline(sides, "p99_ms"),
        "requests": requests_in(halls["ours"].tally() - tally),
    }


def requests_in(tally: Counter[str]) -> Figures:
    """What pages asked for by themselves. All but `here` and the roller's are other viewers' answers to a roll."""
    each = {kind: ratio(tally[kind], tally["rolls"]) for kind in ASKED}
    return {"rolls": tally["rolls"], "total": {kind: tally[kind] for kind in ASKED}, "each_roll": each}


def memory(halls: dict[str, Hall]) -> Figures:
    sides = {name: holding(hall) for name, hall in halls.items()}
    return {"memory": sides, "memory_ratio": _ours_over_baseline(sides, "memory_mb")}


async def flat_out(halls: dict[str, Hall], plan: Plan) -> Figures:
    rates = {name: defaultdict(list) for name in halls}
    for at_once in plan.at_once * plan.rounds:
        for name, hall in halls.items():
            rates[name][at_once].append(await hall.flat_out(plan.flat_out_seconds, at_once))
    sides = {}
    for name, found in rates.items():
        medians = {at_once: round(median(each), 1) for at_once, each in found.items()}
        sides[name] = {"per_second": max(medians.values()), "by_attacks_in_flight": medians}
    return sides


async def throughput(halls: dict[str, Hall], plan: Plan) -> Figures:
    sides = await flat_out(halls, plan)
    return {"throughput": sides, "throughput_ratio": _ours_over_baseline(sides, "per_second")}


async def crowd(hall: Hall, plan: Plan) -> Figures:
    before = holding(hall)
    await hall.fill(plan.crowd)
    await hall.attack(plan.crowd_attacks)
    return {"crowd": {"wanted": plan.crowd, "before": before, "after": holding(hall)}}


async def history(short: Hall, long: Hall, plan: Plan) -> Figures:
    """The logs are in separate databases: in one, a query that scanned every entry would slow both alike."""
    tables = {"short_ms": short.tables[0], "long_ms": long.tables[0]}
    times = {action: defaultdict(list) for action in ("roll", "undo", "page")}
    for number in range(plan.history_rounds):
        for name, table in sorted(tables.items(), reverse=number % 2 == 0):
            seat = table.seats[number % ROLLERS]
            for action, play in (("roll", table.attack), ("undo", table.undo)):
                start = time.perf_counter()
                times[action][name].append((await play(seat) or math.inf) - start)
                await table.settle()
            start = time.perf_counter()
            async with asyncio.timeout(PATIENCE):
                await seat.browser.get(seat.base)
            times["page"][name].append(time.perf_counter() - start)
    figures: Figures = {"short": SHORT_LOG, "long": plan.long_log}
    for action, found in times.items():
        medians = {name: ms(median(found[name])) for name in tables}
        figures[action] = medians | {"ratio": ratio(medians["long_ms"], medians["short_ms"])}
    return {"history": figures}


async def page(hall: Hall) -> Figures:
    files = await first_load(hall.tables[0].seats[1])
    return {"page": {"kb": round(sum(files.values()) / 1000, 1), "bytes": files}}


def holding(hall: Hall) -> Figures:
    return {"streams": hall.open_streams, **hall.server.usage()}


def _percentile(values: list[float], percent: int) -> float:
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def ms(seconds: float) -> float | None:
    return round(seconds * 1000, 2) if math.isfinite(seconds) else None


def _ours_over_baseline(sides: Figures, key: str) -> float | None:
    return ratio(sides["ours"][key], sides["baseline"][key])


def ratio(over: float | None, under: float | None) -> float | None:
    return round(over / under, 3) if over is not None and under else None
