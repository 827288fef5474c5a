"""All of an office's models together."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from recommender.learning.arrays import slices
from recommender.learning.cases import RANKING_TASKS, Case, History, NotApplicable, Ranking, Task
from recommender.learning.chooser import Chooser
from recommender.learning.durations import Durations, of_documents
from recommender.learning.library import Library, Reading
from recommender.learning.questions import TASKS, Choice
from recommender.learning.terms import text_of

AT_ONCE = 128
EVERY_TASK: tuple[Task, ...] = ("kind", "rubric", "executor", "days")


@dataclass
class Adviser:
    library: Library
    choosers: dict[str, Chooser]
    # For a "document" and for a "task".
    durations: dict[str, Durations]

    @classmethod
    def fit(
        cls,
        history: History,
        task_cases: Sequence[Case] = (),
        tasks: Collection[Task] = EVERY_TASK,
        progress: Callable[[float], None] = lambda share: None,
    ) -> Self:
        """Every model that has enough to learn from."""
        choices = [choice for choice, task in TASKS.items() if task in tasks]
        adviser = cls(Library.fit(history.cases if choices else ()), {}, {})
        progress(0.2)
        past = adviser.library.recall()
        for done, choice in enumerate(choices):
            progress(0.4 + 0.5 * done / len(choices))
            with suppress(NotApplicable):
                names = history.names.get(TASKS[choice], {})
                adviser.choosers[choice] = Chooser.fit(choice, history.cases, names, adviser.library, past)
        progress(0.9)
        for name, cases in (
            {"document": of_documents(history.cases), "task": task_cases}.items() if "days" in tasks else ()
        ):
            with suppress(NotApplicable):
                adviser.durations[name] = Durations.fit(cases)
        return adviser

    def read(self, cases: Sequence[Case]) -> Reading:
        return self.library.read([text_of(case) for case in cases])

    def chooser_for(self, task: Task, case: Case) -> Chooser | None:
        return self.choosers.get(_choice(task, case))

    def rank(self, task: Task, cases: Sequence[Case], reading: Reading | None = None) -> list[Ranking]:
        rankings: list[Ranking] = [[] for _ in cases]
        for part in slices(len(cases), AT_ONCE):
            asked, read = cases[part], self.read(cases[part]) if reading is None else reading[part]
            for choice, chooser in self.choosers.items():
                if rows := [row for row, case in enumerate(asked) if _choice(task, case) == choice]:
                    answers = chooser.rank([asked[row] for row in rows], read[np.array(rows)])
                    for row, ranking in zip(rows, answers, strict=True):
                        rankings[part.start + row] = ranking
        return rankings

    @cached_property
    def uses(self) -> dict[Task, Counter[int]]:
        """How often each id has been chosen."""
        found: dict[Task, Counter[int]] = {task: Counter() for task in RANKING_TASKS}
        for chooser in self.choosers.values():
            found[TASKS[chooser.memory.form.choice]].update(chooser.memory.ledger.uses)
        return found

    @cached_property
    def _passed_on(self) -> dict[int, float]:
        if "delegate" not in self.choosers:
            return {}
        ledger = self.choosers["delegate"].memory.ledger
        return dict(enumerate(np.bincount(ledger.entries.above, ledger.stands / ledger.entries.together).tolist()))

    def passes_on(self, executor: int) -> bool:
        """Whether this executor has handed down most of the work that they were given."""
        return self._passed_on.get(executor, 0) > self.uses["executor"][executor] / 2

    def updated(self, changed: Collection[int], cases: Sequence[Case]) -> Self:
        """Without retraining: `cases` are those of the `changed` documents that may still be learned from."""
        documents = np.array(list(changed), np.int64)
        choosers = {choice: chooser.updated(documents, cases) for choice, chooser in self.choosers.items()}
        return replace(self, library=self.library.updated(changed, cases), choosers=choosers)


def _choice(task: Task, case: Case) -> Choice:
    if task == "executor":
        return "delegate" if case.above else "executor"
    return "kind" if task == "kind" else "rubric"
