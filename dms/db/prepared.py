"""Small queries that nearly every request makes. The ORM builds each once; after that only its values change."""

import json
import re
from collections.abc import Callable, Collection, Iterable
from copy import copy
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet

from dms.db.bulk import listed

T = TypeVar("T")

PLACEHOLDER = re.compile("(?<!%)%s")


class _Argument(Expression):
    def __init__(self, position: int) -> None:
        super().__init__(Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "(%s)", [self]


def prepared(build: Callable[..., QuerySet[Any, T]]) -> Callable[..., list[T]]:
    """The function may use its arguments only as the values of lookups, and must depend on nothing else.

    Call it with numbers, strings or, for `__in`, collections of ids. It gives the rows, always read afresh.
    """

    @cache
    def template(arguments: int) -> tuple[Any, Any, list[str], tuple[Any, ...]]:
        rows = build(*map(_Argument, range(arguments)))
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return rows, compiler, PLACEHOLDER.split(sql), parameters

    def fetch(*arguments: int | str | Collection[int]) -> list[T]:
        rows, compiler, (sql, *pieces), parameters = template(len(arguments))
        values = []
        for parameter, piece in zip(parameters, pieces, strict=True):
            value = arguments[parameter.position] if isinstance(parameter, _Argument) else parameter
            if isinstance(value, str) or not isinstance(value, Collection):
                sql += "%s" + piece
                values.append(value)
            elif compiler.connection.vendor == "sqlite":
                # The text stays the same, so SQLite need not parse and plan it again.
                sql += "SELECT value FROM json_each(%s)" + piece
                values.append(json.dumps(list(value)))
            else:
                sql += listed(value).sql + piece
        # Copies, as threads share the template. Django makes the rows as usual, but finds their SQL ready.
        rows, compiler = rows.all(), copy(compiler)
        compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: (sql, values)
        rows.query.get_compiler = lambda *args, **kwargs: compiler
        return list(rows)

    return fetch


def set_prefetched(owner: Model, relation: str, rows: Iterable[Model]) -> None:
    """What `prefetch_related` does, for rows that are already read."""
    manager = getattr(owner, relation)
    related = manager.all()
    related._result_cache, related._prefetch_done = list(rows), True
    for row in related if hasattr(manager, "field") else ():
        manager.field.set_cached_value(row, owner)
    vars(owner).setdefault("_prefetched_objects_cache", {})[relation] = related
