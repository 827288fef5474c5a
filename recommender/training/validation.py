"""Scoring a version on documents that it has not seen."""

import math
from collections.abc import Sequence
from statistics import fmean

from recommender.learning.cases import RANKING_TASKS, Case, decisions, question
from recommender.serving.engine import Engine


def score(engine: Engine, cases: Sequence[Case]) -> float:
    """The mean mark of all answers: one over the place of the right one, or for days how near the forecast was."""
    marks = []
    for task in RANKING_TASKS:
        made = list(decisions(cases, task))
        for (_, chosen), ranking in zip(
            made, engine.rank(task, [asked for asked, _ in made]) if made else (), strict=True
        ):
            marks.append(next((1 / place for place, (pk, _) in enumerate(ranking, start=1) if pk in chosen), 0.0))
    if finished := [(question(case, "days"), case.days) for case in cases if case.days is not None]:
        for (_, days), forecast in zip(finished, engine.forecast([asked for asked, _ in finished]), strict=True):
            marks.append(math.exp(-abs(math.log1p(days) - math.log1p(forecast[1]))) if forecast else 0.0)
    return fmean(marks or [0.0])
