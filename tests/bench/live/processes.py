"""Starts the servers, reads what they use from /proc, and ends them."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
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

    def usage(self) -> dict[str, float]:
        status = dict(line.split(":", 1) for line in Path(f"/proc/{self.pid}/status").read_text().splitlines())
        connections = 0
        for descriptor in Path(f"/proc/{self.pid}/fd").iterdir():
            # SQLite keeps the main file of a closed connection open for reuse, but not its write-ahead log.
            with suppress(FileNotFoundError):
                connections += descriptor.readlink().name.endswith("-wal")
        return {
            "memory_mb": round(int(status["VmRSS"].split()[0]) * 1024 / 1e6, 1),
            "threads": int(status["Threads"]),
            "db_connections": connections,
        }

    def stack(self) -> dict[str, str]:
        """Going by what it has loaded: uvicorn imports neither of these unless it uses it."""
        loaded = Path(f"/proc/{self.pid}/maps").read_text()
        return {
            "loop": "uvloop" if "/uvloop/" in loaded else "asyncio",
            "parser": "httptools" if "/httptools/" in loaded else "h11",
        }

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def tohit(folder: Path):
    installed = shutil.which("tohit", path=sysconfig.get_path("scripts"))
    command = [installed] if installed else [sys.executable, "manage.py"]
    return _serving([*command, "serve", "--host", HOST, "--port"], folder)


def baseline(folder: Path):
    return _serving([sys.executable, "-m", f"{__package__}.baseline"], folder)


async def seed(folder: Path, *arguments: object) -> None:
    """In a process of its own, so that the client stays small and free of Django."""
    with running([sys.executable, "-m", f"{__package__}.seed", *map(str, arguments)], folder) as process:
        async with asyncio.timeout(SEED_SECONDS):
            while process.poll() is None:
                await asyncio.sleep(POLL_SECONDS)
        if process.returncode:
            raise Failure("the tables could not be set up")


@asynccontextmanager
async def _serving(command: list[str], folder: Path) -> AsyncIterator[Server]:
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    with running([*command, str(port)], folder) as process:
        browser = Browser(port, {})
        async with asyncio.timeout(START_SECONDS):
            while process.poll() is None:
                with suppress(ConnectionError, EOFError):
                    await browser.get("/")
                    break
                await asyncio.sleep(POLL_SECONDS)
            else:
                raise Failure(f"{' '.join(command)} did not start")
        browser.close()
        yield Server(process.pid, port)


@contextmanager
def running(command: list[str], folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    # The caller's own settings must not point the benchmark at real data.
    theirs = ("TOHIT_", "DATABASE_URL", "DJANGO_SETTINGS_MODULE", "PYTHONDONTWRITEBYTECODE")
    env = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    env["TOHIT_DATA_DIR"] = str(folder)
    if sys.dont_write_bytecode:
        # Otherwise every process would spend seconds compiling Django again.
        env["PYTHONPYCACHEPREFIX"] = str(folder.parent / "bytecode")
    process = subprocess.Popen(command, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    try:
        yield process
    finally:
        # Its data is about to be deleted, so there is nothing to wait for.
        process.kill()
        process.wait()
