"""Django's settings for the database that DATABASE_URL names, or else for SQLite in the data folder."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dj_database_url

from .environment import SetupError

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"

# With Django's defaults, nearly every concurrent write to SQLite fails as "database is locked".
SQLITE_OPTIONS = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 20,
    # Each write empties the other connections' page caches, so large ones would only take memory.
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-500",
}
# Without these, a connection whose other end has vanished holds its thread for hours.
POSTGRESQL_OPTIONS = {
    "connect_timeout": 10,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}


def database_settings(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL", "").strip()
    try:
        given: dict[str, Any] = dict(dj_database_url.parse(url)) if url else {}
    except ValueError:
        raise SetupError("DATABASE_URL should look like postgres://user:password@host/name.") from None
    database = {"ENGINE": SQLITE, "NAME": folder / "tohit.sqlite3"} | given | {"CONN_MAX_AGE": None}
    if database["ENGINE"] == SQLITE:
        if database["NAME"] == ":memory:":
            raise SetupError("DATABASE_URL names no file, and a database in memory would lose every roll.")
        return database | {"OPTIONS": SQLITE_OPTIONS}
    if database["ENGINE"] != POSTGRESQL:
        raise SetupError("DATABASE_URL must start with postgres:// or sqlite://; ToHit runs on no other database.")
    if not database["NAME"]:
        raise SetupError("DATABASE_URL names no database; it should look like postgres://user:password@host/name.")
    if not find_spec("psycopg"):
        raise SetupError("PostgreSQL needs psycopg: install ToHit with its `postgres` extra, or unset DATABASE_URL.")
    return database | {"CONN_HEALTH_CHECKS": True, "OPTIONS": POSTGRESQL_OPTIONS | given.get("OPTIONS", {})}
