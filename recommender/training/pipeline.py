"""From the office's history to the files of a version."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pkgutil import resolve_name

from django.db.models import Max
from django.utils.translation import gettext as _

from dms.documents.visibility import learnable
from dms.jobs.kinds import Progress
from recommender.data.documents import cases_of, history_of, task_cases
from recommender.learning import storage
from recommender.learning.adviser import Adviser
from recommender.learning.cases import LONGEST_READ, Case, NotApplicable
from recommender.learning.durations import WINDOW
from recommender.learning.library import CLOSELY_READ
from recommender.learning.questions import TASKS
from recommender.methods import METHODS, OWN_METHOD
from recommender.models import ChosenMethod, ModelVersion

MOST_DOCUMENTS = 120_000
SKIMMED = 1200


def build_version(version: ModelVersion, progress: Progress) -> None:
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
