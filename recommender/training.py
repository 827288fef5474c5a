"""The training job."""

from contextlib import suppress

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.history.changes import Action, change
from dms.history.feed import documents_changed, latest_cursor
from dms.jobs.kinds import Progress
from dms.people.models import operator
from recommender.learning.cases import NotApplicable, Task
from recommender.models import ModelVersion

ACTIVATED = Action("model.activated", gettext_lazy("Model put into service"))

RANKING_TASKS: tuple[Task, ...] = ("kind", "rubric", "executor")


def has_news() -> bool:
    latest = ModelVersion.objects.order_by("id").last()
    return bool(documents_changed(latest.cursor if latest else 0)[0])


def train(progress: Progress) -> dict[str, int]:
    import numpy as np

    from recommender.archive import office_history
    from recommender.learning.linear import FEWEST_DECISIONS, LinearRanker

    cursor, history = latest_cursor(), office_history()
    version = ModelVersion.objects.create(cursor=cursor, documents=len(history.cases))
    version.folder.mkdir(parents=True, exist_ok=True)
    for done, task in enumerate(RANKING_TASKS):
        progress(done / len(RANKING_TASKS), _("Training"))
        with suppress(NotApplicable):
            LinearRanker.fit(task, history).save(version.folder / f"{task}.npz")
    days = [case.days for case in history.cases if case.days is not None]
    if len(days) >= FEWEST_DECISIONS:
        np.save(version.folder / "days.npy", np.quantile(days, [0.1, 0.5, 0.9]))
    with change():
        ModelVersion.objects.update(serving=False)
        ModelVersion.objects.filter(pk=version.pk).update(serving=True)
        ACTIVATED.record(operator(), version=version.pk)
    return {"version": version.pk, "documents": version.documents}
