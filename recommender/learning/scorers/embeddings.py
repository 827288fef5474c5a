"""Ridge regression on a text's mean word vector. While history is short, it links letters that share no word."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from recommender.learning.arrays import Array, unit_rows, widened
from recommender.learning.cases import NotApplicable
from recommender.learning.config import CONFIG
from recommender.learning.features.word_vectors import word_vectors
from recommender.learning.queries import Context, Queries
from recommender.learning.replay import Replay
from recommender.learning.scorers.base import Feature, ReplayScores, Scorer, Scores, Update, log_share, pick


@dataclass
class EmbeddingScorer(Scorer):
    # A row for each decision. They are kept so that an update can solve the regression again.
    vectors: Array
    labels: Array
    fingerprints: Array
    # A row for each dimension, a column for each label.
    coef: Array

    @classmethod
    def fit(cls, replay: Replay) -> tuple[Self, ReplayScores]:
        index = replay.context.index
        if len(index) > CONFIG.embeddings.max_samples:
            raise NotApplicable
        vectors = _embed(replay.texts.key_words[replay.text_rows])
        answers = np.zeros((len(replay), len(index.ids)), np.float32)
        for step, due in replay.by_step():
            answers[due] = vectors[replay.rows[due]] @ _ridge(vectors[:step], index.labels[:step], len(index.ids))
        self = cls(vectors, index.labels, index.decisions.fingerprint, _ridge(vectors, index.labels, len(index.ids)))
        return self, lambda part, queries: _scores(answers[part])

    def score(self, context: Context, queries: Queries) -> Scores:
        return _scores(widened(_embed(queries.texts.key_words) @ self.coef, len(context.index.ids)))

    def updated(self, context: Context, update: Update) -> Self:
        kept = np.flatnonzero(~np.isin(self.fingerprints, update.removed))[-CONFIG.embeddings.max_samples :]
        if len(kept) == len(self.labels) and not len(update.added):
            return self
        vectors = np.vstack([self.vectors[kept], _embed(update.queries.texts.key_words)])
        labels = np.r_[self.labels[kept], context.index.labels_of(update.added.chosen)]
        fingerprints, coef = (
            np.r_[self.fingerprints[kept], update.added.fingerprint],
            _ridge(vectors, labels, len(context.index.ids)),
        )
        return replace(self, vectors=vectors, labels=labels, fingerprints=fingerprints, coef=coef)


def _embed(key_words: Array) -> Array:
    means = np.zeros((len(key_words), word_vectors().size), np.float32)
    for mean, text in zip(means, key_words, strict=True):
        mean[:] = text.weights @ word_vectors().vectors(text.words)
    return unit_rows(means)


def _ridge(vectors: Array, labels: Array, width: int) -> Array:
    sums = np.zeros((width, vectors.shape[1]), np.float32)
    np.add.at(sums, labels, vectors)
    penalty = CONFIG.embeddings.alpha * np.eye(vectors.shape[1], dtype=np.float32)
    return np.linalg.solve(vectors.T @ vectors + penalty, sums.T)


def _scores(predicted: Array) -> Scores:
    def features(labels: Array) -> Iterator[Feature]:
        yield Feature("log_score", "similar", log_share(pick(predicted, labels).clip(0)))

    return Scores(features, predicted.clip(0) / 2)
