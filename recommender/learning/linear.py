"""A linear ranker on lemma pairs and fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse, special
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from dms.text.words import lemmas
from recommender.learning.cases import Case, History, NotApplicable, Ranking, Task, decisions

FEWEST_DECISIONS = 10
TEMPERATURES = np.geomspace(0.05, 2, 30)


def terms(case: Case) -> list[str]:
    words = lemmas(f"{case.summary} {case.text}")
    fields = {**case.fields, "kind": [case.kind], "rubric": case.rubrics, "above": enumerate(case.above)}
    marks = [f"={name}:{value}" for name, values in fields.items() for value in values]
    return [*words, *map(" ".join, pairwise(words)), *marks, f"=level:{len(case.above)}"]


@dataclass
class LinearRanker:
    vocabulary: Any
    idf: Any
    labels: Any
    weights: Any
    temperature: Any

    @classmethod
    def fit(cls, task: Task, history: History) -> Self:
        asked = [(case, label) for case, chosen in decisions(history.cases, task) for label in chosen]
        cases, labels = [case for case, _ in asked], np.array([label for _, label in asked])
        cut = len(asked) * 4 // 5
        if cut < FEWEST_DECISIONS or len(set(labels[:cut])) < 2:
            raise NotApplicable("too few decisions")
        counter = CountVectorizer(analyzer=terms, min_df=2, max_features=100_000)
        counts = counter.fit_transform(cases)
        model = cls(counter.get_feature_names_out().astype(str), 1 + np.log(len(cases) / counts.getnnz(0)), *[None] * 3)
        features = model._weigh(counts)

        model._learn(features[:cut], labels[:cut])
        scores, right = features[cut:] @ model.weights, labels[cut:, None] == model.labels
        losses = [-special.log_softmax(scores / one, axis=1)[right].sum() for one in TEMPERATURES]
        model.temperature = TEMPERATURES[np.argmin(losses)]
        model._learn(features, labels)
        return model

    def _weigh(self, counts: Any) -> Any:
        is_field = np.char.startswith(self.vocabulary, "=")
        words = normalize(counts.log1p() @ sparse.diags(self.idf * ~is_field))
        return (words + counts @ sparse.diags(is_field.astype(float))).tocsr()

    def _learn(self, features: Any, labels: Any) -> None:
        svm = LinearSVC(C=0.3, fit_intercept=False, random_state=0).fit(features, labels)
        weights = np.r_[-svm.coef_, svm.coef_] if len(svm.classes_) == 2 else svm.coef_
        self.labels, self.weights = svm.classes_, np.ascontiguousarray(weights.T, np.float32)

    def __call__(self, cases: Sequence[Case]) -> list[Ranking]:
        counts = CountVectorizer(analyzer=terms, vocabulary=self.vocabulary.tolist()).transform(cases)
        chances = special.softmax(self._weigh(counts) @ self.weights / self.temperature, axis=1)
        return [[(int(self.labels[i]), float(row[i])) for i in np.argsort(-row)[:20]] for row in chances]

    def save(self, path: Path) -> None:
        np.savez(path, **vars(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)
