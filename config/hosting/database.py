"""Brings the database up to date before serving, however many servers start at once."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.management import call_command
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.crypto import salted_hmac

from .backups import sqlite_file
from .environment import SetupError, locked

START_UP_LOCK = int.from_bytes(b"tohit")
CREATE_DATABASE = "createdb --encoding UTF8 --locale C.UTF-8 --template template0"


@contextmanager
def alone() -> Iterator[None]:
    """Waits until no other process is setting this database up, or restoring it."""
    if connection.vendor == "sqlite":
        with locked(sqlite_file()):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [START_UP_LOCK])
        # After an error the process ends, and that frees the lock.
        yield
        cursor.execute("SELECT pg_advisory_unlock(%s)", [START_UP_LOCK])


def migrate() -> None:
    if _is_behind():
        call_command("migrate", verbosity=0, interactive=False)


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    known = {*loader.disk_migrations, *(old for each in loader.disk_migrations.values() for old in each.replaces)}
    if any(app in loader.migrated_apps and (app, name) not in known for app, name in loader.applied_migrations):
        raise SetupError("the database was made by a newer ToHit; upgrade, or restore a backup made by this one.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


def check_encoding() -> None:
    """In any other encoding all seems well, until a name has an accent or a note has an emoji."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        (encoding,) = cursor.fetchone()
    if encoding != "UTF8":
        raise SetupError(
            f"the database's encoding is {encoding}, and ToHit needs UTF8; make one with `{CREATE_DATABASE} NAME`,"
            " and move anything in this one there with pg_dump and pg_restore."
        )


def check_secret_key() -> None:
    """Servers with different keys would sign GMs out at random. Each shows a digest of its own to the others."""
    if connection.vendor != "postgresql":
        return
    name = "tohit serve " + salted_hmac("tohit.server", "key", algorithm="sha256").hexdigest()[:12]
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity"
            " WHERE datname = current_database() AND application_name LIKE %s AND application_name <> %s",
            ["tohit serve %", name],
        )
        if cursor.fetchone():
            raise SetupError("another server on this database has another secret key; give all one TOHIT_SECRET_KEY.")
        cursor.execute("SELECT set_config('application_name', %s, false)", [name])


def settle() -> None:
    """Move SQLite's write-ahead log into its file, for whoever copies only that file once the server has stopped."""
    if connection.vendor == "sqlite":
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("PRAGMA busy_timeout=100")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def explain(error: Error, migrating: bool) -> str:
    """One line, in place of a traceback."""
    try:
        if not migrating and _is_behind():
            return "the database is not set up for this release yet; run `tohit serve` or `tohit migrate` first."
    except SetupError as newer:
        return str(newer)
    except Error:
        pass
    return f"cannot use the database: {' '.join(str(error).split())}"
