"""What an office could do with no model at all."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from recommender.learning.cases import (
    Case,
    ForecastFunction,
    History,
    NotApplicable,
    RankFunction,
    Ranking,
    Task,
    decisions,
)


def most_frequent(task: Task, history: History) -> RankFunction:
    """The commonest answers so far; for executors, the commonest at that level."""
    counts: defaultdict[int, Counter[int]] = defaultdict(Counter)
    asked: Counter[int] = Counter()
    for case, chosen in decisions(history.cases, task):
        counts[len(case.above)].update(chosen)
        asked[len(case.above)] += 1
    if not counts:
        raise NotApplicable("too few decisions")
    best = {level: [(label, n / asked[level]) for label, n in seen.most_common(5)] for level, seen in counts.items()}
    return lambda cases: [best.get(len(case.above), []) for case in cases]


def _addressees(case: Case) -> list[int]:
    return [] if case.above else [int(party) for party in case.fields.get("addressee", ())]


def addressee(task: Task, history: History) -> RankFunction:
    """Send it to whom it is addressed. This answers for the first level only."""
    followed = [party in chosen for case, chosen in decisions(history.cases, task) for party in _addressees(case)]
    if not followed:
        raise NotApplicable("no document has an addressee")
    share = sum(followed) / len(followed)

    def rank(cases: Sequence[Case]) -> list[Ranking]:
        return [[(party, share) for party in _addressees(case)] for case in cases]

    return rank


def median(task: Task, history: History) -> ForecastFunction:
    days = [case.days for case in history.cases if case.days is not None]
    if not days:
        raise NotApplicable("too few completed documents")
    low, middle, high = np.quantile(days, [0.1, 0.5, 0.9]).tolist()
    return lambda cases: [(low, middle, high)] * len(cases)
