"""When open work will end, and how likely it is to miss its deadline."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING

from django.utils import timezone

from dms.documents.models import Document
from dms.resolutions.models import Task
from recommender.data.cards import days_allowed, in_days
from recommender.data.documents import task_cases
from recommender.learning.cases import Case, question

if TYPE_CHECKING:
    from recommender.serving.engine import Engine

AT_RISK = 0.4
LONGEST_FORECAST = 36_500


@dataclass(frozen=True)
class CompletionForecast:
    # The 10th, 50th and 90th percentiles. None for work that has outlasted nearly all experience.
    days: tuple[date, date, date] | None
    due_on: date | None
    # None without a deadline, and once the deadline has passed.
    risk: float | None

    @property
    def at_risk(self) -> bool:
        return (self.risk or 0) >= AT_RISK


def forecasts(
    engine: "Engine", of: str, cases: Sequence[Case], deadlines: Sequence[date | None]
) -> list[CompletionForecast]:
    """For documents or tasks that are still open, given how long they have already taken."""
    asked = [question(case, "days", case.above if of == "task" else case.above[:1]) for case in cases]
    if not (curves := engine.curves(of, asked)):
        return []
    now, found = in_days(timezone.now()), []
    for case, curve, due_on in zip(cases, curves, deadlines, strict=True):
        start, elapsed = datetime.fromtimestamp(case.at * 86400, UTC), now - case.at
        allowed, days = days_allowed(start, due_on), None
        if forecast := curve.forecast(elapsed):
            low, middle, high = (_day(max(case.at + min(one, LONGEST_FORECAST), now)) for one in forecast)
            days = low, middle, high
        found.append(
            CompletionForecast(
                days, due_on, curve.risk(allowed, elapsed) if allowed is not None and allowed > elapsed else None
            )
        )
    return found


def _day(at: float) -> date:
    return timezone.localdate(datetime.fromtimestamp(at * 86400, UTC))


def document_forecasts(engine: "Engine", cases: Sequence[Case]) -> dict[int, CompletionForecast]:
    cases = [case for case in cases if case.is_open]
    due = dict(Document.objects.filter(pk__in=[case.id for case in cases]).values_list("id", "due_on"))
    found = forecasts(engine, "document", cases, [due.get(case.id) for case in cases])
    return dict(zip((case.id for case in cases), found, strict=False))


def task_forecasts(engine: "Engine", cards: Sequence[Case]) -> dict[int, tuple[int, CompletionForecast]]:
    """By the id of each open task on these cards: its document's id and its completion."""
    open_tasks = Task.objects.filter(document__in=[card.id for card in cards], state=Task.State.OPEN)
    due = dict(open_tasks.values_list("id", "due_on"))
    tasks = {pk: case for pk, case in task_cases(cards).items() if pk in due} if due else {}
    found = forecasts(engine, "task", list(tasks.values()), [due[pk] for pk in tasks])
    return {pk: (case.id, completion) for (pk, case), completion in zip(tasks.items(), found, strict=False)}
