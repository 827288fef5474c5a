"""Dyak's own method, as `evaluate` calls it."""

import numpy as np

from recommender.learning.cases import Forecaster, History, NotApplicable, Ranker, Task
from recommender.learning.linear import FEWEST_DECISIONS, LinearRanker


def fit(task: Task, history: History) -> Ranker | Forecaster:
    if task != "days":
        return LinearRanker.fit(task, history)
    days = [case.days for case in history.cases if case.days is not None]
    if len(days) < FEWEST_DECISIONS:
        raise NotApplicable("too few completed documents")
    low, middle, high = np.quantile(days, [0.1, 0.5, 0.9]).tolist()
    return lambda cases: [(low, middle, high)] * len(cases)
