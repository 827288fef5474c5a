"""Ridge regression on a text's mean word vector. While history is short, it links letters that share no word.

Each name in the directory counts as one more document of its label.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from recommender.learning.arrays import Array, unit_rows
from recommender.learning.cases import NotApplicable
from recommender.learning.config import CONFIG
from recommender.learning.features.descriptions import Descriptions
from recommender.learning.features.word_vectors import SIZE, meanings_of
from recommender.learning.queries import Context, Queries
from recommender.learning.replay import Replay
from recommender.learning.scorers.base import Feature, ReplayScores, Scorer, Scores, Update, log_share, pick


@dataclass
class EmbeddingScorer(Scorer):
    # A row for each decision.
    vectors: Array
    labels: Array
    fingerprints: Array
    # The regression is solved on first use, and again when the directory changes.
    solved: tuple[Descriptions, Array] | None = field(default=None, metadata={"stored": False})

    @classmethod
    def fit(cls, replay: Replay) -> tuple[Self, ReplayScores]:
        index = replay.context.index
        if len(index) > CONFIG.embeddings.max_samples:
            raise NotApplicable
        vectors, names = _embed(replay.texts.key_words[replay.text_rows]), replay.context.names.vectors
        answers = np.zeros((len(replay), len(index.ids)), np.float32)
        for step, due in replay.by_step():
            answers[due] = vectors[replay.rows[due]] @ _ridge(vectors[:step], index.labels[:step], names)
        return cls(vectors, index.labels, index.decisions.fingerprint), lambda part, queries: _scores(answers[part])

    def score(self, context: Context, queries: Queries) -> Scores:
        solved = self.solved
        if solved is None or solved[0] is not context.names:
            solved = self.solved = context.names, _ridge(self.vectors, self.labels, context.names.vectors)
        return _scores(_embed(queries.texts.key_words) @ solved[1])

    def updated(self, context: Context, update: Update) -> Self:
        kept = np.flatnonzero(~np.isin(self.fingerprints, update.removed))[-CONFIG.embeddings.max_samples :]
        if len(kept) == len(self.labels) and not len(update.added):
            return self
        return type(self)(
            np.vstack([self.vectors[kept], _embed(update.queries.texts.key_words)]),
            np.r_[self.labels[kept], context.index.labels_of(update.added.chosen)],
            np.r_[self.fingerprints[kept], update.added.fingerprint],
        )


def _embed(key_words: Array) -> Array:
    means = np.zeros((len(key_words), SIZE), np.float32)
    for mean, text in zip(means, key_words, strict=True):
        mean[:] = text.weights @ meanings_of(text.words)
    return unit_rows(means)


def _ridge(vectors: Array, labels: Array, names: Array) -> Array:
    """The coefficients: a row for each dimension, a column for each label."""
    sums, penalty = names.copy(), CONFIG.embeddings.alpha * np.eye(SIZE, dtype=np.float32)
    np.add.at(sums, labels, vectors)
    return np.linalg.solve(vectors.T @ vectors + names.T @ names + penalty, sums.T)


def _scores(predicted: Array) -> Scores:
    def features(labels: Array) -> Iterator[Feature]:
        yield Feature("log_score", "similar", log_share(pick(predicted, labels).clip(0)))

    return Scores(features, predicted * (predicted > CONFIG.embeddings.min_score) / 2)
