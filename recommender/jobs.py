"""Background work: training, and the list of work at risk."""

import logging
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock

from dms.db.transaction import change
from dms.documents.models import Document
from dms.documents.visibility import learnable, visible_to
from dms.history.selectors import latest_cursor
from dms.jobs.kinds import Progress
from dms.people.models import operator
from dms.resolutions.models import Task
from recommender.actions import add_version
from recommender.data.documents import CHUNK, cases_of
from recommender.models import ModelVersion, Risk, models_folder, serving_version
from recommender.serving.engine import Engine
from recommender.serving.forecasts import CompletionForecast, document_forecasts, task_forecasts
from recommender.serving.suggestions import serving_engine
from recommender.training import validation
from recommender.training.pipeline import build_version
from recommender.training.schedule import holds_withdrawn, trial_documents

logger = logging.getLogger(__name__)


def train(progress: Progress, *, forced: bool = False) -> dict[str, Any]:
    """A forced run learns from everything and serves. A scheduled one must first match the version in service."""
    with _turn_to_train():
        progress(0, _("Reading the history"))
        cursor, champion = latest_cursor(), serving_version()
        rival = None if forced or champion is None or holds_withdrawn(champion) else _engine_if_whole(champion)
        held_out = trial_documents(champion) if champion and rival else []
        if champion and rival and not held_out:
            return {"version": champion.pk, "documents": champion.documents, "serving": True}
        # Until it is whole its folder is hidden, which keeps it out of backups.
        version = ModelVersion(folder_name=f".{uuid.uuid4().hex}", cursor=cursor, held_out=held_out)
        build_version(version, progress)
        if champion and rival:
            progress(0.95, _("Comparing with the version in service"))
            cases = list(cases_of(learnable().filter(pk__in=held_out)))
            version.rival_score = validation.score(rival.caught_up(champion.held_out, unseen=held_out), cases)
            version.score = validation.score(Engine.load(version).caught_up(unseen=held_out), cases)
        hidden, version.folder_name = version.folder, version.folder_name.removeprefix(".")
        hidden.rename(version.folder)
        add_version(version)
    return {"version": version.pk, "documents": version.documents, "serving": version.state == version.State.SERVING}


@contextmanager
def _turn_to_train() -> Iterator[None]:
    models_folder().mkdir(parents=True, exist_ok=True)
    with FileLock(models_folder().with_suffix(".lock")):
        _remove_unused_folders()
        try:
            yield
        finally:
            _remove_unused_folders()


def _engine_if_whole(version: ModelVersion) -> Engine | None:
    try:
        return Engine.load(version)
    except Exception:
        logger.warning("%s cannot be loaded and will be replaced", version)
        return None


def _remove_unused_folders() -> None:
    """Those of forgotten versions, and of failed or killed runs."""
    used = set(ModelVersion.objects.values_list("folder_name", flat=True))
    for folder in models_folder().iterdir():
        if folder.name not in used:
            shutil.rmtree(folder, ignore_errors=True)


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
        documents = document_forecasts(engine, cases)
        risks += [_risk(pk, None, completion) for pk, completion in documents.items() if completion.at_risk]
        for task, (pk, completion) in task_forecasts(engine, cases).items():
            # A task that shares its document's deadline and its risk would only repeat it.
            whole = documents.get(pk, replace(completion, risk=None))
            if completion.at_risk and not (whole.at_risk and whole.due_on == completion.due_on):
                risks.append(_risk(pk, task, completion))
    with change():
        Risk.objects.all().delete()
        Risk.objects.bulk_create(risks, batch_size=CHUNK)
    return {"at_risk": len(risks)}


def _risk(document: int, task: int | None, completion: CompletionForecast) -> Risk:
    assert completion.due_on is not None and completion.risk is not None
    expected_on = completion.days[1] if completion.days else None
    return Risk(
        document_id=document, task_id=task, due_on=completion.due_on, chance=completion.risk, expected_on=expected_on
    )
