"""The interface of a scorer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.features.decision_index import Decisions
from recommender.learning.features.text_index import TextIndex
from recommender.learning.queries import Context, Queries
from recommender.learning.replay import Replay


class Feature(NamedTuple):
    # One of a family has its member in brackets: `share[rubric]`.
    name: str
    # What an explanation calls it; see `recommender.wording.topic_names`.
    topic: str
    # A row for each query, and a column for each candidate or one for all.
    values: Array


@dataclass
class Scores:
    # Given the candidates' labels, a row for each query.
    features: Callable[[Array], Iterable[Feature]]
    # For each query and label, roughly a probability. The labels with the largest sum become candidates.
    retrieval: Array | float = 0
    # For each query: how similar the nearest known card is, and how often such cards had several answers.
    familiarity: Array | None = None
    multilabel_rate: Array | None = None
    # For each query: below one where even the best name in the directory may fit the text by mere chance.
    name_fit: Array | float = 1


@dataclass
class Update:
    """What has changed since training. The context already has it."""

    # Fingerprints of decisions that no longer stand.
    removed: Array
    added: Decisions
    # A row for each of `added`.
    queries: Queries
    text_index: TextIndex


ReplayScores = Callable[[slice, Queries], Scores]
"""A scorer's answers to a part of a replay's questions."""


@dataclass
class Scorer(ABC):
    """One that only looks things up in the context, within each query's horizon, needs nothing but `score`.

    What one learns goes in its dataclass fields, which are stored with the model.
    """

    @classmethod
    def fit(cls, replay: Replay) -> tuple[Self, ReplayScores]:
        """The scorer, and its answers given nothing past a question's horizon. `NotApplicable` leaves it out."""
        scorer = cls()
        return scorer, lambda part, queries: scorer.score(replay.context, queries)

    @abstractmethod
    def score(self, context: Context, queries: Queries) -> Scores: ...

    def updated(self, context: Context, update: Update) -> Self:
        """A copy that knows of the update; other threads may be using this one."""
        return self


def pick(scores: Array, labels: Array) -> Array:
    """From a column for each label to one for each candidate."""
    return np.asarray(scores[np.arange(len(labels))[:, None], labels])


def log_share(shares: Array) -> Array:
    """Shares of one on a scale where the step from none to a few matters."""
    return np.asarray(np.log1p(shares * 50) / 2)


def vote(shape: tuple[int, ...], queries: Array, labels: Array, weights: Array, smoothing: float) -> Array:
    """Each label's share of each query's weighted votes."""
    votes = np.bincount(queries * shape[1] + labels, weights, shape[0] * shape[1]).reshape(shape)
    return np.asarray(votes / (votes.sum(1, keepdims=True) + smoothing), np.float32)
