"""Starts the servers, reads what they use from /proc, and ends them."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from .client import HOST, Browser, Failure

ROOT = Path(__file__).parents[3]
START_SECONDS = 60
SEED_SECONDS = 300
POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Server:
    pid: int
    port: int

    def processes(self) -> list[int]:
        """Itself and its children."""
        found = [self.pid]
        for children in Path(f"/proc/{self.pid}/task").glob("*/children"):
            with suppress(FileNotFoundError, ProcessLookupError):
                found += map(int, children.read_text().split())
        return found

    def usage(self) -> dict[str, float]:
        """Summed over its processes, so memory that they share is counted for each."""
        statuses = [Path(f"/proc/{pid}/status").read_text() for pid in self.processes()]
        kilobytes, threads = (
            sum(int(each.partition(name)[2].split()[0]) for each in statuses) for name in ("VmRSS:", "Threads:")
        )
        # SQLite keeps the main file of a closed connection open for reuse, but not its write-ahead log.
        connections = sum(name.endswith("-wal") for pid in self.processes() for name in _open_files(pid))
        return {"memory_mb": round(kilobytes * 1024 / 1e6, 1), "threads": threads, "db_connections": connections}

    def event_loops(self) -> int:
        return sum("anon_inode:[eventpoll]" in _open_files(pid) for pid in self.processes())

    def stack(self) -> dict[str, str]:
        """Going by what it has loaded: uvicorn imports neither of these unless it uses it."""
        loaded = Path(f"/proc/{self.pid}/maps").read_text()
        return {
            "loop": "uvloop" if "/uvloop/" in loaded else "asyncio",
            "parser": "httptools" if "/httptools/" in loaded else "h11",
        }

    def cpu_seconds(self) -> float:
        """Of every thread that its present processes have had, to the nanosecond."""
        total = 0.0
        for pid in self.processes():
            # The clock that clock_getcpuclockid(3) gives, which Python does not offer. The process may have just ended.
            with suppress(OSError):
                total += time.clock_gettime(~pid << 3 | 2)
        return total


def _open_files(pid: int) -> Iterator[str]:
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            yield descriptor.readlink().name


def tohit(folder: Path, workers: int = 1, database: str = ""):
    installed = shutil.which("tohit", path=sysconfig.get_path("scripts"))
    command = [installed] if installed else [sys.executable, "manage.py"]
    return _serving([*command, "serve", "--workers", str(workers), "--host", HOST, "--port"], folder, workers, database)


def baseline(folder: Path):
    return _serving([sys.executable, "-m", f"{__package__}.baseline"], folder)


async def seed(folder: Path, *arguments: object, database: str = "") -> None:
    """In a process of its own, so that the client stays small and free of Django."""
    with running([sys.executable, "-m", f"{__package__}.seed", *map(str, arguments)], folder, database) as process:
        async with asyncio.timeout(SEED_SECONDS):
            while process.poll() is None:
                await asyncio.sleep(POLL_SECONDS)
        if process.returncode:
            raise Failure("the tables could not be set up")


@asynccontextmanager
async def _serving(command: list[str], folder: Path, workers: int = 1, database: str = "") -> AsyncIterator[Server]:
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    with running([*command, str(port)], folder, database) as process:
        browser, server = Browser(port, {}), Server(process.pid, port)
        async with asyncio.timeout(START_SECONDS):
            while process.poll() is None:
                with suppress(ConnectionError, EOFError):
                    await browser.get("/")
                    # Otherwise the first worker to start would take every stream.
                    if server.event_loops() >= workers:
                        break
                await asyncio.sleep(POLL_SECONDS)
            else:
                raise Failure(f"{' '.join(command)} did not start")
        browser.close()
        yield server


def environment() -> dict[str, str]:
    """The caller's own settings must not point the benchmark at real data."""
    theirs = ("TOHIT_", "DATABASE_URL", "PG", "DJANGO_SETTINGS_MODULE", "PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if not name.startswith(theirs)}


@contextmanager
def running(command: list[str], folder: Path, database: str = "") -> Iterator[subprocess.Popen[bytes]]:
    env = environment() | {"TOHIT_DATA_DIR": str(folder)} | ({"DATABASE_URL": database} if database else {})
    if sys.dont_write_bytecode:
        # Otherwise every process would spend seconds compiling Django again.
        env["PYTHONPYCACHEPREFIX"] = str(folder.parent / "bytecode")
    process = subprocess.Popen(command, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    try:
        yield process
    finally:
        # Its data is about to be deleted, so there is nothing to wait for.
        for pid in Server(process.pid, 0).processes() if process.poll() is None else ():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        process.wait()
