"""Many rows at once: without the ORM's work on each, which would take most of the time."""

import csv
import io
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from operator import itemgetter
from typing import Any

from django.db import DatabaseError, connection, connections
from django.db.models import Q
from django.db.models.expressions import RawSQL

from dms.db.connections import is_pooled

logger = logging.getLogger(__name__)

# SQLite rewrites an index page at every commit and checkpoint that finds it changed. Fewer of them, fewer writes.
BULK_PRAGMAS = {"synchronous": 1, "wal_autocheckpoint": 10_000, "cache_size": -64_000}


def listed(ids: Iterable[Any]) -> RawSQL:
    """For `__in`. Written out, which also gets round SQLite's limit on the number of parameters."""
    return RawSQL(",".join(f"{pk:d}" for pk in {0, *ids}), [])


def among(ids: Iterable[Any]) -> Q:
    return Q(pk__in=listed(ids))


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
    target = f"{model._meta.db_table} ({columns})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(values[0]))})", values)
            return
        table = io.StringIO()
        csv.writer(table).writerows(values)
        table.seek(0)
        # An empty cell is NULL where the column allows that, and an empty text elsewhere.
        required = ", ".join(connection.ops.quote_name(field.column) for field in given + rest if not field.null)
        cursor.copy_expert(f"COPY {target} FROM STDIN (FORMAT csv, FORCE_NOT_NULL ({required}))", table, 1 << 20)


@contextmanager
def unsynced() -> Iterator[None]:
    """Commits do not wait for the disk. Until a usual one follows, a power cut may undo the last, each whole."""
    connection.ensure_connection()
    # Behind a pooler the setting would pass to other clients, whose commits must wait.
    if connection.in_atomic_block or is_pooled(connection):
        yield
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            usual = {name: cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in BULK_PRAGMAS}
            loose, strict = ([f"PRAGMA {name}={one[name]}" for name in one] for one in (BULK_PRAGMAS, usual))
        else:
            loose, strict = ["SET synchronous_commit = off"], ["RESET synchronous_commit"]
    _execute(loose)
    try:
        yield
    finally:
        _execute(strict)


@contextmanager
def alongside() -> Iterator[Callable[[Callable[[], None]], None]]:
    """Gives a way to start a step and go on. Steps run in order, and all have ended when the block does.

    With a second connection, PostgreSQL writes while Python computes. SQLite runs each step at once.
    """
    if connection.vendor == "sqlite" or connection.in_atomic_block:
        yield lambda step: step()
        return
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(lambda: None)

        def start(step: Callable[[], None]) -> None:
            nonlocal running
            running.result()
            running = thread.submit(step)

        try:
            yield start
            running.result()
        finally:
            thread.submit(connections.close_all)


def vacuum() -> None:
    """After many new rows, PostgreSQL plans and counts badly until its own vacuum comes round.

    SQLite is given no statistics, so that it plans a query the same way in every office.
    """
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        try:
            _execute(["VACUUM (ANALYZE, SKIP_LOCKED)"])
        except DatabaseError as failure:
            logger.warning("The new rows are saved, but were not vacuumed: %s", type(failure).__name__)


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
