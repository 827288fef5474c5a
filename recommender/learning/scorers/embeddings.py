"""Ridge regression on a text's mean word vector. While history is short, it links letters that share no word.

Each name in the directory counts as one more document of its label. For an executor, the names of the card's
rubrics count as part of its text, so that a rubric not met yet borrows from its likes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

import numpy as np

from recommender.learning.arrays import Array, unit_rows
from recommender.learning.cases import Case, NotApplicable
from recommender.learning.config import CONFIG
from recommender.learning.features.descriptions import Descriptions
from recommender.learning.features.key_words import key_words_of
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
        context, index = replay.context, replay.context.index
        if len(index) > CONFIG.embeddings.max_samples:
            raise NotApplicable
        key_words, names = replay.texts.key_words[replay.text_rows], context.names.vectors
        vectors = _embed(context, replay.samples.cases, key_words)
        is_blanked = (replay.asked_codes != replay.codes[replay.rows])[
            :, np.array(context.schema.columns, str) == "rubric"
        ]
        asked = np.where(is_blanked.any(1, keepdims=True), _mean_vectors(key_words[replay.rows]), vectors[replay.rows])
        answers = np.zeros((len(replay), len(index.ids)), np.float32)
        for step, due in replay.by_step():
            answers[due] = asked[due] @ _ridge(vectors[:step], index.labels[:step], names)
        return cls(vectors, index.labels, index.decisions.fingerprint), lambda part, queries: _scores(answers[part])

    def score(self, context: Context, queries: Queries) -> Scores:
        solved = self.solved
        if solved is None or solved[0] is not context.names:
            solved = self.solved = context.names, _ridge(self.vectors, self.labels, context.names.vectors)
        return _scores(_embed(context, queries.cases, queries.texts.key_words) @ solved[1])

    def updated(self, context: Context, update: Update) -> Self:
        kept = np.flatnonzero(~np.isin(self.fingerprints, update.removed))[-CONFIG.embeddings.max_samples :]
        if len(kept) == len(self.labels) and not len(update.added):
            return self
        return type(self)(
            np.vstack([self.vectors[kept], _embed(context, update.queries.cases, update.queries.texts.key_words)]),
            np.r_[self.labels[kept], context.index.labels_of(update.added.chosen)],
            np.r_[self.fingerprints[kept], update.added.fingerprint],
        )


def _embed(context: Context, cases: Sequence[Case], key_words: Array) -> Array:
    means = _mean_vectors(key_words)
    if "rubric" not in context.target.unknown_fields:
        for mean, case in zip(means, cases, strict=True):
            names = " ".join(context.rubric_names.get(pk, "") for pk in case.rubrics)
            mean += CONFIG.embeddings.rubric_weight * _vector_of(names)
    return unit_rows(means)


@lru_cache(maxsize=1000)
def _vector_of(names: str) -> Array:
    return np.asarray(_mean_vectors(np.array([key_words_of(names)], object))[0])


def _mean_vectors(key_words: Array) -> Array:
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
