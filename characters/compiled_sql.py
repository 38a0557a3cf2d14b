"""Queries whose SQL is built once. For those that every roll makes, building it costs more than running it."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

from django.db import connection
from django.db.models import QuerySet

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
