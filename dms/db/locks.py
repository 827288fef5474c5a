"""Waiting for the office's write lock: never for long, and never with so many threads that none is left to read."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TypeVar

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections, transaction
from filelock import FileLock, Timeout
from psycopg2.errors import LockNotAvailable

WRITE_LOCK = 0x4459414B
# The database is asked to wait this long at a time, and `WriteQueue` decides whether to ask again.
ATTEMPT_MILLISECONDS = 500
STUCK_AFTER_SECONDS = 3

T = TypeVar("T")


class WriteLockTimeout(OperationalError):
    """Someone else has held the write lock for too long. Nothing was written."""


class WriteQueue:
    """The threads of this process that have found the lock taken."""

    def __init__(self) -> None:
        # How many may go on waiting once the lock looks stuck. The web server sets it, to keep threads for reads.
        self.limit: int | None = None
        self.last_served = 0.0
        self._waiting_since: dict[int, float] = {}
        self._guard = threading.Lock()

    def retry(self, attempt: Callable[[], T]) -> T:
        """Repeat `attempt` for as long as it fails on the lock and waiting makes sense."""
        started = time.monotonic()
        try:
            while True:
                try:
                    return attempt()
                except OperationalError as error:
                    if not is_lock_error(error):
                        raise
                    if not self._may_wait(started):
                        raise WriteLockTimeout from error
        finally:
            with self._guard:
                self._waiting_since.pop(threading.get_ident(), None)

    def _may_wait(self, started: float) -> bool:
        now = time.monotonic()
        with self._guard:
            self._waiting_since.pop(threading.get_ident(), None)
            stuck = now - max(self.last_served, min([started, *self._waiting_since.values()])) > STUCK_AFTER_SECONDS
            crowded = self.limit is not None and len(self._waiting_since) >= self.limit
            if (stuck and crowded) or now - started > settings.WRITE_LOCK_SECONDS:
                return False
            self._waiting_since[threading.get_ident()] = started
            return True


write_queue = WriteQueue()


def is_lock_error(error: BaseException) -> bool:
    cause = error.__cause__
    return isinstance(cause, LockNotAvailable) or getattr(cause, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def take_write_lock() -> None:
    """Until the end of the transaction. On SQLite its `BEGIN IMMEDIATE` has taken the lock already."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [WRITE_LOCK])
            if not cursor.fetchone()[0]:
                write_queue.retry(_queue_for_advisory_lock)
    write_queue.last_served = time.monotonic()


def _queue_for_advisory_lock() -> None:
    # The savepoint lets the transaction outlive a timeout.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "SET LOCAL lock_timeout = %s; SELECT pg_advisory_xact_lock(%s); SET LOCAL lock_timeout = %s",
            [ATTEMPT_MILLISECONDS, WRITE_LOCK, settings.WRITE_LOCK_SECONDS * 1000],
        )


@contextmanager
def try_lock(name: str) -> Iterator[bool]:
    """Whether this lock, which may be held across many changes, was free. It dies with its process."""
    if connection.vendor == "sqlite":
        lock = FileLock(settings.HOME / f"{name}.lock", blocking=False)
        with suppress(Timeout):
            lock.acquire()
        try:
            yield lock.is_locked
        finally:
            lock.release()
        return
    # A transaction of its own: behind a pooler, a session's lock would stay with whoever gets that session next.
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as holder, holder.cursor() as cursor:
        cursor.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s, hashtext(%s))", [WRITE_LOCK, name])
        try:
            yield cursor.fetchone()[0]
        finally:
            cursor.execute("ROLLBACK")
