"""Runs the measures in order, and prints them. Exits with 1 if ToHit made errors, but not for a missed target."""

import argparse
import asyncio
import gc
import json
import resource
import signal
import sys
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from . import __doc__ as description
from . import fights, measures, processes, report, workers
from .hall import Hall, baseline_hall, tohit_hall
from .plan import FULL, FULL_WORKERS, LARGE_TABLE, QUICK, QUICK_WORKERS, SHORT_LOG, SMALL_TABLE, Plan

COMPARED = ("latency", "memory", "throughput")
NAMES = (*COMPARED, "crowd", "history", "page", "size", "abilities", "workers")
OPEN_FILES = 16_384
TABLES_AT_ONCE = 10


class Run:
    def __init__(self, plan: Plan, wanted: set[str], folder: Path) -> None:
        self.plan, self.wanted, self.folder = plan, wanted, folder
        self.figures: measures.Figures = {"errors": {}}
        self._start = time.monotonic()

    async def measure(self) -> None:
        # Being told to stop must end the servers too.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
        if self.wanted & {*COMPARED, "crowd"}:
            await self._many_tables()
        if self.wanted & {"history", "page"}:
            async with self._while_there_is_time():
                await self._one_table()
        if self.wanted & {"size", "abilities"}:
            async with self._while_there_is_time():
                await self._fights()
        if "workers" in self.wanted:
            async with self._while_there_is_time():
                plan = QUICK_WORKERS if self.plan is QUICK else FULL_WORKERS
                self.figures |= await workers.measure(self.folder, plan, self.figures["errors"])
        self.figures["out_of_time"] = sorted(self.wanted - self.figures.keys())

    async def _many_tables(self) -> None:
        async with AsyncExitStack() as stack:

            async def open_ours() -> Hall:
                await processes.seed(self.folder / "hall", "hall", self.plan.tables)
                return await stack.enter_async_context(tohit_hall(self.folder / "hall"))

            async with asyncio.TaskGroup() as group:
                opening = {"ours": group.create_task(open_ours())}
                if self.wanted & set(COMPARED):
                    other = stack.enter_async_context(baseline_hall(self.folder / "baseline"))
                    opening["baseline"] = group.create_task(other)
            halls = {name: task.result() for name, task in opening.items()}
            self.figures["stack"] = {name: hall.server.stack() for name, hall in halls.items()}
            await self._seat(list(halls.values()))
            for hall in halls.values():
                await hall.attack(self.plan.warm_up)
            # Memory is read after play, when caches have filled, and before the overload of running flat out.
            if self.wanted & {"latency", "memory"}:
                self.figures |= await measures.latency(halls, self.plan) | measures.memory(halls)
            if "throughput" in self.wanted:
                self.figures |= await measures.throughput(halls, self.plan)
            self.figures["errors"] |= {name: hall.errors for name, hall in halls.items()}
            if "crowd" in self.wanted:
                async with self._while_there_is_time():
                    self.figures |= await measures.crowd(halls["ours"], self.plan)
                    self.figures["errors"]["ours"] = halls["ours"].errors

    async def _seat(self, halls: list[Hall]) -> None:
        """In step, so that the servers hold the same number of streams if time runs short."""
        for _ in range(self.plan.tables // TABLES_AT_ONCE):
            async with asyncio.TaskGroup() as group:
                for hall in halls:
                    group.create_task(hall.seat(TABLES_AT_ONCE))
            if time.monotonic() - self._start > self.plan.seated_by:
                break
        self.figures["tables"] = len(halls[0].tables)

    async def _one_table(self) -> None:
        folders = self.folder / "short", self.folder / "long"
        length = self.plan.long_log if "history" in self.wanted else SHORT_LOG
        await processes.seed(folders[1], "history", SHORT_LOG, length, folders[0])
        async with AsyncExitStack() as stack:
            async with asyncio.TaskGroup() as group:
                opening = [group.create_task(stack.enter_async_context(tohit_hall(each))) for each in folders]
            short, long = (task.result() for task in opening)
            await short.seat(1)
            await long.seat(1)
            if "page" in self.wanted:
                self.figures |= await measures.page(short)
            if "history" in self.wanted:
                self.figures |= await measures.history(short, long, self.plan)
            self.figures["errors"] |= {"short log": short.errors, "long log": long.errors}

    async def _fights(self) -> None:
        folder = self.folder / "fights"
        await processes.seed(folder, "fights", SMALL_TABLE, LARGE_TABLE)
        rolls = json.loads((folder / "rolls.json").read_text())
        async with tohit_hall(folder) as hall:
            await hall.seat(len(rolls))
            if "size" in self.wanted:
                self.figures |= await fights.size(hall, rolls, self.plan)
            if "abilities" in self.wanted:
                self.figures |= await fights.abilities(hall, rolls, self.plan)
            self.figures["errors"]["fights"] = hall.errors

    @asynccontextmanager
    async def _while_there_is_time(self):
        try:
            async with asyncio.timeout(self._start + self.plan.deadline - time.monotonic()) as limit:
                yield
        except TimeoutError:
            if not limit.expired():
                raise


def _quickest_loop() -> asyncio.AbstractEventLoop:
    return import_module("uvloop" if find_spec("uvloop") else "asyncio").new_event_loop()


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m tests.bench.live", description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--quick", action="store_true", help="few samples, a smaller crowd and a shorter long log")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--only", action="append", choices=NAMES, metavar="NAME", help=f"of: {', '.join(NAMES)}")
    args = parser.parse_args()
    if sys.platform != "linux" or not find_spec("django_eventstream"):
        parser.error("this needs Linux, and the dev dependencies (uv sync)")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # The baseline inherits this. It holds a socket and two database files for each stream.
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(OPEN_FILES, hard)), hard))
    # A collection in the client would be timed as the server's delay.
    gc.disable()

    start, machine = time.monotonic(), report.hardware()
    with tempfile.TemporaryDirectory(prefix="tohit-bench-") as folder:
        run = Run(QUICK if args.quick else FULL, set(args.only or NAMES), Path(folder))
        try:
            with asyncio.Runner(loop_factory=_quickest_loop) as runner:
                runner.run(run.measure())
        except (KeyboardInterrupt, asyncio.CancelledError):
            return 130
    figures = run.figures | {"met": report.verdicts(run.figures), "quick": args.quick, "hardware": machine}
    figures["seconds"] = round(time.monotonic() - start)
    print(json.dumps(figures) if args.json else report.as_text(figures))
    return int(any(found for side, found in figures["errors"].items() if side != "baseline"))


if __name__ == "__main__":
    sys.exit(main())
