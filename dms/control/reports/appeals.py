"""The review of citizens' appeals registered in a period."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Case, Count, OuterRef, Q, QuerySet, Subquery, TextChoices, Value, When
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from dms.control.reports.periods import DAY, Period, part_number, start_of
from dms.control.reports.rows import (
    NONE,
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
from dms.documents.actions.refiling import filings_as_of
from dms.documents.models import Document, Journal, Rubric
from dms.documents.models.cards import Result
from dms.documents.visibility import visible_to
from dms.people.models import User
from dms.resolutions.models import Task

UNDECIDED = "undecided"
RESULTS = [*Result.choices, (UNDECIDED, gettext_lazy("No result yet"))]


class Progress(TextChoices):
    ON_TIME = "on_time", pgettext_lazy("figure", "On time")
    LATE = "late", pgettext_lazy("figure", "Late")
    OVERDUE = "overdue", pgettext_lazy("figure", "Overdue")
    RUNNING = "running", gettext_lazy("Not yet due")
    UNKNOWN = "unknown", gettext_lazy("Term unknown")


@dataclass(frozen=True)
class Scope:
    period: Period
    unit: int | None = None


@dataclass
class Review(Report):
    # When the rows are rubrics they count questions, and one appeal may raise several.
    questions: Row | None = None


def appeals_in(user: User, scope: Scope) -> QuerySet[Document]:
    """Each with its `lead`, the party that answers for it, and its `outcome` today."""
    dropped = [Task.State.REPLACED, Task.State.CANCELLED, Task.State.RETURNED]
    leads = Task.objects.filter(document=OuterRef("pk"), level=1, role=Task.Role.LEAD).exclude(state__in=dropped)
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
            lead=Subquery(leads.order_by("resolution", "item", "id").values("appointed")[:1]),
            outcome=Case(
                When(completed & finished_in_time(scope.period), then=Value("on_time")),
                When(completed, then=Value("late")),
                When(state=Document.State.OPEN, due_on__lt=timezone.localdate(), then=Value("overdue")),
                When(state=Document.State.OPEN, then=Value("running")),
                default=Value("unknown"),
            ),
        )
    )
    if scope.unit is None:
        return appeals
    of_unit = Q(lead__in=parties_of_unit(scope.unit))
    return appeals.filter(of_unit | Q(lead=None) if scope.unit == NONE else of_unit)


def _questions(appeals: QuerySet[Document], period: Period, national: bool) -> Iterator[tuple[int, int, str]]:
    """(document, rubric, result) as the rubric list stood when the period ended. No rubric is one question."""
    unfiled = set(appeals.values_list("id", flat=True))
    mapped = dict(Rubric.objects.exclude(maps_to=None).values_list("id", "maps_to") if national else ())
    for document, rubric, result in filings_as_of(appeals.values("id"), period.last):  # type: ignore[arg-type]
        yield document, mapped.get(rubric) or rubric, result or UNDECIDED
        unfiled.discard(document)
    yield from ((document, NONE, UNDECIDED) for document in unfiled)


def raising(
    appeals: QuerySet[Document], period: Period, rubric: int | None, result: str, *, national: bool
) -> QuerySet[Document]:
    """The appeals behind a figure of the table by rubric."""
    questions = _questions(appeals, period, national)
    return appeals.filter(
        among({pk for pk, under, decided in questions if rubric in (None, under) and result in ("", decided)})
    )


def appeals_review(user: User, scope: Scope, by: str) -> Review:
    """`by` is "rubric", "national", "unit" or "period"."""
    appeals = appeals_in(user, scope).order_by()
    timeline = period_rows(scope.period)
    by_party = defaultdict[int | None, Counts](Counter)
    groups = appeals.annotate(part=part_number(scope.period, "registered_at", moments=True))
    for group in groups.values("part", "outcome", *(["lead"] if by == "unit" else [])).annotate(count=Count("id")):
        by_party[group.get("lead")][group["outcome"]] += group["count"]
        timeline[group["part"]].counts[group["outcome"]] += group["count"]
    total = summed(_("Total"), timeline)
    if by in ("unit", "period"):
        return Review(total, unit_rows(by_party) if by == "unit" else timeline, timeline)
    rows = _rubric_rows(_questions(appeals, scope.period, by == "national"))
    return Review(total, rows, timeline, summed(_("Total"), rows))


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
