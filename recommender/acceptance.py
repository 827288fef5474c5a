"""How often people took the first suggestion that they were shown."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Count, DateField, Exists, OuterRef, Q
from django.db.models.functions import Coalesce, TruncMonth
from django.http import HttpRequest

from dms.documents.models import Document, Filing
from dms.documents.visibility import learnable
from dms.resolutions.models import Task
from recommender.archive import MISTAKEN
from recommender.learning.cases import RANKING_TASKS
from recommender.models import Shown


@dataclass(frozen=True)
class Rate:
    task: str
    month: date
    shown: int
    accepted: int

    @property
    def share(self) -> float:
        return self.accepted / self.shown


def note_shown(document: Document, task: str, suggested: int, parent: Task | None = None) -> None:
    """Only the first showing counts: by a later one the model may have seen the answer."""
    shown = Shown(document=document, task=task, parent=parent.pk if parent else 0, suggested=suggested)
    Shown.objects.bulk_create([shown], ignore_conflicts=True)


def note_form(request: HttpRequest, document: Document, **signal: Any) -> None:
    from recommender.unsaved import ids_in

    for task in RANKING_TASKS:
        for suggested in ids_in(request.POST, f"shown_{task}")[:1]:
            note_shown(document, task, suggested)


def acceptance_rates() -> list[Rate]:
    """By task and month, oldest first, of the choices that have been made. One later corrected was not accepted."""
    filings = Filing.objects.filter(document=OuterRef("document"))
    tasks = Task.objects.alias(above=Coalesce("parent_id", 0, output_field=Task._meta.pk))
    tasks = tasks.filter(document=OuterRef("document"), above=OuterRef("parent"))
    documents = Document.objects.filter(pk=OuterRef("document"))
    outcomes = {
        "kind": (documents.exclude(kind=None), documents.filter(kind=OuterRef("suggested"))),
        "rubric": (filings, filings.filter(rubric=OuterRef("suggested"))),
        "executor": (tasks, tasks.exclude(state__in=MISTAKEN).filter(appointed=OuterRef("suggested"))),
    }
    rates = []
    for task, (made, taken) in outcomes.items():
        shown = Shown.objects.filter(Exists(made), Exists(learnable().filter(pk=OuterRef("document"))), task=task)
        months = shown.values(month=TruncMonth("at", output_field=DateField()))
        counted = months.annotate(shown=Count("id"), accepted=Count("id", filter=Q(Exists(taken))))
        rates += [Rate(task, **row) for row in counted]
    return sorted(rates, key=lambda rate: rate.month)
