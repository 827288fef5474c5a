"""What both papers' classifiers share: a row for each chosen answer, and a model for each level of the task tree."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from dms.text.batches import batched
from recommender.learning.cases import Case, NotApplicable, Ranking, Task, decisions

# Levels 1 to 3 have a model each, as in the thesis. All deeper ones share a fourth.
DEEPEST = 4
FEWEST_ROWS = 10
RANKED = 20
BATCH = 250

Example = tuple[Case, int]


def level_of(case: Case) -> int:
    return min(len(case.above) + 1, DEEPEST)


def examples_by_level(cases: Sequence[Case], task: Task) -> dict[int, list[Example]]:
    """A document with several right answers is repeated for each."""
    levels: defaultdict[int, list[Example]] = defaultdict(list)
    for case, chosen in decisions(cases, task):
        levels[level_of(case)] += [(case, label) for label in chosen]
    if sum(map(len, levels.values())) < FEWEST_ROWS:
        raise NotApplicable("too few decisions")
    return dict(sorted(levels.items()))


def bounded(examples: Sequence[Example], most_rows: int, most_classes: int) -> tuple[list[Case], Any]:
    """The newest rows, less those of the rarest classes: the cards and their labels."""
    newest = examples[-most_rows:]
    common = dict(Counter(label for _, label in newest).most_common(most_classes))
    kept = [(case, label) for case, label in newest if label in common]
    return [case for case, _ in kept], np.array([label for _, label in kept])


def chances_from(scores: Any) -> Any:
    """Log-scale scores as shares of 1. A two-class estimator gives one column: the second class's."""
    return special.softmax(np.c_[-scores, scores] if scores.ndim == 1 else scores, axis=1)


@dataclass
class LevelRanker:
    """Each model has `labels`, and `chances(cases)` with a column for each label."""

    models: dict[int, Any]

    def __call__(self, cases: Sequence[Case]) -> list[Ranking]:
        rankings: list[Ranking] = [[] for _ in cases]
        for level, model in self.models.items():
            places = [place for place, case in enumerate(cases) if level_of(case) == level]
            for batch in batched(places, BATCH):
                for place, row in zip(batch, model.chances([cases[place] for place in batch]), strict=True):
                    best = np.argsort(-row, kind="stable")[:RANKED]
                    rankings[place] = list(zip(model.labels[best].tolist(), row[best].tolist(), strict=True))
        return rankings
