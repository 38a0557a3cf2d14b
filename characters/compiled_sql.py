"""Queries whose SQL is built once. For those that every roll makes, building it costs more than running it."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model, QuerySet

Query: TypeAlias = Callable[..., list[Sequence[Any]]]


def compiled_once(*samples: int | str) -> Callable[[Callable[..., QuerySet[Any, Any]]], Query]:
    """Turns a function that returns a `values_list` into one that returns its rows.

    It is called once, with `samples`. They must differ from each other and from the query's own constants, since
    that is how each argument's place in the SQL is found.
    """

    def decorate(make: Callable[..., QuerySet[Any, Any]]) -> Query:
        @cache
        def compiled() -> tuple[Any, str, Sequence[Any], Any]:
            compiler: Any = make(*samples).query.get_compiler(connection.alias)
            sql, parameters = compiler.as_sql()
            if any(parameters.count(sample) != 1 for sample in samples):
                raise ValueError(f"{make.__name__} must use each of its arguments once, unchanged.")
            return compiler, sql, parameters, compiler.get_converters([column[0] for column in compiler.select])

        def run(*arguments: int | str) -> list[Sequence[Any]]:
            compiler, sql, parameters, converters = compiled()
            given = dict(zip(samples, arguments, strict=True))
            with connection.cursor() as cursor:
                cursor.execute(sql, [given.get(each, each) for each in parameters])
                return list(compiler.apply_converters(cursor.fetchall(), converters))

        return run

    return decorate


def insert(row: Model) -> None:
    """As `save`, with no signals, and the row is not told its id."""
    fields = [each for each in row._meta.concrete_fields if not each.primary_key]
    columns = ", ".join(f'"{each.column}"' for each in fields)
    _write(f'INSERT INTO "{row._meta.db_table}" ({columns}) VALUES ({", ".join(["%s"] * len(fields))})', row, fields)


def update(row: Model, *names: str, by: str = "", counting: str = "") -> None:
    """Saves these fields in the row with the same primary key, or the same `by`. Adds 1 to the column `counting`."""
    fields = [each for each in row._meta.concrete_fields if each.name in names]
    changes = [f'"{each.column}" = %s' for each in fields] + ([f'"{counting}" = "{counting}" + 1'] if counting else [])
    key = next(each for each in row._meta.concrete_fields if each.name == (by or row._meta.pk.name))
    _write(f'UPDATE "{row._meta.db_table}" SET {", ".join(changes)} WHERE "{key.column}" = %s', row, [*fields, key])


def _write(sql: str, row: Model, fields: "list[Field[Any, Any]]") -> None:
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        cursor.execute(sql, [each.get_db_prep_save(getattr(row, each.attname), database) for each in fields])
