"""A suggestion in plain words and pictures."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Any

from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.documents.models import Document, Rubric
from dms.documents.visibility import learnable, visible_to
from dms.people.models import User
from dms.web.charts import Chart, bar_chart, scatter_chart
from rubrics.deciding import evidence_for
from rubrics.models import Group, Suggestion

EXAMPLES = 5
MOST_COLUMNS = 36
# With this share of late replies, the paper's condition that they stay within their term is in doubt.
MOSTLY_LATE = 0.5

Change = Suggestion.Change


@dataclass
class Trend:
    # The first month of each period, and the counts of each series.
    periods: list[str]
    series: dict[str, list[int]]


def group_label(group: Group) -> str:
    return group.title or _("not named yet")


def headline(suggestion: Suggestion) -> str:
    first, second, *_rest = [*(rubric.name for rubric in suggestion.rubrics.all()), "…", "…"]
    wording = {
        Change.JUNCTION: _("Add a rubric between “%(first)s” and “%(second)s”"),
        Change.SPLIT: _("Split “%(first)s”"),
        Change.NEW: _("Add a rubric: %(name)s"),
        Change.RETIRE: _("Retire “%(first)s”"),
        Change.MERGE: _("Merge “%(first)s” and “%(second)s”"),
    }
    name = group_label(suggestion.groups.all()[0])
    return wording[Change(suggestion.change)] % {"first": first, "second": second, "name": name}


def explanation(suggestion: Suggestion) -> str:
    facts = suggestion.facts
    figures = {name: round(value) for name, value in facts.items()}
    figures |= {"percent": round(100 * facts.get("overlap", facts.get("separation", 0)))}
    wording = {
        Change.JUNCTION: _(
            "Documents that speak of both subjects at once have begun to arrive. "
            "Whichever rubric they get, half of the question goes to the wrong place."
        ),
        Change.SPLIT: _(
            "The rubric holds two groups of documents that use different words. "
            "They are %(percent)d%% as far apart as two unrelated rubrics."
        ),
        Change.NEW: _(
            "These documents resemble each other and arrived lately. "
            "There was hardly anything like them before, and no rubric was made for them."
        ),
        Change.RETIRE: _(
            "Days since documents stopped coming: %(quiet_days)d. At the former pace there would have been "
            "about %(expected)d in that time, and there were %(strays)d. No season explains so long a silence."
        ),
        Change.MERGE: _(
            "The texts do not tell these rubrics apart: their documents are %(percent)d%% as like those "
            "of the other rubric as those of their own."
        ),
    }
    return wording[Change(suggestion.change)] % figures


def mostly_late(suggestion: Suggestion) -> bool:
    return suggestion.change != Change.RETIRE and suggestion.facts.get("late", 0) >= MOSTLY_LATE


def groups_of(user: User, suggestion: Suggestion) -> list[dict[str, Any]]:
    evidence = evidence_for(user).select_related("document__body").order_by("id")
    return [
        {
            "group": group,
            "count": evidence.filter(group=group).count(),
            "examples": [one.document for one in evidence.filter(group=group)[:EXAMPLES]],
        }
        for group in suggestion.groups.all()
    ]


def _month(number: int) -> datetime:
    return datetime(number // 12, number % 12 + 1, 1, tzinfo=timezone.get_current_timezone())


def trend(user: User, series: Mapping[str, QuerySet[Document]]) -> Trend:
    """Documents by month, or by several months, over the whole archive."""
    dates = Document.objects.filter(registered_at__lte=timezone.now())
    ends = [dates.aggregate(end=end("registered_at"))["end"] for end in (Min, Max)]
    if ends[0] is None:
        return Trend([], {})
    first, last = (moment.year * 12 + moment.month - 1 for moment in map(timezone.localtime, ends))
    step = next((months for months in (1, 3) if last - first < months * MOST_COLUMNS), 12)
    edges = [_month(number) for number in range(first - first % step, last + step + 1, step)][-MOST_COLUMNS - 1 :]
    periods = {
        f"period{index}": Count("id", filter=Q(registered_at__gte=start, registered_at__lt=end))
        for index, (start, end) in enumerate(pairwise(edges))
    }
    counts = {name: list((visible_to(user) & some).aggregate(**periods).values()) for name, some in series.items()}
    return Trend([f"{start:%m.%Y}" for start in edges[:-1]], counts)


def volume_of(user: User, rubric: Rubric) -> Trend:
    return trend(user, {rubric.name: Document.objects.filter(filings__rubric=rubric)})


def trend_of(user: User, suggestion: Suggestion) -> Trend:
    if not suggestion.regroupable:
        # In the picture's order, so that a rubric has one colour in both charts.
        places = {series["rubric"]: place for place, series in enumerate(suggestion.picture)}
        rubrics = sorted(suggestion.rubrics.all(), key=lambda one: places.get(one.pk, 0))
        return trend(user, {one.name: learnable().filter(filings__rubric=one) for one in rubrics})
    groups = zip(_labels(suggestion), suggestion.groups.all(), strict=True)
    return trend(user, {label: learnable().filter(pk__in=group.evidence.values("document")) for label, group in groups})


def trend_chart(found: Trend) -> Chart | None:
    return bar_chart(found.periods, found.series) if any(map(any, found.series.values())) else None


def _labels(suggestion: Suggestion) -> list[str]:
    labels = [group_label(group) for group in suggestion.groups.all()]
    return labels if len(set(labels)) == len(labels) else [f"{place + 1}: {one}" for place, one in enumerate(labels)]


def picture_of(user: User, suggestion: Suggestion) -> list[dict[str, Any]]:
    """Named series of points. `x` and `y` are a document's likeness to the first and the second series, in percent."""
    ids = [pk for series in suggestion.picture for pk, _x, _y in series["points"]]
    numbers = dict((visible_to(user) & learnable()).filter(pk__in=ids).values_list("id", "number"))
    rubrics = Rubric.objects.in_bulk([series["rubric"] for series in suggestion.picture if series["rubric"]])
    labels = iter(_labels(suggestion))
    return [
        {
            "name": str(rubrics.get(series["rubric"], "…")) if series["rubric"] else next(labels),
            "points": [
                {"document": pk, "number": numbers[pk], "x": x, "y": y}
                for pk, x, y in series["points"]
                if pk in numbers
            ],
        }
        for series in suggestion.picture
    ]


def picture_chart(picture: list[dict[str, Any]]) -> Chart:
    groups = {one["name"]: [(dot["x"], dot["y"], dot["number"]) for dot in one["points"]] for one in picture}
    return scatter_chart(groups, diagonal=True)
