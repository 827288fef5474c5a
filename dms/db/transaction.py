"""What every change runs in: one transaction, under the office's write lock."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction

from dms.db.locks import take_write_lock
from dms.db.request_cache import uncached

Step = Callable[[Sequence[int]], None]

# None outside a change.
_last_steps: ContextVar[dict[Step, set[int]] | None] = ContextVar("last_steps", default=None)


class Conflict(Exception):
    """The request is valid, but what it meant to change is no longer as the sender saw it."""


class OutsideChange(Exception):
    """A programming error: outside the write lock, a history row could commit after one with a higher id."""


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
    with uncached(), transaction.atomic():
        take_write_lock()
        steps: dict[Step, set[int]] = {}
        token = _last_steps.set(steps)
        try:
            yield
            while steps:
                step = next(iter(steps))
                step(sorted(steps.pop(step)))
        finally:
            _last_steps.reset(token)


def require_change() -> None:
    if _last_steps.get() is None:
        raise OutsideChange("History is written only inside `change()`, together with what it records.")


def before_commit(step: Step, ids: Sequence[int]) -> None:
    """Run `step` once, as the outermost change ends, on all the ids given for it. Outside a change, run it now."""
    steps = _last_steps.get()
    if steps is None:
        step(ids)
    else:
        steps.setdefault(step, set()).update(ids)
