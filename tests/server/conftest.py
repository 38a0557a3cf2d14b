"""These tests run on SQLite. If DATABASE_URL names a PostgreSQL server, each gets a database of its own there."""

import json
import os
import secrets
import shutil
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from .clients import Stream, Table
from .hosts import Host

CLUSTER = url if (url := os.environ.get("DATABASE_URL", "")).startswith("postgres") else ""
sqlite_only = pytest.mark.skipif(bool(CLUSTER), reason="This is about SQLite, and DATABASE_URL names PostgreSQL.")
postgres_only = pytest.mark.skipif(not CLUSTER, reason="This needs DATABASE_URL to name PostgreSQL, as .ci/run does.")


def pytest_runtest_setup():
    if sys.platform == "win32":
        pytest.skip("These tests stop servers with POSIX signals.")


def sql(statement, *values):
    import psycopg

    with psycopg.connect(CLUSTER, autocommit=True) as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def new_host(folder, like=None):
    name = f"test_tohit_{secrets.token_hex(6)}"
    if CLUSTER:
        sql(f"CREATE DATABASE {name}" + (f" TEMPLATE {like.database}" if like else ""))
    host = Host(folder, urlsplit(CLUSTER)._replace(path=f"/{name}").geturl() if CLUSTER else "")
    host.database = name
    if like:
        shutil.copytree(like.data, host.data)
        host.keys = like.keys
    try:
        yield host
    finally:
        host.stop()
        if CLUSTER:
            sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="package")
def seeded(tmp_path_factory):
    with new_host(tmp_path_factory.mktemp("seeded")) as host:
        done = host.python("-m", "tests.server.seed")
        assert done.returncode == 0, done.stderr
        host.keys = json.loads(done.stdout)
        yield host


@pytest.fixture
def bare(tmp_path):
    """A machine where ToHit has never run."""
    with new_host(tmp_path) as host:
        yield host


@pytest.fixture
def host(seeded, tmp_path):
    """A machine with a GM and a campaign."""
    with new_host(tmp_path, seeded) as host:
        yield host


@pytest.fixture(scope="module", params=["uvloop and httptools", "asyncio and h11"])
def libraries(request):
    """Python for `serve_after`, which hides the fast libraries the second time round."""
    if "h11" in request.param:
        return "import sys; sys.modules['uvloop'] = sys.modules['httptools'] = None\n"
    pytest.importorskip("uvloop")
    pytest.importorskip("httptools")
    return ""


@pytest.fixture
def server(host):
    return host.serve()


@pytest.fixture
def table(host, server):
    return Table(server.port, host.keys)


@pytest.fixture
def follow():
    """Opens a stream, and waits for its first event."""
    streams = []

    def open_stream(*visitors, **settings):
        streams.append(Stream(*visitors, **settings))
        streams[-1].shows('id="roster"')
        return streams[-1]

    yield open_stream
    for stream in streams:
        stream.close()
