"""The training job. A version is a row only once its files are whole, so a killed run changes nothing."""

import json
import logging
import shutil
import uuid
from collections.abc import Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

from django.db.models import Max
from django.utils.translation import gettext as _
from filelock import FileLock

from dms.documents.visibility import learnable
from dms.history.selectors import latest_cursor
from dms.jobs.kinds import Progress
from recommender import trial
from recommender.archive import cases_of, history_of, task_cases
from recommender.engine import Engine
from recommender.learning import storage
from recommender.learning.adviser import Adviser
from recommender.learning.cases import LONGEST_READ, Case, NotApplicable
from recommender.learning.durations import WINDOW
from recommender.learning.library import CLOSELY_READ
from recommender.learning.questions import TASKS
from recommender.methods import METHODS, OWN_METHOD
from recommender.models import ChosenMethod, ModelVersion, models_folder, serving_version
from recommender.schedule import holds_withdrawn, trial_documents
from recommender.versions import add_version

logger = logging.getLogger(__name__)

# Time and memory stay bounded in any archive: only the newest documents are read, and of most only the beginning.
MOST_DOCUMENTS = 120_000
SKIMMED = 1200


def train(progress: Progress, *, forced: bool = False) -> dict[str, Any]:
    """A forced run learns from everything and serves. A scheduled one must first match the version in service."""
    models_folder().mkdir(parents=True, exist_ok=True)
    with FileLock(models_folder().with_suffix(".lock")):
        _remove_unused_folders()
        progress(0, _("Reading the history"))
        cursor, champion = latest_cursor(), serving_version()
        rival = None if forced or champion is None or holds_withdrawn(champion) else _engine_if_whole(champion)
        held_out = trial_documents(champion) if champion and rival else []
        if champion and rival and not held_out:
            return {"version": champion.pk, "documents": champion.documents, "serving": True}
        version = ModelVersion(folder_name=uuid.uuid4().hex, cursor=cursor, held_out=held_out)
        _build(version, progress)
        if champion and rival:
            progress(0.95, _("Comparing with the version in service"))
            cases = list(cases_of(learnable().filter(pk__in=held_out)))
            version.rival_score = trial.score(rival.caught_up(champion.held_out, unseen=held_out), cases)
            version.score = trial.score(Engine.load(version), cases)
        add_version(version)
        _remove_unused_folders()
    return {"version": version.pk, "documents": version.documents, "serving": version.state == version.State.SERVING}


def _engine_if_whole(version: ModelVersion) -> Engine | None:
    try:
        return Engine.load(version)
    except Exception:
        logger.warning("%s cannot be loaded and will be replaced", version)
        return None


def _build(version: ModelVersion, progress: Progress) -> None:
    cases = _newest_cases(version.held_out)
    history, step = history_of(cases), _("Training")
    # A document has about three tasks.
    tasks = list(task_cases(cases[-WINDOW // 2 :]).values())
    adviser = Adviser.fit(history, tasks, progress=lambda share: progress(0.2 + 0.7 * share, step))
    version.folder.mkdir()
    storage.save(adviser, version.adviser_file)
    version.trained_on.write_text(json.dumps([case.id for case in cases]))
    version.documents, version.newest_document = len(cases), max((case.id for case in cases), default=0)
    version.importances = {choice: chooser.importances for choice, chooser in adviser.choosers.items()}
    learned = [task for choice, task in TASKS.items() if choice in adviser.choosers]
    version.methods = dict.fromkeys([*learned, *["days"] * ("document" in adviser.durations)], OWN_METHOD)
    for chosen in ChosenMethod.objects.filter(method__in=METHODS):
        from recommender.published.storage import save

        progress(0.9, chosen.method)
        method = METHODS[chosen.method]
        try:
            model = resolve_name(method.fit)(chosen.task, history, **dict(method.options))
        except NotApplicable:
            continue
        save(model, version.folder / f"{chosen.task}.skops")
        version.methods[chosen.task] = method.name


def _newest_cases(held_out: Sequence[int]) -> list[Case]:
    documents = learnable().exclude(pk__in=held_out)
    newest = documents.order_by("-registered_at").values_list("registered_at", flat=True)
    if too_old := newest[MOST_DOCUMENTS : MOST_DOCUMENTS + 1].aggregate(at=Max("registered_at"))["at"]:
        documents = documents.filter(registered_at__gte=too_old)
    skimmed = documents.count() - CLOSELY_READ
    cases = [
        replace(case, text=case.text[: SKIMMED if number < skimmed else LONGEST_READ])
        for number, case in enumerate(cases_of(documents))
    ]
    return cases[-MOST_DOCUMENTS:]


def _remove_unused_folders() -> None:
    """Those of forgotten versions and of killed runs."""
    used = set(ModelVersion.objects.values_list("folder_name", flat=True))
    for folder in models_folder().iterdir():
        if folder.name not in used:
            shutil.rmtree(folder, ignore_errors=True)
