"""The review of citizens' appeals registered in a period."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Case, Count, OuterRef, Q, QuerySet, Subquery, TextChoices, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from dms.control.reports.periods import DAY, DateRange, part_number, start_of
from dms.control.reports.rows import (
    NONE,
    Counts,
    ReportData,
    Row,
    finished_in_time,
    period_rows,
    summed,
)
from dms.control.reports.units import unit_of_task, unit_rows
from dms.db.bulk import among
from dms.documents.actions.refiling import filings_as_of
from dms.documents.models import Document, Journal, Rubric
from dms.documents.models.cards import Result
from dms.documents.models.deadlines import overdue_now
from dms.documents.visibility import visible_to
from dms.people.models import User
from dms.resolutions.models import Task

UNDECIDED = "undecided"
RESULTS = [*Result.choices, (UNDECIDED, gettext_lazy("No result yet"))]


class AppealOutcome(TextChoices):
    ON_TIME = "on_time", pgettext_lazy("figure", "On time")
    LATE = "late", pgettext_lazy("figure", "Late")
    OVERDUE = "overdue", pgettext_lazy("figure", "Overdue")
    RUNNING = "running", gettext_lazy("Not yet due")
    UNKNOWN = "unknown", gettext_lazy("Term unknown")


@dataclass(frozen=True)
class AppealScope:
    period: DateRange
    unit: int | None = None


@dataclass
class AppealsReview(ReportData):
    # When the rows are rubrics they count questions, and one appeal may raise several.
    questions: Row | None = None


class Question(NamedTuple):
    """One rubric of an appeal, as a row of a list."""

    document: int
    number: str
    registered_at: datetime
    summary: str
    correspondent: str | None
    rubric: int
    rubric_name: str
    result: str


def _unit_of_lead() -> Coalesce:
    """The unit that answers for an appeal: that of the first item's lead."""
    dropped = [Task.State.REPLACED, Task.State.CANCELLED, Task.State.RETURNED]
    leads = Task.objects.filter(document=OuterRef("pk"), level=1, role=Task.Role.LEAD).exclude(state__in=dropped)
    units = leads.annotate(unit=unit_of_task()).order_by("resolution", "item", "id").values("unit")
    return Coalesce(Subquery(units[:1]), NONE)


def appeals_in(user: User, scope: AppealScope) -> QuerySet[Document]:
    """Each with its `outcome` today."""
    completed = Q(state=Document.State.COMPLETED, due_on__isnull=False)
    appeals = (
        visible_to(user)
        .filter(
            journal__in=list(Journal.objects.filter(type=Journal.Type.APPEALS).values_list("id", flat=True)),
            registered_at__gte=start_of(scope.period.first),
            registered_at__lt=start_of(scope.period.last + DAY),
        )
        .exclude(state__in=[Document.State.DRAFT, Document.State.ANNULLED])
        .annotate(
            outcome=Case(
                When(completed & finished_in_time(scope.period), then=Value("on_time")),
                When(completed, then=Value("late")),
                When(overdue_now(), then=Value("overdue")),
                When(state=Document.State.OPEN, then=Value("running")),
                default=Value("unknown"),
            ),
        )
    )
    return appeals if scope.unit is None else appeals.alias(unit=_unit_of_lead()).filter(unit=scope.unit)


def _questions(appeals: QuerySet[Document], period: DateRange, national: bool) -> Iterator[tuple[int, int, str]]:
    """(document, rubric, result) as the rubric list stood when the period ended. No rubric is one question."""
    unfiled = set(appeals.values_list("id", flat=True))
    mapped = dict(Rubric.objects.exclude(maps_to=None).values_list("id", "maps_to") if national else ())
    for document, rubric, result in filings_as_of(appeals.values("id"), period.last):  # type: ignore[arg-type]
        yield document, mapped.get(rubric) or rubric, result or UNDECIDED
        unfiled.discard(document)
    yield from ((document, NONE, UNDECIDED) for document in unfiled)


def questions_of(
    appeals: QuerySet[Document], period: DateRange, rubric: int | None, result: str, *, national: bool
) -> list[Question]:
    """The questions behind a figure of the table by rubric."""
    found = sorted(
        (pk, under, decided)
        for pk, under, decided in _questions(appeals, period, national)
        if rubric in (None, under) and result in ("", decided)
    )
    cards = Document.objects.filter(among(pk for pk, _rubric, _result in found))
    facts = {
        row[0]: row for row in cards.values_list("id", "number", "registered_at", "summary", "correspondent__name")
    }
    names = dict(Rubric.objects.values_list("id", "name")) | {NONE: _("No rubric")}
    return [Question(*facts[pk], under, names[under], decided) for pk, under, decided in found]


def appeals_review(user: User, scope: AppealScope, by: str) -> AppealsReview:
    """`by` is "rubric", "national", "unit" or "period"."""
    appeals = appeals_in(user, scope).order_by()
    timeline = period_rows(scope.period)
    by_unit = defaultdict[int, Counts](Counter)
    groups = appeals.annotate(
        part=part_number(scope.period, "registered_at", moments=True),
        unit=_unit_of_lead() if by == "unit" else Value(NONE),
    )
    for group in groups.values("part", "outcome", "unit").annotate(count=Count("id")):
        by_unit[group["unit"]][group["outcome"]] += group["count"]
        timeline[group["part"]].counts[group["outcome"]] += group["count"]
    total = summed(_("Total"), timeline)
    if by in ("unit", "period"):
        return AppealsReview(total, unit_rows(by_unit) if by == "unit" else timeline, timeline)
    rows = _rubric_rows(_questions(appeals, scope.period, by == "national"))
    return AppealsReview(total, rows, timeline, summed(_("Total"), rows))


def _rubric_rows(questions: Iterator[tuple[int, int, str]]) -> list[Row]:
    counts = defaultdict[int, Counts](Counter)
    for (rubric, result), count in Counter(question[1:] for question in questions).items():
        counts[rubric][result] = count
    rubrics = Rubric.objects.filter(pk__in=counts).order_by("key", "id").values_list("id", "name", "code")
    rows = [Row(name, counts[pk], {"rubric": pk}, code) for pk, name, code in rubrics]
    rows.sort(key=lambda row: -row.total)
    if NONE in counts:
        rows.append(Row(_("No rubric"), counts[NONE], {"rubric": NONE}))
    return rows
