"""How long one table waits for its rolls while another does something long, on a real server with SQLite.

    python -m tests.bench.neighbours [ENTRIES]

A player attacks ten times a second, and a wait lasts from the post until another viewer has the card. Beside it, a
second process takes SQLite's write lock over and over, as another worker would. It runs on Linux.
"""

import asyncio
import json
import shutil
import sqlite3
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from .live import processes
from .live.client import HOST, Failure
from .live.tables import Table

CSRF = "c" * 32
PAUSE_SECONDS = 0.1


class Neighbour:
    """The GM of the long campaign. Each method is one piece of long work, and blocks until it is done."""

    def __init__(self, port, seat, folder):
        self.port, self.base, self.folder = port, seat["base"], folder
        self.headers = {"Cookie": f"csrftoken={CSRF}; sessionid={seat['cookies']['sessionid']}", "X-CSRFToken": CSRF}
        self.imported = ""

    def ask(self, method, path, body=None, expected=200, **headers):
        with closing(HTTPConnection(HOST, self.port)) as connection:
            connection.request(method, path, body, self.headers | headers)
            reply = connection.getresponse()
            if reply.status != expected:
                raise Failure(f"{path} gave {reply.status}")
            return reply.read(), reply.headers

    def download(self, name):
        (self.folder / name).write_bytes(self.ask("GET", self.base + name, **{"Accept-Encoding": "gzip"})[0])

    def upload(self, name):
        opening = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="road"\r\n\r\n'
        body = opening + (self.folder / name).read_bytes() + b"\r\n--edge--\r\n"
        kind = {"Content-Type": "multipart/form-data; boundary=edge"}
        self.imported = self.ask("POST", "/admin/import-campaign/", body, 302, **kind)[1]["Location"]

    def delete(self):
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        self.ask("POST", self.imported.replace("/change/", "/delete/"), "post=yes", 302, **kind)

    def command(self, *arguments):
        with processes.running([sys.executable, "manage.py", *map(str, arguments)], self.folder) as process:
            if process.wait():
                raise Failure(f"{arguments[0]} failed")


def at_once(*works):
    with ThreadPoolExecutor(len(works)) as threads:
        list(threads.map(lambda work: work(), works))


def longest_wait_for_lock(database, stop):
    longest = 0.0
    with closing(sqlite3.connect(database, timeout=120, isolation_level=None)) as connection:
        while not stop.wait(PAUSE_SECONDS):
            began = time.perf_counter()
            connection.execute("BEGIN IMMEDIATE")
            connection.execute("ROLLBACK")
            longest = max(longest, time.perf_counter() - began)
    return longest


async def measure(name, work, table, server, folder):
    stop, waits, failed = threading.Event(), [], 0
    status = Path(f"/proc/{server.pid}/status")
    # Starts the server's record of its peak memory afresh.
    Path(f"/proc/{server.pid}/clear_refs").write_text("5")
    began = time.perf_counter()
    lock = asyncio.create_task(asyncio.to_thread(longest_wait_for_lock, folder / "tohit.sqlite3", stop))
    job = asyncio.create_task(asyncio.to_thread(work))
    while not job.done():
        posted = time.perf_counter()
        failed += await table.attack() is None
        waits.append(time.perf_counter() - posted)
        await asyncio.sleep(PAUSE_SECONDS)
    stop.set()
    took, peak = time.perf_counter() - began, int(status.read_text().partition("VmHWM:")[2].split()[0]) // 1024
    times = " | ".join(f"{each * 1000:,.0f} ms" for each in (statistics.median(waits), max(waits), await lock))
    print(f"| {name} | {job.exception() or f'{took:.0f} s'} | {times} | {failed} | {peak} MB |", flush=True)


async def main(entries, folder):
    await processes.seed(folder, "neighbours", entries)
    long, short = json.loads((folder / "tables.json").read_text())
    async with processes.tohit(folder) as server:
        gm, table = Neighbour(server.port, long["seats"][0], folder), Table(server.port, short["seats"], roller=1)
        await table.watch(table.seats[-1])
        await table.draw_form(table.roller)
        print("| Meanwhile | Takes | Median roll | Slowest roll | Longest wait for the lock | Failed | Peak memory |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        for name, work in {
            "Nothing": lambda: time.sleep(3),
            "`export_campaign`": lambda: gm.command("export_campaign", "Table 0", folder / "plain.json"),
            "`import_campaign`": lambda: gm.command("import_campaign", folder / "plain.json", "--gm", "gm0"),
            "Importing plain JSON in the admin": lambda: gm.upload("plain.json"),
            "Deleting it": gm.delete,
            "A gzipped export": lambda: gm.download("export.json.gz"),
            "Four JSON exports at once": lambda: at_once(*[lambda: gm.download("export.json")] * 4),
            "A gzipped import and a CSV export at once": lambda: at_once(
                lambda: gm.upload("export.json.gz"), lambda: gm.download("export.csv")
            ),
            "`backup`": lambda: gm.command("backup"),
            "`verify`": lambda: gm.command("verify", "Table 0"),
        }.items():
            await measure(name, work, table, server, folder)
        await table.leave()


if __name__ == "__main__":
    scratch = Path(tempfile.mkdtemp(prefix="tohit-bench-"))
    try:
        asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 20_000, scratch / "data"))
    finally:
        shutil.rmtree(scratch)
