"""What "overdue" means, for documents and tasks alike: still open on a day after the deadline."""

from datetime import date
from typing import Protocol

from django.db.models import Q
from django.utils import timezone

OPEN = "open"


class HasDeadline(Protocol):
    state: str
    due_on: date | None


def has_passed(deadline: date | None) -> bool:
    return deadline is not None and deadline < timezone.localdate()


def is_overdue(row: HasDeadline) -> bool:
    return row.state == OPEN and has_passed(row.due_on)


def overdue_now() -> Q:
    return Q(state=OPEN, due_on__lt=timezone.localdate())
