"""Copies of the SQLite database: on request, before a migration, and of whatever a restore replaces."""

import os
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection

from .environment import SetupError


def sqlite_file() -> Path:
    if connection.vendor != "sqlite":
        raise SetupError("this works on SQLite only; on PostgreSQL, use pg_dump and pg_restore.")
    return Path(connection.settings_dict["NAME"]).resolve()


def back_up(target: Path | None = None, reason: str = "tohit") -> Path:
    """Safe while a server is writing. Without a `target`, or with a folder, the copy is named for the time."""
    source = sqlite_file()
    if not source.exists() or not _is_tohit(source):
        raise SetupError(f"there is nothing to back up in {source} yet; `tohit serve` sets it up.")
    with _explained(f"cannot write a backup to {target or settings.DATA_DIR}"):
        if target is None or target.is_dir():
            target = _new_name(reason, target)
        elif target.exists():
            raise SetupError(f"{target} already exists; choose another name.")
        with _draft_of(source, beside=target) as draft:
            draft.replace(target)
    return target


def restore(backup: Path) -> Path | None:
    """Returns where the database that it replaced now is."""
    database, kept = sqlite_file(), None
    if not backup.is_file():
        raise SetupError(f"there is no file called {backup}.")
    if backup.resolve() == database:
        raise SetupError(f"{backup} is the database itself, not a backup.")
    if not _is_tohit(backup):
        raise SetupError(f"{backup} is not a ToHit backup. A campaign's JSON export goes to `tohit import_campaign`.")
    with _explained(f"cannot restore {backup}"), _draft_of(backup, beside=database) as draft:
        with closing(sqlite3.connect(draft)) as copy:
            if copy.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise SetupError(f"{backup} is damaged; try an earlier backup.")
        if database.exists():
            _refuse_if_in_use(database)
            kept = _new_name("before-restore")
        # These are moved as they are, as they may be too damaged to read. A log left behind would spoil the new file.
        for ending in ("", "-wal", "-shm", "-journal"):
            if (part := Path(f"{database}{ending}")).exists():
                shutil.move(part, f"{kept or _new_name('before-restore')}{ending}")
        draft.replace(database)
    return kept


def before_migrating(plan: list[Any], **_: Any) -> None:
    if plan and connection.vendor == "sqlite" and _is_tohit(sqlite_file()):
        print(f"Backed up the database to {back_up(reason='before-upgrade')} before changing it.", file=sys.stderr)


def _is_tohit(path: Path) -> bool:
    with _explained(f"cannot read {path}"), closing(sqlite3.connect(path, timeout=20)) as database:
        try:
            return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = 'combat_entry'").fetchone())
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                return False
            raise


def _refuse_if_in_use(database: Path) -> None:
    """SQLite leaves WAL mode only if nobody else has the file open, and a server always has."""
    connection.close()
    with closing(sqlite3.connect(database, timeout=1)) as probe:
        try:
            probe.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise SetupError("the database is in use; stop `tohit serve`, then restore.") from None


@contextmanager
def _draft_of(source: Path, beside: Path) -> Iterator[Path]:
    """A whole copy, which only its owner can read. Until it is renamed, nobody can take it for a finished one."""
    handle, name = tempfile.mkstemp(".partial", dir=beside.parent)
    os.close(handle)
    try:
        with closing(sqlite3.connect(source, timeout=20)) as original, closing(sqlite3.connect(name)) as copy:
            original.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def _new_name(reason: str, folder: Path | None = None) -> Path:
    folder = folder or Path(settings.DATA_DIR) / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    stem = f"{reason}-{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.sqlite3" for number in count(1))
    return next(name for name in names if not name.exists())


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"{failure} ({error.strerror}).") from None
    except sqlite3.Error as error:
        raise SetupError(f"{failure} ({error}).") from None
