"""The background jobs, run in this process. They also give the pages something to show."""

import statistics
import time
from collections.abc import Callable
from datetime import timedelta

from django.db.models import DateField, DateTimeField, ExpressionWrapper, F
from django.db.models.functions import Cast

from dms.db.bulk import vacuum
from dms.documents.models import Document
from dms.jobs.runner import run_now
from dms.people.models import operator
from dms.resolutions.models import Task
from recommender.apps import ASSESS_RISKS
from recommender.evaluation.apps import EVALUATE
from rubrics.ontology.actions.proposals import accept_proposals
from rubrics.ontology.apps import CLASSIFY, INDEX, PROPOSE
from rubrics.ontology.models import Concept
from rubrics.ontology.selectors import index_is_behind, open_proposals

TERM = timedelta(days=14)


def timed(name: str, work: Callable[[], object], repeats: int = 1) -> float:
    """Prints the medians of wall and CPU time, and returns the latter."""
    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    print(f"{name:<64}{statistics.median(walls):8.3f} s wall{statistics.median(cpus):8.3f} s CPU", flush=True)
    return statistics.median(cpus)


def give_terms() -> None:
    """Without terms the reports and the lists of overdue work would be empty, and so too quick."""
    for model, start in ((Document, "registered_at"), (Task, "created_at")):
        end = ExpressionWrapper(F(start) + TERM, DateTimeField())
        model.objects.filter(due_on=None).update(due_on=Cast(end, DateField()))
    vacuum()


def build_ontology() -> None:
    """Accept a concept and a class for every rubric and kind, and index the archive."""
    if not Concept.objects.exists():
        timed("Propose concepts", lambda: run_now(PROPOSE))
        accept_proposals(operator(), open_proposals().exclude(source="term"))
    if index_is_behind():
        timed("Index the archive", lambda: run_now(INDEX))
    timed("Classify the archive", lambda: run_now(CLASSIFY))


def every_job() -> None:
    give_terms()
    build_ontology()
    timed("Assess the risks of open work", lambda: run_now(ASSESS_RISKS))
    timed("Evaluate the suggestions", lambda: run_now(EVALUATE))
