"""Real `tohit` processes, on loopback."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 120
"""Seconds. It is here to end a test that hangs, not to time one."""

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="This looks at a process through Linux's /proc.")


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting until {what}."
        time.sleep(0.02)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Host:
    """A machine with ToHit on it: a data folder, an environment, and the servers that were started there."""

    def __init__(self, folder, database_url=""):
        self.folder, self.data, self.servers = folder, folder / "data", []
        ours = ("TOHIT_", "DJANGO_", "DATABASE_URL", "PYTHONDONTWRITEBYTECODE")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"TOHIT_DATA_DIR": str(self.data), "DATABASE_URL": database_url, "PYTHONUTF8": "1"}
        # Where bytecode is not kept, compiling Django would be most of each start.
        self.env["PYTHONPYCACHEPREFIX"] = str(folder.parent / "bytecode")

    def python(self, *args, typed="", **env):
        # With no terminal of its own, a password prompt reads what is `typed`.
        settings = {"cwd": ROOT, "env": self.env | env, "timeout": PATIENCE, "start_new_session": True}
        return subprocess.run(
            [sys.executable, *map(str, args)], input=typed, capture_output=True, text=True, **settings
        )

    def run(self, *args, **settings):
        """Returns what the command printed."""
        done = self.python("manage.py", *args, **settings)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def refusal(self, *args, **settings):
        """Returns the one line that the command must fail with."""
        done = self.python("manage.py", *args, **settings)
        assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stdout + done.stderr
        return done.stderr

    def start(self, *args, **env):
        self.servers.append(Server(args, self.env | env, self.folder / f"console-{len(self.servers)}"))
        return self.servers[-1]

    def serve(self, *options, port=0, **env):
        return self.start("serve", "--host", "127.0.0.1", "--port", port, *options, **env).ready()

    def serve_after(self, code, *options):
        """A server whose process has first run this Python, such as to shorten a time limit."""
        args = ["serve", "--host", "127.0.0.1", "--port", "0", *map(str, options)]
        return self.start("shell", "-c", f"{code}\nfrom config.cli import main\nmain({args})").ready()

    def stop(self):
        for server in self.servers:
            server.kill()


class Server:
    def __init__(self, args, env, console):
        self._console = console
        with console.open("wb") as out:
            self.process = subprocess.Popen(
                [sys.executable, "manage.py", *map(str, args)],
                cwd=ROOT,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out,
                start_new_session=True,
            )

    def ready(self):
        until(lambda: "Ctrl-C" in self.console or self.process.poll() is not None, "the server has started")
        assert self.process.poll() is None, self.console
        self.port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", self.console)[1])
        return self

    @property
    def console(self):
        return self._console.read_text("utf-8", "replace")

    @property
    def complaints(self):
        """Whatever it has printed since its welcome."""
        return self.console.partition("Press Ctrl-C to stop.\n")[2]

    def links(self, kind):
        return re.findall(rf"http://127\.0\.0\.1:\d+(/{kind}/\w+/)", self.console)

    def interrupt(self):
        """Ctrl-C, which a terminal sends to the whole group. Returns the exit status."""
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(PATIENCE)

    def kill(self):
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait(PATIENCE)

    def status(self, field):
        return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1])

    def is_connected_to(self, client):
        """Whether the process still has its end of this socket open, which a client that never reads cannot tell."""
        ends = [f"0100007F:{port:04X}" for port in (self.port, client.getsockname()[1])]
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        return any(row[1:3] == ends and row[9] != "0" for row in rows)

    @property
    def workers(self):
        pid = self.process.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return [int(each) for each in children if b"spawn_main" in command_of(each)]


def command_of(pid):
    """Empty for a process that has just gone."""
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    except (FileNotFoundError, ProcessLookupError):
        return b""
