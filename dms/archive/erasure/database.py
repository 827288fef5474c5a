"""A deleted row stays in the database's files until its space is reused. This rewrites them without it."""

import time
from collections.abc import Callable
from pathlib import Path

from django.db import connection
from django.db.backends.utils import CursorWrapper

from dms.db.transaction import change

WAIT_SECONDS = 10


def database_bytes() -> int:
    if connection.vendor == "sqlite":
        return Path(connection.settings_dict["NAME"]).stat().st_size
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        return int(cursor.fetchone()[0])


def compact() -> bool:
    """Returns False if a long read, such as a backup, still holds on to the old rows."""
    return _compact_sqlite() if connection.vendor == "sqlite" else _compact_postgresql()


def _soon(holds: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + WAIT_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.5)
    return True


def _compact_sqlite() -> bool:
    with connection.cursor() as cursor:

        def log_is_emptied() -> bool:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            return not cursor.fetchone()[0]

        if not _soon(log_is_emptied):
            return False
        # FTS5 only notes a deletion. The words stay in its segments until those are merged.
        with change():
            cursor.execute("INSERT INTO search_terms (search_terms) VALUES ('optimize')")
        cursor.execute("VACUUM")
        return _soon(log_is_emptied)


def _compact_postgresql() -> bool:
    with connection.cursor() as cursor:
        if not _older_transactions_end(cursor):
            return False
        # A plain VACUUM would free the space and leave the bytes. ANALYZE replaces the planner's samples of values.
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"VACUUM (FULL, ANALYZE) {connection.ops.quote_name(table)}")
        _forget_samples_of_emptied_tables(cursor)
        # The former samples have only now been deleted.
        if not _older_transactions_end(cursor):
            return False
        # Unless Dyak's login owns the database, the server passes over this with a warning.
        cursor.execute("VACUUM FULL pg_catalog.pg_statistic")
    return True


def _older_transactions_end(cursor: CursorWrapper) -> bool:
    """Wait for them. VACUUM keeps the rows deleted since one began, even if it writes to another database."""
    cursor.execute("SELECT pg_snapshot_xmax(pg_current_snapshot())::text")
    [first_later] = cursor.fetchone()

    def writes_have_ended() -> bool:
        cursor.execute("SELECT pg_snapshot_xmin(pg_current_snapshot()) >= %s::xid8", [first_later])
        return bool(cursor.fetchone()[0])

    if not _soon(writes_have_ended):
        return False
    cursor.execute("SELECT clock_timestamp()")
    [started] = cursor.fetchone()

    def reads_have_ended() -> bool:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() "
            "AND (backend_type = 'client backend' OR query LIKE 'autovacuum:%%ANALYZE%%') "
            "AND backend_xmin IS NOT NULL AND coalesce(xact_start < %s, true)",
            [started],
        )
        return cursor.fetchone() is None

    return _soon(reads_have_ended)


def _forget_samples_of_emptied_tables(cursor: CursorWrapper) -> None:
    """ANALYZE leaves them. Giving a column its own type again drops its samples, and needs no superuser."""
    cursor.execute(
        "SELECT attrelid::regclass::text, quote_ident(a.attname), format_type(atttypid, atttypmod) "
        "FROM pg_class JOIN pg_attribute a ON attrelid = oid "
        "JOIN pg_stats s ON tablename = relname AND s.attname = a.attname AND schemaname = current_schema() "
        "WHERE pg_table_is_visible(oid) AND relkind = 'r' AND reltuples <= 0 "
        "AND atttypid = ANY ('{text, varchar, jsonb, bytea}'::regtype[])"
    )
    for table, column, kind in cursor.fetchall():
        cursor.execute(f"ALTER TABLE {table} ALTER COLUMN {column} TYPE {kind}")
