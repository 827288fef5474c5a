"""All of an office's models together. Serving and `evaluate` both rank through `ModelBundle.rank`."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from recommender.learning import rules
from recommender.learning.arrays import slices
from recommender.learning.cases import (
    RANKING_TASKS,
    Case,
    ForecastFunction,
    History,
    NotApplicable,
    RankFunction,
    Ranking,
    Task,
    question,
)
from recommender.learning.catalog import Catalog
from recommender.learning.config import CONFIG
from recommender.learning.durations import DurationModel, of_documents
from recommender.learning.features.text_index import TextBatch, TextIndex
from recommender.learning.ranker import Ranker, prepare_replay
from recommender.learning.targets import TARGETS, target_of

EVERY_TASK: tuple[Task, ...] = (*RANKING_TASKS, "days")


@dataclass
class ModelBundle:
    text_index: TextIndex
    # By target.
    rankers: dict[str, Ranker]
    # For a "document" and for a "task".
    durations: dict[str, DurationModel]
    # Read afresh whenever the models are used, and so not stored with them.
    catalog: Catalog = field(default_factory=Catalog, metadata={"stored": False})

    @classmethod
    def fit(
        cls,
        history: History,
        task_cases: Sequence[Case] = (),
        tasks: Collection[Task] = EVERY_TASK,
        progress: Callable[[float], None] = lambda share: None,
    ) -> Self:
        """A ranker for every target, however short the history, and the forecasts that have enough to learn from."""
        cases, catalog = history.cases[-CONFIG.text.max_documents :], history.catalog
        targets = [name for name, target in TARGETS.items() if target.task in tasks]
        bundle = cls(TextIndex.fit(cases), {}, {}, catalog)
        progress(0.2)
        texts = bundle.text_index.encode_own(cases)
        # The last has the most decisions, and needs the room that the fitted rankers will take.
        for done, name in enumerate(reversed(targets)):
            progress(0.4 + 0.5 * done / len(targets))
            bundle.rankers[name] = Ranker.fit(prepare_replay(name, cases, catalog, bundle.text_index, texts))
        bundle.rankers = {name: bundle.rankers[name] for name in targets}
        del texts
        progress(0.9)
        if "days" in tasks:
            for name, finished in {"document": of_documents(cases), "task": task_cases}.items():
                with suppress(NotApplicable):
                    bundle.durations[name] = DurationModel.fit(finished)
        return bundle

    def updated(self, changed: Collection[int], cases: Sequence[Case]) -> Self:
        """Without retraining: `cases` are those of the `changed` documents that may still be learned from."""
        text_index = self.text_index.updated(changed, cases)
        texts = text_index.encode(cases, as_queries=False)
        rankers = {
            name: ranker.updated(changed, cases, texts, text_index, self.catalog)
            for name, ranker in self.rankers.items()
        }
        return replace(self, text_index=text_index, rankers=rankers)

    def with_catalog(self, catalog: Catalog) -> Self:
        if catalog == self.catalog:
            return self
        rankers = {name: one.described(catalog) for name, one in self.rankers.items()}
        return replace(self, rankers=rankers, catalog=catalog)

    def ranker_for(self, task: Task, case: Case) -> Ranker:
        return self.rankers[target_of(task, case)]

    def rank(
        self, task: Task, cases: Sequence[Case], texts: TextBatch | None = None, barred: Collection[int] = ()
    ) -> list[Ranking]:
        """The learned rankings under the office's rules. `texts` spares encoding the same cases again."""
        rankings = []
        for part in slices(len(cases), CONFIG.batch_size):
            asked, encoded = cases[part], self.text_index.encode(cases[part]) if texts is None else texts[part]
            learned = self._learned(task, asked, encoded)
            if task == "rubric":
                learned = list(map(self._under_word_rules, asked, learned))
            elif task == "executor":
                floors = partial(rules.executor_floors, catalog=self.catalog, uses=self.uses)
                learned = list(map(rules.with_floors, learned, map(floors, asked, self._rubrics(asked, encoded))))
            rankings += [rules.available(ranking, task, self.catalog, barred) for ranking in learned]
        return rankings

    def _learned(self, task: Task, cases: Sequence[Case], texts: TextBatch) -> list[Ranking]:
        rankings: dict[int, Ranking] = {}
        for name, ranker in self.rankers.items():
            if rows := [row for row, case in enumerate(cases) if target_of(task, case) == name]:
                rankings |= zip(rows, ranker.rank([cases[row] for row in rows], texts[np.array(rows)]), strict=True)
        return [rankings[row] for row in range(len(cases))]

    def _under_word_rules(self, case: Case, ranking: Ranking) -> Ranking:
        for rubric, cleared in rules.without_banned_words(case, self.catalog).items():
            if rubric in (learned := dict(ranking)):
                [without] = self._learned("rubric", [cleared], self.text_index.encode([cleared]))
                ranking = rules.best_first(learned | {rubric: min(learned[rubric], dict(without).get(rubric, 0))})
        index = self.rankers["rubric"].context.index
        floors = rules.keyword_floors(case, self.catalog, index, self.text_index)
        return rules.with_floors(ranking, {pk: one for pk, one in floors.items() if self.catalog.offers("rubric", pk)})

    def _rubrics(self, cases: Sequence[Case], texts: TextBatch) -> list[Ranking]:
        """Each card's own rubrics or, where a rubric's executor could matter, those suggested for it."""
        own: list[Ranking] = [[(pk, 1.0) for pk in case.rubrics] for case in cases]
        if not self.catalog.responsible or all(case.rubrics or case.above for case in cases):
            return own
        suggested = self.rank("rubric", [question(case, "rubric") for case in cases], texts)
        return [one or other for one, other in zip(own, suggested, strict=True)]

    def sure_from(self, task: Task, case: Case) -> float:
        """From this probability an offer may be taken unread. No rule can raise one so far."""
        return max(self.ranker_for(task, case).reranker.sure_from, CONFIG.rules.max_prior + 0.01)

    @property
    def knows_nothing(self) -> bool:
        return not (any(self.uses.values()) or self.catalog.descriptions("rubric"))

    @cached_property
    def uses(self) -> dict[Task, Counter[int]]:
        """How often each id has been chosen."""
        found: dict[Task, Counter[int]] = {task: Counter() for task in RANKING_TASKS}
        for ranker in self.rankers.values():
            found[ranker.context.target.task].update(ranker.context.index.uses)
        return found

    @cached_property
    def _passed_on(self) -> dict[int, float]:
        decisions = self.rankers["delegate"].context.index.decisions
        return dict(enumerate(np.bincount(decisions.above, 1 / decisions.together).tolist()))

    def passes_on(self, executor: int) -> bool:
        """Whether this executor has handed down most of the work that they were given."""
        return self._passed_on.get(executor, 0) > self.uses["executor"][executor] / 2


def fit(task: Task, history: History) -> RankFunction | ForecastFunction:
    """Dyak's own method, as `evaluate` calls it."""
    if task == "days":
        return DurationModel.fit(of_documents(history.cases))
    needed: list[Task] = [task, "rubric"] if task == "executor" and history.catalog.responsible else [task]
    return partial(ModelBundle.fit(history, tasks=needed).rank, task)
