"""A replay of history in time order: each step learns from everything before it and is asked about what came next."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from recommender.learning.cases import Case, History, Task, decisions, question
from recommender.learning.catalog import Catalog
from recommender.learning.rules import available

PAST_SHARE = 0.8
STEPS = 5
# What is scored, and the task that a method learns in order to answer it.
SCORED: dict[str, Task] = {
    "kind": "kind",
    "rubric": "rubric",
    "executor1": "executor",
    "executor2": "executor",
    "executor3": "executor",
    "days": "days",
}


@dataclass(frozen=True, slots=True)
class Answer:
    step: int
    # The ids that people chose and a `Ranking`, or the days it took and a `Forecast`.
    right: Any
    given: Any


@dataclass
class Trial:
    """One method's answers by scored task, and the processor time that each step's training took."""

    answers: defaultdict[str, list[Answer]] = field(default_factory=lambda: defaultdict(list))
    seconds: list[float] = field(default_factory=list)


def periods(count: int, steps: int) -> list[tuple[int, int]]:
    """Where each step starts and stops among `count` cases. A short history has fewer steps."""
    first = max(count * PAST_SHARE, 1)
    cuts = {int(first + (count - first) * step / steps) for step in range(steps)}
    return list(pairwise(sorted(cuts | {count}))) if count > 1 else []


def as_of(cases: Sequence[Case], moment: float) -> list[Case]:
    """Work that was finished only after `moment` is open."""
    return [
        replace(case, days=None, is_open=True) if case.days is not None and case.at + case.days > moment else case
        for case in cases
    ]


def catalog_as_of(history: History, task: Task, start: int) -> Catalog:
    """A rubric since retired, or a person who has since left, was there to be chosen until their last use."""
    later = {pk for _, chosen in decisions(history.cases[start:], task) for pk in chosen}
    retired = history.catalog.retired
    return replace(history.catalog, retired={**retired, task: retired.get(task, frozenset()) - later})


def questions(cases: Sequence[Case], task: Task) -> Iterator[tuple[str, Case, Any]]:
    """The scored task, the card as it looked at the time, and the right answer."""
    if task == "days":
        finished = (case for case in cases if case.days is not None)
        yield from (("days", replace(question(case, task), is_open=True), case.days) for case in finished)
    for asked, chosen in decisions(cases, task):
        yield (f"executor{len(asked.above) + 1}" if task == "executor" else task), asked, chosen


def replay(
    fit: Callable[[Task, History], Any],
    history: History,
    scored: Sequence[str],
    steps: int = STEPS,
    on_step: Callable[[float], None] = lambda share: None,
) -> Trial:
    """`scored` names tasks that one model answers, such as the levels of executors. Raises `NotApplicable`."""
    task, trial, spans = SCORED[scored[0]], Trial(), periods(len(history.cases), steps)
    for step, (start, stop) in enumerate(spans):
        on_step(step / len(spans))
        asked = [one for one in questions(history.cases[start:stop], task) if one[0] in scored]
        if not asked:
            continue
        catalog = catalog_as_of(history, task, start)
        past = replace(history, cases=as_of(history.cases[:start], history.cases[start].at), catalog=catalog)
        started = time.process_time()
        model = fit(task, past)
        trial.seconds.append(time.process_time() - started)
        for (name, _, right), given in zip(asked, model([case for _, case, _ in asked]), strict=True):
            trial.answers[name].append(
                Answer(step, right, given if task == "days" else available(given, task, catalog)[:5])
            )
        # Or two models would be in memory while the next one trains.
        del model
    return trial
