"""Evaluations as background jobs."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.db.transaction import change
from dms.documents.visibility import learnable
from dms.history.actions import Action
from dms.jobs import queue
from dms.jobs.kinds import Progress
from dms.jobs.models import Job
from dms.jobs.queue import enqueue
from dms.people.models import Role, User
from dms.people.permissions import require_role
from recommender.archive import office_history
from recommender.evaluation.apps import COMPARE, EVALUATE, OWN, usual_methods
from recommender.evaluation.models import Evaluation
from recommender.methods import METHODS
from recommender.models import TASK_NAMES, serving_version

if TYPE_CHECKING:
    from recommender.evaluation.comparison import Comparison

REQUESTED = Action("evaluation.requested", _("Asked for an evaluation of suggestions"))


def latest_evaluation(all_methods: bool) -> Evaluation | None:
    return Evaluation.objects.filter(all_methods=all_methods).first()


def stand_ins() -> list[str]:
    """A warning for each task that a published method answers in place of Dyak's own."""
    line = gettext("%(task)s: %(method)s is in service. The figures for Dyak are of its own method.")
    version = serving_version()
    methods = version.methods if version else {}
    return [line % {"task": TASK_NAMES[task], "method": method} for task, method in methods.items() if method != OWN]


def latest_job(all_methods: bool) -> Job | None:
    return queue.latest_job(COMPARE if all_methods else EVALUATE)


@change()
def request_evaluation(actor: User, all_methods: bool) -> Job:
    """Queue an evaluation, unless the same one is already waiting or running."""
    require_role(actor, Role.ADMIN)
    job = latest_job(all_methods)
    if job and job.pending:
        return job
    REQUESTED.record(actor, all_methods=all_methods)
    return enqueue(COMPARE if all_methods else EVALUATE)


def is_outdated() -> bool:
    """A replay trains five times over, so it is repeated on schedule only where an admin has asked for one."""
    evaluation = latest_evaluation(all_methods=False)
    return evaluation is not None and evaluation.documents != learnable().count()


def evaluate(progress: Progress) -> None:
    from recommender.evaluation.comparison import compare
    from recommender.evaluation.details import details_of

    history = office_history()
    comparison = compare(history, usual_methods(), progress=progress, keep_answers=True)
    details = details_of(history, comparison, OWN)
    for task in details.values():
        task["starts"] = [_day(at) for at in task["starts"]]
    _store(False, len(history.cases), comparison, details)


def compare_all(progress: Progress) -> None:
    from recommender.evaluation.comparison import compare

    history = office_history()
    _store(True, len(history.cases), compare(history, list(METHODS.values()), progress=progress), {})


def _day(days_since_1970: float) -> str:
    return timezone.localdate(datetime.fromtimestamp(round(days_since_1970 * 86400), UTC)).isoformat()


@change()
def _store(all_methods: bool, documents: int, comparison: "Comparison", details: dict[str, Any]) -> None:
    results = {"rows": comparison.rows, "skipped": comparison.skipped, "details": details}
    Evaluation.objects.update_or_create(
        all_methods=all_methods, defaults={"finished_at": timezone.now(), "documents": documents, **results}
    )
