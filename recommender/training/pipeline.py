"""From the office's history to the files of a version."""

import json
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from pkgutil import resolve_name

from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from dms.documents.visibility import learnable
from dms.jobs.kinds import Progress
from recommender.data.documents import cases_of, history_of, task_cases
from recommender.learning import storage
from recommender.learning.bundle import ModelBundle
from recommender.learning.cases import RANKING_TASKS, Case, History, NotApplicable
from recommender.learning.config import CONFIG
from recommender.learning.features.terms import abridged
from recommender.methods import METHODS, OWN_METHOD
from recommender.models import ChosenMethod, ModelVersion


def build_version(version: ModelVersion, progress: Progress) -> None:
    published = list(ChosenMethod.objects.all())
    # The published methods read the old texts themselves.
    cases = _newest_cases(version.held_out, _shortened if published else abridged)
    history, step = history_of(cases), _("Training")
    # A document has about three tasks.
    tasks = list(task_cases(cases[-CONFIG.durations.window // 2 :]).values())
    bundle = ModelBundle.fit(history, tasks, progress=lambda share: progress(0.2 + 0.7 * share, step))
    version.folder.mkdir()
    storage.save(bundle, version.model_file)
    version.trained_on.write_text(json.dumps([case.id for case in cases]))
    version.documents, version.newest_document = len(cases), max((case.id for case in cases), default=0)
    version.importances = {target: ranker.importances for target, ranker in bundle.rankers.items()}
    version.methods = dict.fromkeys([*RANKING_TASKS, *["days"] * ("document" in bundle.durations)], OWN_METHOD)
    for chosen in published:
        progress(0.9, chosen.method)
        try:
            _fit_published(chosen, history, version)
        except NotApplicable as reason:
            version.skipped.append({"task": chosen.task, "method": chosen.method, "reason": str(reason)})
        else:
            version.methods[chosen.task] = chosen.method


def _fit_published(chosen: ChosenMethod, history: History, version: ModelVersion) -> None:
    from recommender.published.storage import save

    if not (method := METHODS.get(chosen.method)):
        raise NotApplicable(gettext_noop("this installation does not have it"))
    save(
        resolve_name(method.fit)(chosen.task, history, **dict(method.options)), version.folder / f"{chosen.task}.skops"
    )


def _shortened(case: Case) -> Case:
    return replace(case, text=case.text[: CONFIG.text.older_characters])


def _newest_cases(held_out: Sequence[int], shrink: Callable[[Case], Case]) -> list[Case]:
    """Memory stays bounded in any archive: no more of it is kept than the learner will read."""
    config, documents = CONFIG.text, learnable().exclude(pk__in=held_out)
    newest = documents.order_by("-registered_at").values_list("registered_at", flat=True)
    if too_old := newest[config.max_documents : config.max_documents + 1].aggregate(at=Max("registered_at"))["at"]:
        documents = documents.filter(registered_at__gte=too_old)
    cases: list[Case] = []
    in_detail: deque[int] = deque()
    for case in cases_of(documents):
        if case.summary or case.text:
            in_detail.append(len(cases))
        cases.append(replace(case, text=case.text[: config.max_characters]))
        if len(in_detail) > config.detailed_documents:
            older = in_detail.popleft()
            cases[older] = shrink(cases[older])
    return cases[-config.max_documents :]
