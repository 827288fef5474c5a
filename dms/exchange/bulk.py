"""Inserting rows without model objects, which would take most of an import's time."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from django.db import connection


def reserve_ids(model: Any, count: int) -> Sequence[int]:
    """Ids for rows that refer to each other. Insert them in the same change."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [table])
            [first] = cursor.fetchone()
            return range(first, first + count)
        cursor.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table])
        cursor.execute("SELECT nextval(%s::regclass) FROM generate_series(1, %s)", [*cursor.fetchone(), count])
        return sorted(pk for (pk,) in cursor.fetchall())


def insert(model: Any, rows: Sequence[dict[str, Any]]) -> None:
    """The rows name the same fields, and hold what the database takes as it is. Other fields get their defaults."""
    if not rows:
        return
    given = [model._meta.get_field(name) for name in rows[0]]
    rest = [field for field in model._meta.concrete_fields if field not in given and not field.primary_key]
    defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in rest)
    pick = itemgetter(*rows[0])
    values = [pick(row) + defaults for row in rows]
    columns = ", ".join(connection.ops.quote_name(field.column) for field in given + rest)
    statement = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES "
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(statement + f"({', '.join(['%s'] * len(values[0]))})", values)
        else:
            from psycopg2.extras import execute_values  # type: ignore[import-untyped]

            execute_values(cursor, statement + "%s", values, page_size=len(values))
