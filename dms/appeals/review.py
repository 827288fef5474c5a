"""The review of citizens' appeals registered in a period."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import (
    BigIntegerField,
    Case,
    Count,
    Exists,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextChoices,
    Value,
    When,
)
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from dms.appeals.classifier import national_code
from dms.appeals.models import Particulars, Reception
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
from dms.documents.models import Document, Journal, Link, Rubric
from dms.documents.models.cards import Result
from dms.documents.models.deadlines import overdue_now
from dms.documents.visibility import visible_to
from dms.people.models import Correspondent, User
from dms.resolutions.models import Task

UNDECIDED = "undecided"
RESULTS = [*Result.choices, (UNDECIDED, gettext_lazy("No result yet"))]


class AppealOutcome(TextChoices):
    ON_TIME = "on_time", pgettext_lazy("figure", "On time")
    LATE = "late", pgettext_lazy("figure", "Late")
    OVERDUE = "overdue", pgettext_lazy("figure", "Overdue")
    RUNNING = "running", gettext_lazy("Not yet due")
    UNKNOWN = "unknown", gettext_lazy("Deadline unknown")


class Trait(TextChoices):
    ORAL = "oral", pgettext_lazy("appeals", "Oral")
    WRITTEN = "written", pgettext_lazy("appeals", "Written")
    REPEAT = "repeat", pgettext_lazy("appeals", "Repeat")
    COLLECTIVE = "collective", pgettext_lazy("appeals", "Collective")
    ANONYMOUS = "anonymous", pgettext_lazy("appeals", "With no applicant named")
    REPORT_EXPECTED = "report_expected", pgettext_lazy("appeals", "The forwarder expects a report")


def _marked(**particulars: bool) -> Q:
    return Q(pk__in=Particulars.objects.filter(**particulars).values("pk"))


def _having(user: User, trait: str) -> Q:
    oral = Q(pk__in=Reception.objects.values("pk"))
    collective = Q(pk__in=Document.co_applicants.through.objects.values("document"))
    collective |= _marked(was_collective=True)
    repeats = Link.objects.filter(Exists(visible_to(user).filter(pk=OuterRef("target"))), type=Link.Type.REPEAT)
    conditions: dict[str, Q] = {
        Trait.ORAL: oral,
        Trait.WRITTEN: ~oral,
        Trait.REPEAT: Q(pk__in=repeats.values("source")),
        Trait.COLLECTIVE: collective,
        Trait.ANONYMOUS: Q(correspondent=None) & ~collective & ~_marked(was_signed=True),
        Trait.REPORT_EXPECTED: _marked(report_expected=True),
    }
    return conditions[trait]


@dataclass(frozen=True)
class AppealScope:
    period: DateRange
    unit: int | None = None
    # The id of the body that forwarded them, or NONE for those that came directly.
    source: int | None = None
    trait: str = ""


@dataclass
class AppealsReview(ReportData):
    # When the rows are rubrics they count questions, and one appeal may raise several.
    questions: Row | None = None
    # The names of the rows that have no code of the national classifier.
    unmapped: list[str] = field(default_factory=list)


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
    if scope.source is not None:
        appeals = appeals.filter(particulars__forwarder=scope.source or None)
    if scope.trait:
        appeals = appeals.filter(_having(user, scope.trait))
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
    """`by` is "rubric", "national", "unit", "source", "trait" or "period". Each row has its `last_year`."""
    earlier = replace(scope, period=scope.period.year_before())
    review, before = _review(user, scope, by), _review(user, earlier, by)
    _compare(review.total, before.total.counts, earlier.period)
    if review.questions and before.questions:
        _compare(review.questions, before.questions.counts, earlier.period)
        review.unmapped = _unmapped(review.rows)
    if by == "period":
        for row, part in zip(review.rows, scope.period.parts().values(), strict=True):
            then = replace(scope, period=part.year_before())
            _compare(row, _by_outcome(appeals_in(user, then)), then.period)
        return review
    now, then_rows = ({tuple(row.filters.items()): row for row in one.rows} for one in (review, before))
    review.rows += [replace(row, counts=Counter()) for key, row in then_rows.items() if key not in now]
    for row in review.rows:
        same = then_rows.get(tuple(row.filters.items()))
        _compare(row, same.counts if same else Counter(), earlier.period)
    return review


def _compare(row: Row, counts: Counts, period: DateRange) -> None:
    row.last_year = Row(row.name, counts, row.filters | {"first": period.first, "last": period.last})


def _by_outcome(appeals: QuerySet[Any]) -> Counts:
    return Counter(dict(appeals.order_by().values_list("outcome").annotate(Count("id"))))


def _review(user: User, scope: AppealScope, by: str) -> AppealsReview:
    appeals = appeals_in(user, scope).order_by()
    timeline = period_rows(scope.period)
    grouped = defaultdict[int, Counts](Counter)
    keys = {"unit": _unit_of_lead(), "source": Coalesce("particulars__forwarder", NONE, output_field=BigIntegerField())}
    groups = appeals.annotate(
        part=part_number(scope.period, "registered_at", moments=True), key=keys.get(by, Value(NONE))
    )
    for group in groups.values("part", "outcome", "key").annotate(count=Count("id")):
        grouped[group["key"]][group["outcome"]] += group["count"]
        timeline[group["part"]].counts[group["outcome"]] += group["count"]
    total = summed(_("Total"), timeline)
    match by:
        case "period":
            rows = timeline
        case "unit":
            rows = unit_rows(grouped)
        case "source":
            rows = _source_rows(grouped)
        case "trait":
            traits = [one for one in Trait if scope.trait in ("", one)] if total.total else []
            rows = [
                Row(str(one.label), _by_outcome(appeals.filter(_having(user, one))), {"trait": one.value})
                for one in traits
            ]
        case _:
            rows = _rubric_rows(_questions(appeals, scope.period, by == "national"))
            return AppealsReview(total, rows, timeline, summed(_("Total"), rows))
    return AppealsReview(total, rows, timeline)


def _source_rows(counts: dict[int, Counts]) -> list[Row]:
    names = dict(Correspondent.objects.filter(pk__in=counts).values_list("id", "name"))
    rows = [Row(names.get(pk) or _("Directly from the citizen"), counts[pk], {"source": pk}) for pk in counts]
    return sorted(rows, key=lambda row: (-row.total, row.name))


def _unmapped(rows: list[Row]) -> list[str]:
    rubrics = Rubric.objects.select_related("maps_to").in_bulk([row.filters["rubric"] for row in rows])
    return [row.name for row in rows if (rubric := rubrics.get(row.filters["rubric"])) and not national_code(rubric)]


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
