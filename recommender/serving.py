"""Answering with whichever version is in service."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from dms.documents.models import Kind, Rubric
from dms.people.roles import present_parties
from recommender.learning.cases import Case, question
from recommender.models import ModelVersion
from recommender.training import RANKING_TASKS

SHOWN = 5


@lru_cache(maxsize=1)
def _models_in(folder: Path, created_at: object) -> dict[str, Any]:
    import numpy as np

    from recommender.learning.linear import LinearRanker

    models: dict[str, Any] = {path.stem: LinearRanker.load(path) for path in folder.glob("*.npz")}
    return models | {path.stem: np.load(path).round(1).tolist() for path in folder.glob("days.npy")}


def suggest(cases: Sequence[Case]) -> list[dict[str, Any]]:
    version = ModelVersion.objects.filter(serving=True).first()
    models = _models_in(version.folder, version.created_at) if version else {}
    days = dict(zip(("p10", "p50", "p90"), models["days"], strict=True)) if "days" in models else None
    answers: list[dict[str, Any]] = [{"kinds": [], "rubrics": [], "executors": [], "days": days} for _ in cases]
    eligible: dict[str, Any] = {
        "kind": Kind.objects.all(),
        "rubric": Rubric.objects.filter(retired=False),
        "executor": present_parties(),
    }
    for task in (task for task in RANKING_TASKS if task in models):
        names = dict(eligible[task].values_list("id", "name"))
        rankings = models[task]([question(case, task, case.above if task == "executor" else ()) for case in cases])
        for answer, ranking in zip(answers, rankings, strict=True):
            offers = [{"id": pk, "name": names[pk], "probability": round(p, 4)} for pk, p in ranking if pk in names]
            answer[f"{task}s"] = offers[:SHOWN]
    return answers
