"""Numbers of documents over time."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils import timezone

from dms.documents.models import Document, Rubric
from dms.documents.visibility import visible_to
from dms.people.models import User
from dms.web.charts import Chart, bar_chart

MOST_COLUMNS = 36


@dataclass
class Trend:
    # The first month of each period, and the counts of each series.
    periods: list[str]
    series: dict[str, list[int]]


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


def trend_chart(found: Trend) -> Chart | None:
    return bar_chart(found.periods, found.series) if any(map(any, found.series.values())) else None
