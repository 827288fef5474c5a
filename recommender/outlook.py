"""When open work will end, and how likely it is to miss its term."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from dms.db.transaction import change
from dms.documents.models import Document
from dms.documents.visibility import visible_to
from dms.jobs.kinds import Progress
from dms.people.models import User, operator
from dms.resolutions.models import Task
from recommender.archive import CHUNK, cases_of, days_allowed, in_days, task_cases
from recommender.learning.cases import Case, question
from recommender.models import Risk, serving_version
from recommender.serving import serving_engine

if TYPE_CHECKING:
    from recommender.engine import Engine

AT_RISK = 0.4
LONGEST_FORECAST = 36_500


@dataclass(frozen=True)
class Outlook:
    # The 10th, 50th and 90th percentiles. None for work that has outlasted nearly all experience.
    days: tuple[date, date, date] | None
    due_on: date | None
    # None without a term, and once the term has passed.
    risk: float | None

    @property
    def at_risk(self) -> bool:
        return (self.risk or 0) >= AT_RISK


def outlooks(engine: "Engine", of: str, cases: Sequence[Case], terms: Sequence[date | None]) -> list[Outlook]:
    """For documents or tasks that are still open, given how long they have already taken."""
    asked = [question(case, "days", case.above if of == "task" else case.above[:1]) for case in cases]
    if not (curves := engine.curves(of, asked)):
        return []
    now, found = in_days(timezone.now()), []
    for case, curve, due_on in zip(cases, curves, terms, strict=True):
        start, elapsed = datetime.fromtimestamp(case.at * 86400, UTC), now - case.at
        term, days = days_allowed(start, due_on), None
        if forecast := curve.forecast(elapsed):
            low, middle, high = (_day(max(case.at + min(one, LONGEST_FORECAST), now)) for one in forecast)
            days = low, middle, high
        found.append(Outlook(days, due_on, curve.risk(term, elapsed) if term is not None and term > elapsed else None))
    return found


def _day(at: float) -> date:
    return timezone.localdate(datetime.fromtimestamp(at * 86400, UTC))


def document_outlooks(engine: "Engine", cases: Sequence[Case]) -> dict[int, Outlook]:
    cases = [case for case in cases if case.is_open]
    due = dict(Document.objects.filter(pk__in=[case.id for case in cases]).values_list("id", "due_on"))
    found = outlooks(engine, "document", cases, [due.get(case.id) for case in cases])
    return dict(zip((case.id for case in cases), found, strict=False))


def task_outlooks(engine: "Engine", cards: Sequence[Case]) -> dict[int, tuple[int, Outlook]]:
    """By the id of each open task on these cards: its document's id and its outlook."""
    open_tasks = Task.objects.filter(document__in=[card.id for card in cards], state=Task.State.OPEN)
    due = dict(open_tasks.values_list("id", "due_on"))
    tasks = {pk: case for pk, case in task_cases(cards).items() if pk in due} if due else {}
    found = outlooks(engine, "task", list(tasks.values()), [due[pk] for pk in tasks])
    return {pk: (case.id, outlook) for (pk, case), outlook in zip(tasks.items(), found, strict=False)}


def has_forecasts() -> bool:
    version = serving_version()
    return version is not None and "days" in version.methods


def assess_risks(progress: Progress) -> dict[str, int]:
    """Rebuild the list of work at risk."""
    engine, risks, today = serving_engine(), [], timezone.localdate()
    if engine is None:
        return {"at_risk": 0}
    running = Task.objects.filter(state=Task.State.OPEN, due_on__gte=today).values("document")
    watched = visible_to(operator()).filter(Q(due_on__gte=today) | Q(pk__in=running), state=Document.State.OPEN)
    ids = list(watched.values_list("id", flat=True))
    for start in range(0, len(ids), CHUNK):
        progress(start / len(ids), "")
        cases = list(cases_of(Document.objects.filter(pk__in=ids[start : start + CHUNK])))
        documents = document_outlooks(engine, cases)
        risks += [_risk(pk, None, outlook) for pk, outlook in documents.items() if outlook.at_risk]
        for task, (pk, outlook) in task_outlooks(engine, cases).items():
            # A task that shares its document's term and its risk would only repeat it.
            whole = documents.get(pk, replace(outlook, risk=None))
            if outlook.at_risk and not (whole.at_risk and whole.due_on == outlook.due_on):
                risks.append(_risk(pk, task, outlook))
    with change():
        Risk.objects.all().delete()
        Risk.objects.bulk_create(risks, batch_size=CHUNK)
    return {"at_risk": len(risks)}


def _risk(document: int, task: int | None, outlook: Outlook) -> Risk:
    assert outlook.due_on is not None and outlook.risk is not None
    expected_on = outlook.days[1] if outlook.days else None
    return Risk(document_id=document, task_id=task, due_on=outlook.due_on, chance=outlook.risk, expected_on=expected_on)


def risks_for(user: User) -> QuerySet[Risk]:
    """Work that has ended, been given another term or become overdue drops out at once."""
    documents = visible_to(user).filter(pk=OuterRef("document"), state=Document.State.OPEN)
    task_stands = Task.objects.filter(pk=OuterRef("task"), state=Task.State.OPEN, due_on=OuterRef("due_on"))
    stands = Q(Exists(documents.filter(due_on=OuterRef("due_on"))), task=None) | Q(
        Exists(task_stands), Exists(documents)
    )
    return Risk.objects.filter(stands, due_on__gte=timezone.localdate()).select_related("document", "task__appointed")
