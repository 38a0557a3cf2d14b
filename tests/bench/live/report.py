"""Holds the figures against their targets, and lays them out."""

import os
import platform
import re
import sqlite3
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from . import measures
from .fights import AGAINST
from .measures import Figures
from .plan import SPELL_TARGETS, TABLES
from .workers import COUNTS


class Row(NamedTuple):
    measure: str
    ours: str
    against: str = ""
    ratio: float | None = None
    target: str = ""
    key: str = ""
    met: bool = False


def hardware() -> Figures:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        "cpu": model[1] if model else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "memory_gb": round(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30),
        "load_at_start": round(os.getloadavg()[0], 2),
        "versions": {
            "Python": platform.python_version(),
            "SQLite": sqlite3.sqlite_version,
            **{name: version(name) for name in ("Django", "uvicorn", "django-eventstream")},
        },
    }


def verdicts(figures: Figures) -> dict[str, bool]:
    return {row.key: row.met for row in _rows(figures) if row.key}


def as_text(figures: Figures) -> str:
    cells = [("Measure", "ToHit", "Against", "Ratio", "Target", "")]
    for row in _rows(figures):
        verdict = ("met" if row.met else "NOT MET") if row.key else ""
        cells.append((*row[:3], "" if row.ratio is None else f"{row.ratio:.2f}", row.target, verdict))
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    lines += ["", "Against: the django-eventstream baseline, unless the measure names something else."]
    errors = [f"{side}, {count} × {what}" for side, found in figures["errors"].items() for what, count in found.items()]
    lines.append(f"Errors: {'; '.join(errors) or 'none'}.")
    if behind := [side for side in ("ours", "baseline") if figures.get("latency", {}).get(side, {}).get("overloaded")]:
        lines.append(f"Could not keep up, so the delay would have kept growing: {', '.join(behind)}.")
    if figures.get("tables", TABLES) < TABLES:
        lines.append(f"There was time to seat only {figures['tables']} of {TABLES} tables.")
    if "workers" in figures and figures["workers"] is None:
        lines.append("Not measured, since PostgreSQL or psycopg is not installed: workers.")
    if figures["out_of_time"]:
        lines.append(f"Not measured, for lack of time: {', '.join(figures['out_of_time'])}.")
    if stacks := [f"{side}, {each['loop']} and {each['parser']}" for side, each in figures.get("stack", {}).items()]:
        lines.append(f"Event loop and HTTP parser: {'; '.join(stacks)}.")
    machine = figures["hardware"]
    lines.append("{cpu}, {cores} cores shared with the client, {memory_gb} GB, load {load_at_start}.".format(**machine))
    lines.append(", ".join(map(" ".join, machine["versions"].items())) + ".")
    lines.append(f"{'A quick run, with few samples,' if figures['quick'] else 'A full run'} in {figures['seconds']} s.")
    return "\n".join(lines)


def _rows(figures: Figures) -> Iterator[Row]:
    def compared(measure: str, section: str, key: str, unit: str = "") -> Row:
        return Row(measure, *(_shown(figures[section][side][key], unit) for side in ("ours", "baseline")))

    def judged(row: Row, key: str, target: str, low: float = 0, high: float = float("inf")) -> Row:
        ratio = figures[f"{key}_ratio"]
        return row._replace(ratio=ratio, target=target, key=key, met=ratio is not None and low <= ratio <= high)

    if found := figures.get("latency"):
        row = compared(f"POST to the last viewer at {found['rate']} attacks/s, p99", "latency", "p99_ms", "ms")
        row = judged(row, "p99", "0.5 or less", high=0.5)
        yield row._replace(met=row.met and not found["ours"]["overloaded"])
        yield compared("  p50", "latency", "p50_ms", "ms")
        yield compared("  server's CPU for each", "latency", "cpu_ms_each", "ms")
    if found := figures.get("requests"):
        yield from _requests(found, f"Other viewers' requests for each of {found['rolls']:,} rolls")
    if "throughput" in figures:
        row = compared("Most attacks a second", "throughput", "per_second")
        yield judged(row, "throughput", "1.5 or more", low=1.5)
    if found := figures.get("memory"):
        row = compared(f"Memory at {found['ours']['streams']:,} streams", "memory", "memory_mb", "MB")
        yield judged(row, "memory", "0.35 or less", high=0.35)
        yield compared("  threads", "memory", "threads")
        yield compared("  database connections", "memory", "db_connections")
    if found := figures.get("crowd"):
        yield from _crowd(found, sound=not figures["errors"].get("ours"))
    if found := figures.get("history"):
        for key, action in (("roll", "Roll"), ("undo", "Undo"), ("page", "Page load")):
            long, short, ratio = (found[key][name] for name in ("long_ms", "short_ms", "ratio"))
            measure = f"{action} with {found['long']:,} entries, against {found['short']:,}"
            met = ratio is not None and ratio <= 1.2
            yield Row(measure, _shown(long, "ms"), _shown(short, "ms"), ratio, "1.2 or less", f"history_{key}", met)
    if found := figures.get("page"):
        measure = f"First load of the phone page, {len(found['bytes'])} files"
        yield Row(measure, _shown(found["kb"], "kB"), target="under 100 kB", key="page", met=found["kb"] < 100)
    if found := figures.get("size"):
        large, small = found["large"], found["small"]
        for key, measure, name, unit in (
            (
                "size_cpu",
                f"CPU for a roll with {large['creatures']} creatures, against {small['creatures']}",
                "cpu_ms_each",
                "ms",
            ),
            ("size_bytes", "  streamed to all six viewers", "bytes_each", "B"),
        ):
            yield judged(_beside(measure, large, small, name, unit), key, "1.3 or less", high=1.3)
        yield _beside("  streamed to the GM", large, small, "gm_bytes_each", "B")
        yield _beside("  CPU for the median roll", large, small, "cpu_ms_p50", "ms")
        yield _beside("  CPU for one request for the form", large, small, "form_cpu_ms", "ms")
        yield _beside("  POST to the last viewer, p50", large, small, "p50_ms", "ms")
        yield Row("  other viewers' requests", *(_each(side["requests"], "form", "cards") for side in (large, small)))
    if found := figures.get("abilities"):
        for name, title in (("multiattack", "a Multiattack"), ("spell", f"a spell on {SPELL_TARGETS} targets")):
            ours, plain = found[name], found[AGAINST[name]]
            yield _beside(f"CPU for {title}, against a plain attack", ours, plain, "cpu_ms_each", "ms")
            yield _beside("  POST to the last viewer, p50", ours, plain, "p50_ms", "ms")
    if found := figures.get("workers"):
        yield from _workers(found)


def _workers(found: Figures) -> Iterator[Row]:
    sqlite = found["servers"]["sqlite_1"]
    for count in COUNTS:
        ours = found["servers"][f"postgresql_{count}"]
        yield _beside(
            f"Most attacks a second, PostgreSQL with --workers {count}, against SQLite", ours, sqlite, "per_second"
        )
        behind = ", falling behind" * (ours["overloaded"] or sqlite["overloaded"])
        yield _beside(f"  p99 at {found['rate']} attacks/s{behind}", ours, sqlite, "p99_ms", "ms")
        yield _beside("  server's CPU for each", ours, sqlite, "cpu_ms_each", "ms")
        yield _beside(f"  memory at {ours['streams']:,} streams", ours, sqlite, "memory_mb", "MB")
    yield Row("PostgreSQL's own CPU for each attack", _shown(found["postgresql_cpu_ms_each"], "ms"))


def _beside(measure: str, ours: Figures, other: Figures, key: str, unit: str = "") -> Row:
    return Row(measure, _shown(ours[key], unit), _shown(other[key], unit), measures.ratio(ours[key], other[key]))


def _requests(found: Figures, measure: str) -> Iterator[Row]:
    each = partial(_each, found)
    yield Row(measure, each("form", "cards"))
    yield Row("  for the form", each("form"))
    yield Row("    which came back different", each("form_changed"))
    yield Row("    with different odds", each("odds_changed"))
    yield Row("  for the cards", each("cards"))
    yield Row("  besides, the roller's own", each("roller_form", "roller_cards"))
    if found["total"]["here"]:
        yield Row("  besides, saying that they are here", each("here"))


def _each(requests: Figures, *kinds: str) -> str:
    return (
        f"{sum(requests['total'][kind] for kind in kinds) / requests['rolls']:.3f}" if requests["rolls"] else "failed"
    )


def _crowd(found: Figures, sound: bool) -> Iterator[Row]:
    before, after = found["before"], found["after"]
    flat = all(after[key] <= before[key] for key in ("threads", "db_connections"))
    yield Row(
        f"{found['wanted']:,} streams on one process, against {before['streams']:,}",
        f"{after['streams']:,} held",
        target="held, and flat",
        key="crowd",
        met=sound and flat and after["streams"] == found["wanted"],
    )
    for name, key in (("threads", "threads"), ("database connections", "db_connections")):
        yield Row(f"  {name}", _shown(after[key]), _shown(before[key]))
    yield Row("  memory", _shown(after["memory_mb"], "MB"), _shown(before["memory_mb"], "MB"))


def _shown(value: float | None, unit: str = "") -> str:
    return "failed" if value is None else f"{round(value, 1):,} {unit}".strip()
