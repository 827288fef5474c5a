"""Executors grouped by how many tasks they had, and the thesis's own way of scoring each group apart."""

import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sklearn.model_selection import train_test_split

from recommender.evaluation.comparison import Comparison
from recommender.evaluation.replay import Answer
from recommender.learning.cases import History, NotApplicable
from recommender.methods import EVERY_METHOD, Method
from recommender.published.churikov import fit_level, lines_for
from recommender.published.levels import Example, LevelRanker, examples_by_level

BORDERS = (10, 100, 1000)
BANDS = ("0–9", "10–99", "100–999", "1000+")
TEST_SHARE = 0.25


def band_of(tasks: int) -> str:
    return BANDS[bisect_right(BORDERS, tasks)]


def _subsets(history: History, tasks: Sequence[str]) -> Iterator[tuple[int, str, list[Example]]]:
    for level, examples in examples_by_level(history.cases, "executor").items():
        workload = Counter(executor for _, executor in examples)
        for band in BANDS[1:] if f"executor{level}" in tasks else ():
            rows = [(case, executor) for case, executor in examples if band_of(workload[executor]) == band]
            if len({executor for _, executor in rows}) > 1:
                yield level, band, rows


def compare_by_bands(
    history: History,
    methods: Sequence[Method],
    tasks: Sequence[str],
    progress: Callable[[float, str], None] = lambda share, step: None,
) -> Comparison:
    """Each level and band is split at random and has its own model. That flatters: the band hints at the answer."""
    comparison = Comparison()
    try:
        subsets = list(_subsets(history, tasks))
    except NotApplicable:
        subsets = []
    if not subsets:
        comparison.skip(tasks, EVERY_METHOD, "too few decisions")
    runs = [(subset, method) for subset in subsets for method in methods]
    for run, ((level, band, rows), method) in enumerate(runs):
        progress(run / len(runs), method.name)
        try:
            answers, seconds, importances = _score(history, level, rows, **dict(method.options))
        except NotApplicable as reason:
            comparison.skip([f"executor{level}"], method.name, str(reason))
        else:
            comparison.add(f"executor{level}", method.name, answers, seconds, band=band, importances=importances)
    return comparison


def _score(
    history: History, level: int, rows: list[Example], **options: Any
) -> tuple[list[Answer], float, dict[str, float]]:
    train, test = train_test_split(rows, test_size=TEST_SHARE, random_state=0)
    # Distances come from the training rows alone, so that a test row's executor cannot leak into them.
    seen = [replace(case, chains=((*case.above, executor),)) for case, executor in train]
    started = time.process_time()
    model = fit_level(
        train, options["model"], lines_for(replace(history, cases=seen), options["encoding"]), options["oversampled"]
    )
    seconds = time.process_time() - started
    rankings = LevelRanker({level: model})([case for case, _ in test])
    answers = [Answer(0, (executor,), ranking) for (_, executor), ranking in zip(test, rankings, strict=True)]
    return answers, seconds, {feature: round(share, 4) for feature, share in model.importances().items()}
