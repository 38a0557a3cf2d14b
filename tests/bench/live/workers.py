"""One, two and four workers on PostgreSQL, beside one on SQLite. All four servers are up at once, and take turns."""

import asyncio
import shutil
from contextlib import AsyncExitStack
from pathlib import Path

from . import measures, postgres, processes
from .hall import Hall, tohit_hall
from .measures import Figures
from .plan import RATE, Plan

COUNTS = (1, 2, 4)


async def measure(folder: Path, plan: Plan, errors: Figures) -> Figures:
    if postgres.programs() is None:
        return {"workers": None}
    async with AsyncExitStack() as stack:
        cluster, database = await stack.enter_async_context(postgres.cluster())
        halls = await _open(stack, cluster, folder, plan)
        for hall in halls.values():
            await hall.seat(plan.tables)
            await hall.attack(plan.warm_up)
        before = database.cpu_seconds()
        paced = await measures.paced(halls, plan)
        spent = database.cpu_seconds() - before
        held = {name: measures.holding(hall) for name, hall in halls.items()}
        fastest = await measures.flat_out(halls, plan)
        errors |= {name: hall.errors for name, hall in halls.items()}
    servers = {}
    for name in halls:
        ratio = measures.ratio(fastest[name]["per_second"], fastest["sqlite_1"]["per_second"])
        use = {key: held[name][key] for key in ("streams", "memory_mb", "threads")}
        servers[name] = paced[name] | fastest[name] | use | {"throughput_ratio": ratio}
    attacks = sum(paced[f"postgresql_{count}"]["attacks"] for count in COUNTS)
    found = {"rate": RATE, "tables": plan.tables, "postgresql_cpu_ms_each": measures.ms(spent / attacks)}
    return {"workers": found | {"servers": servers}}


async def _open(stack: AsyncExitStack, cluster: postgres.Cluster, folder: Path, plan: Plan) -> dict[str, Hall]:
    await cluster.create("seeded")
    async with asyncio.TaskGroup() as group:
        group.create_task(processes.seed(folder / "sqlite_1", "hall", plan.tables))
        group.create_task(processes.seed(folder / "seeded", "hall", plan.tables, database=cluster.url("seeded")))
    halls = {"sqlite_1": await stack.enter_async_context(tohit_hall(folder / "sqlite_1"))}
    for count in COUNTS:
        name = f"postgresql_{count}"
        await cluster.create(name, like="seeded")
        shutil.copytree(folder / "seeded", folder / name)
        halls[name] = await stack.enter_async_context(tohit_hall(folder / name, count, cluster.url(name)))
    return halls
