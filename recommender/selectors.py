"""Reads for the pages and REST: methods, runs, work at risk, and how often suggestions were taken."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Count, DateField, Exists, OuterRef, Prefetch, Q, QuerySet
from django.db.models.functions import Coalesce, TruncMonth
from django.utils import timezone

from dms.documents.models import Document, Filing
from dms.documents.visibility import learnable, visible_to
from dms.jobs.models import Job
from dms.people.models import User
from dms.resolutions.models import Task
from dms.resolutions.selectors import visible_tasks
from recommender.apps import TRAIN
from recommender.data.documents import MISTAKEN
from recommender.methods import METHODS, OWN_METHOD
from recommender.models import TASK_NAMES, ChosenMethod, Risk, Shown, serving_version
from recommender.wording import target_names, topic_names

RUNS_SHOWN = 25


@dataclass(frozen=True)
class Rate:
    task: str
    month: date
    shown: int
    accepted: int

    @property
    def share(self) -> float:
        return self.accepted / self.shown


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


def methods_for(task: str) -> list[str]:
    return [OWN_METHOD, *(name for name, method in METHODS.items() if method.servable and task in method.tasks)]


def chosen_methods() -> dict[str, str]:
    return dict.fromkeys(TASK_NAMES, OWN_METHOD) | dict(ChosenMethod.objects.values_list("task", "method"))


def latest_runs() -> QuerySet[Job]:
    return Job.objects.filter(kind=TRAIN).order_by("-id")[:RUNS_SHOWN]


def has_forecasts() -> bool:
    version = serving_version()
    return version is not None and "days" in version.methods


def risks_for(user: User) -> QuerySet[Risk]:
    """Work that has ended, been given another deadline or become overdue drops out at once."""
    documents = visible_to(user).filter(pk=OuterRef("document"), state=Document.State.OPEN)
    task_stands = Task.objects.filter(pk=OuterRef("task"), state=Task.State.OPEN, due_on=OuterRef("due_on"))
    stands = Q(Exists(documents.filter(due_on=OuterRef("due_on"))), task=None) | Q(
        Exists(task_stands), Exists(documents)
    )
    working = visible_tasks(user).filter(state=Task.State.OPEN).exclude(role=Task.Role.INFORMATION)
    tasks = Prefetch(
        "document__tasks", working.select_related("appointed").order_by("level", "id"), to_attr="open_tasks"
    )
    risks = Risk.objects.filter(stands, due_on__gte=timezone.localdate())
    return risks.select_related("document", "task__appointed").prefetch_related(tasks)


def feature_importances() -> dict[str, list[tuple[str, float]]]:
    """For each model in service, its signals with their shares of one, largest first."""
    version, models, topics = serving_version(), target_names(), topic_names()
    return {
        models[target]: sorted(
            ((topics[topic], share) for topic, share in shares.items() if topic in topics), key=lambda one: -one[1]
        )
        for target, shares in (version.importances if version else {}).items()
        if shares
    }
