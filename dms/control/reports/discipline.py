"""The discipline report: how the tasks due in a period stood at the end of a chosen day.

Nothing is stored. Every step of a task leaves its moment behind, so any past day can be worked out again.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, TextChoices, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from dms.control.reports.periods import DAY, Period, part_number, start_of
from dms.control.reports.rows import (
    Counts,
    Report,
    Row,
    finished_in_time,
    parties_of_unit,
    period_rows,
    summed,
    unit_rows,
)
from dms.db.bulk import among
from dms.people.models import Party, User
from dms.resolutions.models import Extension, Task
from dms.resolutions.models import Report as TaskReport
from dms.resolutions.selectors import visible_tasks


class Outcome(TextChoices):
    ON_TIME = "on_time", pgettext_lazy("figure", "On time")
    LATE = "late", pgettext_lazy("figure", "Late")
    OVERDUE = "overdue", pgettext_lazy("figure", "Overdue")
    RUNNING = "running", gettext_lazy("Not yet due")
    REVIEW = "review", gettext_lazy("Under review")
    RETURNED = "returned", pgettext_lazy("figure", "Returned")


@dataclass(frozen=True)
class Scope:
    period: Period
    as_of: date
    executor: int | None = None
    unit: int | None = None
    items_only: bool = False

    @property
    def cutoff(self) -> datetime:
        return start_of(self.as_of + DAY)


def _controlled(user: User, scope: Scope) -> QuerySet[Task]:
    tasks = visible_tasks(user).filter(created_at__lt=scope.cutoff).exclude(role=Task.Role.INFORMATION)
    if scope.items_only:
        tasks = tasks.filter(level=1, role=Task.Role.LEAD)
    if scope.executor is not None:
        tasks = tasks.filter(appointed=scope.executor)
    if scope.unit is not None:
        tasks = tasks.filter(appointed__in=parties_of_unit(scope.unit))
    return tasks


def tasks_as_of(user: User, scope: Scope, *, unfinished_only: bool = False) -> QuerySet[Task]:
    """The tasks that count, each with the term that it had then (`due_then`) and its `outcome`."""
    cutoff, span = scope.cutoff, (scope.period.first, scope.period.last)
    closed = Q(closed_at__lt=cutoff)
    moved_later = Extension.objects.filter(state=Extension.State.GRANTED, decided_at__gte=cutoff)
    former_term = moved_later.filter(task=OuterRef("pk")).order_by("decided_at", "id").values("old_due_on")[:1]
    waiting = TaskReport.objects.filter(made_at__lt=cutoff).exclude(decided_at__lt=cutoff)
    # A handover takes the waiting report along to a newer task in the same place.
    place = {f"task__{name}": OuterRef(name) for name in ("resolution", "item", "level", "role", "text")}
    taken_along = waiting.filter(task__created_at__gte=cutoff, **place)

    controlled = [state for state in Task.State if state != Task.State.ARCHIVED]
    # Narrows by index first; `due_then` below is the exact test.
    moved_out = moved_later.filter(old_due_on__range=span, task__isnull=False).values_list("task", flat=True)
    counted = ~closed if unfinished_only else ~closed | Q(state=Task.State.DONE)
    near = Q(counted, state__in=controlled, due_on__range=span) | (counted & among(moved_out))
    return (
        _controlled(user, scope)
        .filter(near)
        .annotate(due_then=Case(When(closed, then=F("due_on")), default=Coalesce(Subquery(former_term), "due_on")))
        .filter(due_then__range=span)
        .annotate(
            outcome=Case(
                When(closed & finished_in_time(scope.period), then=Value("on_time")),
                When(closed, then=Value("late")),
                When(returned_at__lt=cutoff, then=Value("returned")),
                When(Exists(waiting.filter(task=OuterRef("pk"))), then=Value("review")),
                When(Exists(taken_along), state=Task.State.REPLACED, then=Value("review")),
                When(due_then__lt=scope.as_of, then=Value("overdue")),
                default=Value("running"),
            )
        )
    )


def discipline_report(user: User, scope: Scope, by: str) -> Report:
    """`by` is "executor" or "unit"."""
    timeline, by_party = period_rows(scope.period), defaultdict[int | None, Counts](Counter)
    for party, part, outcome, count in _counts(user, scope):
        if count:
            by_party[party][outcome] += count
            timeline[part].counts[outcome] += count
    rows = unit_rows(by_party) if by == "unit" else _executor_rows(by_party)
    return Report(summed(_("Total"), timeline), rows, timeline)


def _counts(user: User, scope: Scope) -> Iterator[tuple[int, int, str, int]]:
    """(party, part of the period, outcome, count). Most tasks were done by then, and need no looking back."""
    period, closed = scope.period, Q(closed_at__lt=scope.cutoff)
    done = _controlled(user, scope).filter(closed, state=Task.State.DONE, due_on__range=(period.first, period.last))
    groups = done.annotate(part=part_number(period, "due_on")).order_by().values_list("appointed", "part")
    for party, part, count, in_time in groups.annotate(
        all=Count("id"), in_time=Count("id", filter=finished_in_time(period))
    ):
        yield party, part, "on_time", in_time
        yield party, part, "late", count - in_time
    last_days = [one.last for one in period.parts().values()]
    unfinished = tasks_as_of(user, scope, unfinished_only=True).order_by()
    by_outcome = unfinished.values_list("appointed", "due_then", "outcome")  # type: ignore[misc]
    for party, due, outcome, count in by_outcome.annotate(Count("id")):
        yield party, bisect_left(last_days, due), outcome, count


def _executor_rows(by_party: dict[int | None, Counts]) -> list[Row]:
    parties = Party.objects.filter(pk__in=by_party).order_by("key", "id").values_list("id", "name", "unit__name")
    return [Row(name, by_party[pk], {"executor": pk}, unit or "") for pk, name, unit in parties]
