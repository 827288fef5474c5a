"""Dyak's own method, as `evaluate` calls it."""

from functools import partial

from recommender.learning.adviser import Adviser
from recommender.learning.cases import ForecastFunction, History, NotApplicable, RankFunction, Task
from recommender.learning.durations import Durations, of_documents


def fit(task: Task, history: History) -> RankFunction | ForecastFunction:
    if task == "days":
        return Durations.fit(of_documents(history.cases))
    adviser = Adviser.fit(history, tasks=[task])
    if not adviser.choosers:
        raise NotApplicable("too few decisions")
    return partial(adviser.rank, task)
