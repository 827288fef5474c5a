"""Churikov (2017): the executor and the duration from a card's categorical fields."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, SGDClassifier

from recommender.learning.cases import Case, Forecast, History, NotApplicable, Task, question
from recommender.published.encodings import Embedded, Line, OneHot, embed
from recommender.published.levels import FEWEST_ROWS, Example, LevelRanker, bounded, chances_from, examples_by_level

MOST_ROWS = 30_000
MOST_CLASSES = 500
MOST_OVERSAMPLED_ROWS = 60_000
# Every node of a tree holds a number for each class. This keeps a forest of 100 trees under 320 MB.
MOST_LEAVES_TIMES_CLASSES = 200_000
MOST_REGRESSION_LEAVES = 10_000
# SGD passes over all rows for each class, and on unscaled coordinates it does not settle.
MOST_SGD_UPDATES = 25_000_000
FEWEST_PASSES, MOST_PASSES = 5, 1000


def fit(task: Task, history: History, model: str, encoding: str, oversampled: bool = False) -> "LevelRanker | Duration":
    if task == "days":
        return fit_duration(history, model, encoding)
    levels = examples_by_level(history.cases, task)
    lines = lines_for(history, encoding)
    return LevelRanker({level: fit_level(rows, model, lines, oversampled) for level, rows in levels.items()})


def lines_for(history: History, encoding: str) -> dict[str, Line] | None:
    """None stands for one-hot, which needs nothing beforehand."""
    if encoding == "onehot":
        return None
    return embed(history.cases[-MOST_ROWS:], encoding.endswith("word2vec"), history.urgencies)


def _encoder(cases: Sequence[Case], lines: dict[str, Line] | None, left_out: Sequence[str] = ()) -> OneHot | Embedded:
    one_hot = OneHot.fit(cases, left_out)
    encoder = one_hot if lines is None else Embedded({name: lines[name] for name in one_hot.values if name in lines})
    if not encoder.features():
        raise NotApplicable("the cards have none of the fields that it uses")
    return encoder


@dataclass
class ExecutorModel:
    encoder: OneHot | Embedded
    estimator: Any

    @property
    def labels(self) -> Any:
        return self.estimator.classes_

    def chances(self, cases: Sequence[Case]) -> Any:
        features = self.encoder(cases)
        if isinstance(self.estimator, SGDClassifier):
            # The same as predict_proba, which on unscaled coordinates rounds every class to 0 and loses their order.
            scores = self.estimator.decision_function(features)
            return chances_from(scores / 2 if scores.ndim == 1 else special.log_expit(scores))
        return self.estimator.predict_proba(features)

    def importances(self) -> dict[str, float]:
        """A forest's mean decrease in Gini impurity by field, greatest first. Other estimators have none."""
        totals: defaultdict[str, float] = defaultdict(float)
        shares = getattr(self.estimator, "feature_importances_", ())
        for feature, share in zip(self.encoder.features(), shares, strict=False):
            totals[feature] += float(share)
        return dict(sorted(totals.items(), key=lambda item: -item[1]))


def oversample(features: Any, labels: Any) -> tuple[Any, Any]:
    """Repeat random rows of each class until it is as large as the largest, or the limit is reached."""
    from imblearn.over_sampling import RandomOverSampler

    counts = Counter(labels.tolist())
    size = min(max(counts.values()), MOST_OVERSAMPLED_ROWS // len(counts))
    wanted = {label: max(count, size) for label, count in counts.items()}
    features, labels = RandomOverSampler(sampling_strategy=wanted, random_state=0).fit_resample(features, labels)
    return features, labels


def fit_level(
    examples: Sequence[Example], model: str, lines: dict[str, Line] | None, oversampled: bool
) -> ExecutorModel:
    cases, labels = bounded(examples, MOST_ROWS, MOST_CLASSES)
    # The thesis drops the addressee here, because it so often is the answer.
    encoder = _encoder(cases, lines, left_out=["addressee"])
    features, classes = encoder(cases), len(set(labels))
    if classes == 1:
        return ExecutorModel(encoder, DummyClassifier().fit(features, labels))
    if oversampled:
        features, labels = oversample(features, labels)
    if model == "forest":
        leaves = MOST_LEAVES_TIMES_CLASSES // classes
        # A tree cannot have more leaves than rows, and room is set aside for as many as are allowed.
        limit = leaves if leaves < len(cases) else None
        estimator = RandomForestClassifier(class_weight="balanced", max_leaf_nodes=limit, random_state=0)
    else:
        passes = int(np.clip(MOST_SGD_UPDATES // (len(labels) * classes), FEWEST_PASSES, MOST_PASSES))
        estimator = SGDClassifier(loss="log_loss", class_weight="balanced", max_iter=passes, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return ExecutorModel(encoder, estimator.fit(features, labels))


@dataclass
class Duration:
    """A regression on log(1 + days). The thesis gives one number; the interval around it comes from the residuals."""

    encoder: OneHot | Embedded
    estimator: Any
    margins: Any
    longest: float

    def __call__(self, cases: Sequence[Case]) -> list[Forecast]:
        if not cases:
            return []
        logs = self.estimator.predict(self.encoder(cases))[:, None] + self.margins
        return [(low, middle, high) for low, middle, high in np.expm1(logs.clip(0, self.longest)).tolist()]


def fit_duration(history: History, model: str, encoding: str) -> Duration:
    finished = [case for case in history.cases if case.days is not None][-MOST_ROWS:]
    if len(finished) < FEWEST_ROWS:
        raise NotApplicable("too few completed documents")
    cases, logs = [question(case, "days") for case in finished], np.log1p(np.array([case.days for case in finished]))
    encoder = _encoder(cases, lines_for(replace(history, cases=finished), encoding))
    features = encoder(cases)
    if model == "forest":
        limit = MOST_REGRESSION_LEAVES if len(cases) > MOST_REGRESSION_LEAVES else None
        forest = RandomForestRegressor(max_features="sqrt", max_leaf_nodes=limit, oob_score=True, random_state=0)
        estimator = forest.fit(features, logs)
        fitted = estimator.oob_prediction_
    else:
        estimator = LinearRegression().fit(features, logs)
        fitted = estimator.predict(features)
    below, above = np.quantile(logs - fitted, [0.1, 0.9])
    return Duration(encoder, estimator, np.array([min(below, 0), 0, max(above, 0)]), float(logs.max()))
