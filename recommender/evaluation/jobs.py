"""Evaluations as background jobs."""

from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from dms.db.transaction import change
from dms.jobs.kinds import Progress
from recommender.data.documents import office_history
from recommender.evaluation.apps import OWN, usual_methods
from recommender.evaluation.models import Evaluation
from recommender.methods import METHODS

if TYPE_CHECKING:
    from recommender.evaluation.comparison import Comparison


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
    store = partial(_store, True, len(history.cases), details={})
    store(compare(history, list(METHODS.values()), progress=progress, on_row=partial(store, complete=False)))


def _day(days_since_1970: float) -> str:
    return timezone.localdate(datetime.fromtimestamp(round(days_since_1970 * 86400), UTC)).isoformat()


@change()
def _store(
    all_methods: bool, documents: int, comparison: "Comparison", details: dict[str, Any], complete: bool = True
) -> None:
    results = {"rows": comparison.best_first(), "skipped": comparison.skipped, "details": details, "complete": complete}
    Evaluation.objects.update_or_create(
        all_methods=all_methods, defaults={"finished_at": timezone.now(), "documents": documents, **results}
    )
