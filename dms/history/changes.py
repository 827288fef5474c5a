"""What every change is made of: one transaction, the office's write lock, and a row of history."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Protocol

from django.core.exceptions import EmptyResultSet
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_stubs_ext import StrOrPromise

from dms.history.models import Event
from dms.history.recall import afresh

WRITE_LOCK = 0x4459414B

ACTION_LABELS: dict[str, StrOrPromise] = {}

Step = Callable[[Sequence[int]], None]

# None outside a change.
_last_steps: ContextVar[dict[Step, set[int]] | None] = ContextVar("last_steps", default=None)


class Conflict(Exception):
    """The request is valid, but what it meant to change is no longer as the sender saw it."""


class Actor(Protocol):
    def get_username(self) -> str: ...


@contextmanager
def change() -> Iterator[None]:
    """Run a change atomically and alone; use it as a decorator, `@change()`.

    Writers take turns on PostgreSQL just as they do on SQLite. That is what keeps numbers gapless,
    checks true until the commit, and history ids in commit order. Do slow work before entering.
    """
    if _last_steps.get() is not None:
        with transaction.atomic():
            yield
        return
    with afresh(), transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [WRITE_LOCK])
        steps: dict[Step, set[int]] = {}
        token = _last_steps.set(steps)
        try:
            yield
        finally:
            _last_steps.reset(token)
        for step, ids in steps.items():
            step(sorted(ids))


def before_commit(step: Step, ids: Sequence[int]) -> None:
    """Run `step` once, as the outermost change ends, on all the ids given for it. Outside a change, run it now."""
    steps = _last_steps.get()
    if steps is None:
        step(ids)
    else:
        steps.setdefault(step, set()).update(ids)


@dataclass(frozen=True)
class Action:
    """A kind of change: its stable code for programs, and its label for people."""

    code: str
    label: StrOrPromise

    def __post_init__(self) -> None:
        ACTION_LABELS[self.code] = self.label

    def record(self, actor: Actor, document_id: int | None = None, **details: Any) -> Event:
        """The card shows the detail `note` as it is, and `changes` ({field: [old, new]}) as a list."""
        return Event.objects.create(
            actor=str(actor), login=actor.get_username(), action=self.code, document_id=document_id, details=details
        )

    def record_each(self, actor: Actor, documents: QuerySet[Any]) -> None:
        """One row for each document, in one statement, so that a large set holds the lock only briefly."""
        try:
            ids, parameters = documents.order_by().values("id").query.sql_with_params()
        except EmptyResultSet:
            return
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {Event._meta.db_table} (at, actor, login, action, details, document_id) "
                f"SELECT %s, %s, %s, %s, '{{}}', id FROM ({ids}) AS changed ORDER BY id",
                [now, str(actor), actor.get_username(), self.code, *parameters],
            )
