"""Logistic regression on a card's categories, their crosses and its terms, trained one decision after another.

It reaches further back than the kernel, and at any moment of its training it knows nothing of later decisions.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse, special

from recommender.learning.arrays import Array, Sparse, commonest, cross, slices
from recommender.learning.cases import NotApplicable
from recommender.learning.config import CONFIG
from recommender.learning.queries import Context, Queries
from recommender.learning.replay import Replay
from recommender.learning.scorers.base import Feature, ReplayScores, Scorer, Scores, pick


@dataclass
class LogisticScorer(Scorer):
    # Sorted. Terms are negative, which sets them apart from category codes.
    inputs: Array
    labels: Array
    # A row for each input, a column for each of `labels`.
    coef: Array

    @classmethod
    def fit(cls, replay: Replay) -> tuple[Self, ReplayScores]:
        config, chosen, vectors = CONFIG.logistic, replay.context.index.labels, replay.texts.vectors
        if len(chosen) < config.min_samples:
            raise NotApplicable
        labels = commonest(chosen[replay.first :], config.max_labels)
        codes, counts = np.unique(_with_crosses(replay.codes[-config.max_samples :]), return_counts=True)
        terms = np.bincount(vectors[replay.text_rows[replay.first :]].indices)
        codes, counts = np.r_[codes, -1 - np.arange(len(terms))], np.r_[counts * (codes != 0), terms]
        size = min(config.max_weights // len(labels), (counts >= config.min_count).sum())
        inputs = np.sort(codes[np.argsort(-counts, kind="stable")[:size]])
        self = cls(inputs, labels, np.zeros((size, len(labels)), np.float32))

        # Training pauses at each step to answer the questions whose horizon lies in it.
        answers, squares = np.zeros((len(replay), len(labels)), np.float32), np.zeros(size, np.float32)
        start = max(len(chosen) - config.max_samples, 0)
        for stop, due in [*replay.by_step(), (len(chosen), np.zeros(0, int))]:
            for rows in np.array_split(np.arange(start, stop), (stop - start) // 2000 + 1):
                self._partial_fit(replay.codes[rows], vectors[replay.text_rows[rows]], chosen[rows], squares)
            start = stop
            answers[due] = self._predict(replay.asked_codes[due], vectors[replay.text_rows[replay.rows[due]]])
        return self, lambda part, queries: self._scores(replay.context, queries, answers[part])

    def score(self, context: Context, queries: Queries) -> Scores:
        return self._scores(context, queries, self._predict(queries.codes, queries.texts.vectors))

    def _scores(self, context: Context, queries: Queries, predicted: Array) -> Scores:
        probabilities = context.zeros(queries)
        probabilities[:, self.labels] = predicted

        def features(labels: Array) -> Iterator[Feature]:
            yield Feature("log_probability", "card", np.log(pick(probabilities, labels) + 0.003) / 2 + 1.5)

        return Scores(features, probabilities / 2)

    def _encode(self, codes: Array, vectors: Sparse) -> tuple[Array, Array, Array]:
        """The inputs as a CSR matrix keeps them: values, their columns, and where each row starts."""
        config, crossed = CONFIG.logistic, _with_crosses(codes)
        scales = np.tile(np.where(np.arange(crossed.shape[1]) > codes.shape[1], config.cross_scale, 1), len(codes))
        # Each card's categories go in before its terms.
        before = np.repeat(vectors.indptr[:-1], crossed.shape[1])
        values = np.insert(vectors.data * config.term_scale, before, scales)
        starts = vectors.indptr + np.arange(len(codes) + 1) * crossed.shape[1]
        inputs = np.insert(-1 - vectors.indices.astype(np.int64), before, crossed.ravel())
        columns = np.searchsorted(self.inputs, inputs) % len(self.inputs)
        known = np.flatnonzero(self.inputs[columns] == inputs)
        return values[known], columns[known], np.searchsorted(known, starts)

    def _predict(self, codes: Array, vectors: Sparse) -> Array:
        values, columns, starts = self._encode(codes, vectors)
        logits = [values[start:stop] @ self.coef[columns[start:stop]] for start, stop in pairwise(starts)]
        return np.asarray(special.softmax(np.reshape(logits, (len(codes), len(self.labels))), axis=1))

    def _partial_fit(self, codes: Array, vectors: Sparse, chosen: Array, squares: Array) -> None:
        """AdaGrad. `squares` carries each input's sum of squared gradients from one call to the next."""
        values, columns, starts = self._encode(codes, vectors)
        for part in slices(len(chosen), CONFIG.logistic.batch_size):
            cells, edges = slice(starts[part.start], starts[part.stop]), starts[part.start : part.stop + 1]
            used, renumbered = np.unique(columns[cells], return_inverse=True)
            batch = sparse.csr_array((values[cells], renumbered, edges - edges[0]), shape=(len(edges) - 1, len(used)))
            coef = self.coef[used]
            gradient = batch.T @ (special.softmax(batch @ coef, axis=1) - (chosen[part, None] == self.labels))
            squares[used] += np.einsum("ij,ij->i", gradient, gradient)
            self.coef[used] = coef - gradient * (CONFIG.logistic.learning_rate / np.sqrt(1 + squares[used]))[:, None]


def _with_crosses(codes: Array) -> Array:
    first, second = np.nonzero(np.tri(codes.shape[1], k=-1))
    return np.column_stack([np.ones(len(codes), np.int64), codes, cross(codes[:, first], codes[:, second])])
