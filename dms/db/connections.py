"""What each new connection to the database is told."""

from collections.abc import Callable
from typing import Any

from django.conf import settings

from dms.db.locks import ATTEMPT_MILLISECONDS, write_queue


def prepare_connection(connection: Any, **signal: Any) -> None:
    """Receives `connection_created`."""
    if connection.vendor == "sqlite":
        _prepare_sqlite(connection)
    else:
        _prepare_postgresql(connection)


def is_pooled(connection: Any) -> bool:
    """Behind PgBouncer, the next transaction may run in another session of the server."""
    return bool(connection.settings_dict.get("POOLED"))


def _prepare_sqlite(connection: Any) -> None:
    connection.connection.execute(f"PRAGMA busy_timeout = {ATTEMPT_MILLISECONDS}")
    if _retry_when_locked not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _retry_when_locked)


def _retry_when_locked(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    if many:
        # Its rows may come from an iterator, which cannot be read twice. It belongs inside a change.
        return execute(sql, params, many, context)
    # Any write needs SQLite's lock, a session's too. A statement that finds it taken has done nothing.
    return write_queue.retry(lambda: execute(sql, params, many, context))


def _prepare_postgresql(connection: Any) -> None:
    # Sent as statements, because PgBouncer refuses them as options of the connection.
    statements = [f"SET lock_timeout = {settings.WRITE_LOCK_SECONDS * 1000}"]
    if "options" not in connection.settings_dict["OPTIONS"]:
        # The visibility check looks costly to the planner, which would spend a second compiling a query of
        # milliseconds. Its usual price for an index probe is that of a spinning disk.
        statements += ["SET jit = off", "SET random_page_cost = 1.1"]
    with connection.wrap_database_errors, connection.connection.cursor() as cursor:
        cursor.execute("; ".join([*statements, "SELECT pg_backend_pid()"]))
        # A pooler greets its client with an invented process id.
        if cursor.fetchone()[0] != connection.connection.get_backend_pid():
            connection.settings_dict.update(POOLED=True, DISABLE_SERVER_SIDE_CURSORS=True)
