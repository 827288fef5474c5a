"""The discipline report: how the tasks due in a period stood at the end of a chosen day.

Nothing is stored. Every step of a task leaves its moment behind, so any past day can be worked out again.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, TextChoices, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from dms.control.reports.periods import DAY, DateRange, part_number, start_of
from dms.control.reports.rows import (
    Counts,
    ReportData,
    Row,
    finished_in_time,
    period_rows,
    summed,
)
from dms.control.reports.units import unit_as_of, unit_names, unit_rows
from dms.db.bulk import among
from dms.people.models import Party, User
from dms.resolutions.models import Extension, Report, Task
from dms.resolutions.selectors import visible_tasks

FROM_ABOVE = Q(state=Task.State.CLOSED)
ENDED = Q(state=Task.State.DONE) | FROM_ABOVE


class TaskOutcome(TextChoices):
    ON_TIME = "on_time", pgettext_lazy("figure", "On time")
    LATE = "late", pgettext_lazy("figure", "Late")
    OVERDUE = "overdue", pgettext_lazy("figure", "Overdue")
    RUNNING = "running", gettext_lazy("Not yet due")
    REVIEW = "review", gettext_lazy("Under review")
    RETURNED = "returned", pgettext_lazy("figure", "Returned")
    CLOSED = "closed", pgettext_lazy("figure", "Closed from above")


@dataclass(frozen=True)
class TaskScope:
    period: DateRange
    as_of: date
    executor: int | None = None
    unit: int | None = None
    items_only: bool = False

    @property
    def cutoff(self) -> datetime:
        return start_of(self.as_of + DAY)


def _controlled(user: User, scope: TaskScope) -> QuerySet[Task]:
    tasks = visible_tasks(user).filter(created_at__lt=scope.cutoff).exclude(role=Task.Role.INFORMATION)
    if scope.items_only:
        tasks = tasks.filter(level=1, role=Task.Role.LEAD)
    if scope.executor is not None:
        tasks = tasks.filter(appointed=scope.executor)
    if scope.unit is not None:
        tasks = tasks.alias(unit=unit_as_of(scope.as_of)).filter(unit=scope.unit)
    return tasks


def _under_review(cutoff: datetime) -> set[int]:
    """The tasks whose report waited for a decision then. A handover takes the report along to a newer task."""
    waiting = Report.objects.filter(Q(decided_at=None) | Q(decided_at__gte=cutoff), made_at__lt=cutoff)
    tasks = set(waiting.values_list("task", flat=True))
    while newer := dict(Task.objects.filter(among(tasks), created_at__gte=cutoff).values_list("id", "replaces")):
        tasks = tasks - newer.keys() | set(filter(None, newer.values()))
    return tasks


def tasks_as_of(user: User, scope: TaskScope, *, unfinished_only: bool = False) -> QuerySet[Task]:
    """The tasks that count, each with the term that it had then (`due_then`) and its `outcome`."""
    cutoff, span = scope.cutoff, (scope.period.first, scope.period.last)
    closed = Q(closed_at__lt=cutoff)
    moved_later = Extension.objects.filter(state=Extension.State.GRANTED, decided_at__gte=cutoff)
    former_term = moved_later.filter(task=OuterRef("pk")).order_by("decided_at", "id").values("old_due_on")[:1]

    controlled = [state for state in Task.State if state != Task.State.ARCHIVED]
    # Narrows by index first; `due_then` below is the exact test.
    moved_out = moved_later.filter(old_due_on__range=span, task__isnull=False).values_list("task", flat=True)
    counted = ~closed if unfinished_only else ~closed | ENDED
    near = Q(counted, state__in=controlled, due_on__range=span) | (counted & among(moved_out))
    return (
        _controlled(user, scope)
        .filter(near)
        .annotate(due_then=Case(When(closed, then=F("due_on")), default=Coalesce(Subquery(former_term), "due_on")))
        .filter(due_then__range=span)
        .annotate(
            outcome=Case(
                When(closed & FROM_ABOVE, then=Value("closed")),
                When(closed & finished_in_time(scope.period), then=Value("on_time")),
                When(closed, then=Value("late")),
                When(returned_at__lt=cutoff, then=Value("returned")),
                When(among(_under_review(cutoff)), then=Value("review")),
                When(due_then__lt=scope.as_of, then=Value("overdue")),
                default=Value("running"),
            )
        )
    )


def discipline_report(user: User, scope: TaskScope, by: str) -> ReportData:
    """`by` is "executor" or "unit"."""
    timeline, units_of = period_rows(scope.period), defaultdict[int, set[int]](set)
    counts = defaultdict[int, Counts](Counter)
    for party, unit, part, outcome, count in _counts(user, scope):
        if count:
            counts[unit if by == "unit" else party][outcome] += count
            timeline[part].counts[outcome] += count
            units_of[party] |= {unit} - {party}
    rows = unit_rows(counts) if by == "unit" else _executor_rows(counts, units_of)
    return ReportData(summed(_("Total"), timeline), rows, timeline)


def _counts(user: User, scope: TaskScope) -> Iterator[tuple[int, int, int, str, int]]:
    """(party, unit, part of the period, outcome, count). Most tasks were done by then, and need no looking back."""
    period, closed, task_unit = scope.period, Q(closed_at__lt=scope.cutoff), unit_as_of(scope.as_of)
    done = _controlled(user, scope).filter(closed, ENDED, due_on__range=(period.first, period.last))
    groups = done.annotate(unit=task_unit, part=part_number(period, "due_on")).order_by()
    for party, unit, part, count, from_above, in_time in groups.values_list("appointed", "unit", "part").annotate(
        all=Count("id"),
        from_above=Count("id", filter=FROM_ABOVE),
        in_time=Count("id", filter=~FROM_ABOVE & finished_in_time(period)),
    ):
        yield party, unit, part, "closed", from_above
        yield party, unit, part, "on_time", in_time
        yield party, unit, part, "late", count - from_above - in_time
    last_days = [one.last for one in period.parts().values()]
    unfinished = tasks_as_of(user, scope, unfinished_only=True).annotate(unit=task_unit).order_by()
    by_outcome = unfinished.values_list("appointed", "unit", "due_then", "outcome")
    for party, unit, due, outcome, count in by_outcome.annotate(Count("id")):
        yield party, unit, bisect_left(last_days, due), outcome, count


def _executor_rows(by_party: dict[int, Counts], units_of: dict[int, set[int]]) -> list[Row]:
    names = unit_names(set().union(*units_of.values()))
    parties = Party.objects.filter(pk__in=by_party).order_by("key", "id").values_list("id", "name")
    return [
        Row(name, by_party[pk], {"executor": pk}, ", ".join(sorted(names[one] for one in units_of[pk] if one in names)))
        for pk, name in parties
    ]
