"""A throwaway PostgreSQL, which listens on a private socket only. It syncs each commit, as ToHit's SQLite does."""

import asyncio
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

from .client import Failure
from .processes import POLL_SECONDS, START_SECONDS, Server, environment

USER = "tohit"


def programs() -> Path | None:
    """The folder of PostgreSQL's server programs, if they and psycopg are installed."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda each: float(each.parts[-3]))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb and find_spec("psycopg") else None


@dataclass(frozen=True)
class Cluster:
    folder: Path

    def url(self, database: str) -> str:
        return f"postgres://{USER}@{quote(str(self.folder), safe='')}/{database}"

    def start(self, program: str, *arguments: object) -> subprocess.Popen[bytes]:
        command = [programs() / program, *map(str, arguments)]
        # PostgreSQL refuses to run as root.
        user = "postgres" if os.geteuid() == 0 else None
        return subprocess.Popen(command, cwd=self.folder, env=environment(), user=user, stdout=subprocess.DEVNULL)

    async def succeeds(self, program: str, *arguments: object) -> bool:
        return await asyncio.to_thread(self.start(program, *arguments).wait) == 0

    async def create(self, database: str, like: str = "template0") -> None:
        if not await self.succeeds("createdb", "-h", self.folder, "-U", USER, "-T", like, database):
            raise Failure("PostgreSQL could not make a database")


@asynccontextmanager
async def cluster() -> AsyncIterator[tuple[Cluster, Server]]:
    # Not in the run's own folder, which another user could not enter.
    with tempfile.TemporaryDirectory(prefix="tohit-pg-") as folder:
        made = Cluster(Path(folder))
        if os.geteuid() == 0:
            shutil.chown(folder, "postgres")
        if not await made.succeeds("initdb", "data", "-U", USER, "-A", "trust", "-E", "UTF8", "--no-locale", "-N"):
            raise Failure("PostgreSQL could not be set up")
        process = made.start("postgres", "-D", "data", "-h", "", "-k", folder, "-c", "log_min_messages=panic")
        try:
            async with asyncio.timeout(START_SECONDS):
                while not await made.succeeds("pg_isready", "-h", folder, "-U", USER, "-d", "postgres"):
                    if process.poll() is not None:
                        raise Failure("PostgreSQL did not start")
                    await asyncio.sleep(POLL_SECONDS)
            yield made, Server(process.pid, port=0)
        finally:
            # Its way of stopping at once, with all of its processes.
            process.send_signal(signal.SIGQUIT)
            process.wait()
