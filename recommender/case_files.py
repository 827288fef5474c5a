"""Suggesting a document's case file: the learner of rubrics, with case files for its answers.

The scheduler and every process import this, so the learner is loaded only when it is needed.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import Q

from dms.archive.actions.filing import UNFILED
from dms.archive.models import CaseFile, Placement
from dms.db.bulk import among
from dms.documents.models import Document
from dms.documents.visibility import learnable
from dms.history.models import Event
from dms.history.selectors import latest_cursor
from dms.jobs.kinds import Progress
from recommender.learning.cases import Case, History, question
from recommender.learning.catalog import Catalog
from recommender.models import MODEL_FILE

if TYPE_CHECKING:
    from recommender.learning.bundle import ModelBundle

MOST_DOCUMENTS = 10_000
LONGEST_TEXT = 2000


def _folder() -> Path:
    return Path(settings.HOME, "models", "case-files")


def _model_file() -> Path | None:
    """It is named after the history cursor that it has learned up to, and after its format."""
    return max(_folder().glob(f"[0-9]*-{MODEL_FILE}"), default=None)


def _labels() -> tuple[dict[str, int], Catalog]:
    """An index is one answer in every year. It goes by the id of its first case file, and the title of its last."""
    labels: dict[str, int] = {}
    cases = CaseFile.objects.order_by("id").values_list("id", "key", "title")
    titles = {labels.setdefault(key, pk): title for pk, key, title in cases}
    return labels, Catalog(names={"rubric": titles})


def _with_decisions(case: Case) -> Case:
    """By the time that it is filed, a document's rubrics and executors are known, and say much."""
    known = {"custom:rubrics": case.rubrics, "custom:executors": [chain[0] for chain in case.chains]}
    fields = {name: tuple(map(str, ids)) for name, ids in known.items() if ids}
    return replace(case, text=case.text[:LONGEST_TEXT], fields={**case.fields, **fields})


def is_due() -> bool:
    if (stored := _model_file()) is None:
        return Placement.objects.filter(document__in=learnable()).exists()
    news = Event.objects.filter(id__gt=int(stored.name.partition("-")[0]))
    return news.filter(Q(action=UNFILED.code) | Q(document_id__in=Placement.objects.values("document"))).exists()


def train(progress: Progress) -> dict[str, int]:
    from recommender.data.documents import cases_of
    from recommender.learning import storage
    from recommender.learning.bundle import ModelBundle

    cursor, newest = latest_cursor(), learnable().exclude(placement=None).order_by("-registered_at")[:MOST_DOCUMENTS]
    keys = dict(newest.values_list("id", "placement__case__key"))
    labels, catalog = _labels()
    cases = [
        replace(_with_decisions(case), rubrics=(labels[keys[case.id]],))
        for case in cases_of(learnable().filter(among(keys)))
        if keys[case.id] in labels
    ]
    bundle = ModelBundle.fit(History(cases, catalog), tasks=["rubric"])
    _folder().mkdir(parents=True, exist_ok=True)
    storage.save(bundle, partial := _folder() / ".partial.npz")
    fresh = partial.replace(_folder() / f"{cursor:020}-{MODEL_FILE}")
    for older in set(_folder().iterdir()) - {fresh}:
        older.unlink(missing_ok=True)
    return {"documents": len(cases)}


@lru_cache(maxsize=1)
def _loaded(path: Path) -> "ModelBundle":
    from recommender.learning import storage

    return storage.load(path)


def suggest_case_files(documents: Sequence[Document]) -> list[dict[str, float]]:
    """A `dms.archive.suggestions.Provider`."""
    from recommender.data.documents import cases_of

    if (path := _model_file()) is None:
        return [{} for _document in documents]
    labels, catalog = _labels()
    keys = {label: key for key, label in labels.items()}
    cases = list(cases_of(Document.objects.filter(pk__in=[one.pk for one in documents])))
    asked = [question(_with_decisions(case), "rubric") for case in cases]
    rankings = dict(
        zip((case.id for case in cases), _loaded(path).with_catalog(catalog).rank("rubric", asked), strict=True)
    )
    return [{keys[label]: chance for label, chance in rankings.get(one.pk, [])} for one in documents]
