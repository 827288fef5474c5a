"""Logistic regression on a card's marks, their pairs and its terms, taught one decision after another.

It reaches further back than the kernel, and at any moment of its training it knows nothing of later decisions.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse, special

from recommender.learning.arrays import Array, Sparse, joint, slices

MOST_LESSONS = 30_000
# Features times labels. The commonest features are kept.
MOST_WEIGHTS = 4_000_000
FEWEST_USES = 3
PAIR, TERM = 0.4, 4.0
RATE = 0.35
BATCH = 32


@dataclass
class Regression:
    # Sorted. Terms are negative, which sets them apart from marks.
    features: Array
    # A row for each feature, a column for each label.
    weights: Array

    @classmethod
    def untaught(cls, marks: Array, vectors: Sparse, labels: int) -> Self:
        codes, uses = np.unique(_codes(marks), return_counts=True)
        terms = np.bincount(vectors.indices)
        codes, uses = np.r_[codes, -1 - np.arange(len(terms))], np.r_[uses * (codes != 0), terms]
        commonest = np.argsort(-uses, kind="stable")[: min(MOST_WEIGHTS // labels, (uses >= FEWEST_USES).sum())]
        return cls(np.sort(codes[commonest]), np.zeros((len(commonest), labels), np.float32))

    def _cells(self, marks: Array, vectors: Sparse) -> tuple[Array, Array, Array]:
        """The inputs as a sparse matrix keeps them: values, their columns, and where each row starts."""
        codes = _codes(marks)
        strengths = np.tile(np.where(np.arange(codes.shape[1]) > marks.shape[1], PAIR, 1), len(marks))
        # Each card's marks go in before its terms.
        places = np.repeat(vectors.indptr[:-1], codes.shape[1])
        values = np.insert(vectors.data * TERM, places, strengths)
        starts = vectors.indptr + np.arange(len(marks) + 1) * codes.shape[1]
        codes = np.insert(-1 - vectors.indices.astype(np.int64), places, codes.ravel())
        columns = np.searchsorted(self.features, codes) % len(self.features)
        known = np.flatnonzero(self.features[columns] == codes)
        return values[known], columns[known], np.searchsorted(known, starts)

    def __call__(self, marks: Array, vectors: Sparse) -> Array:
        values, columns, starts = self._cells(marks, vectors)
        scores = [values[start:stop] @ self.weights[columns[start:stop]] for start, stop in pairwise(starts)]
        return np.asarray(special.softmax(np.reshape(scores, (len(marks), self.weights.shape[1])), axis=1))

    def learn(self, marks: Array, vectors: Sparse, targets: Array, squares: Array) -> None:
        """AdaGrad. `squares` carries each feature's sum of squared gradients from one call to the next."""
        values, columns, starts = self._cells(marks, vectors)
        for part in slices(len(targets), BATCH):
            cells, edges = slice(starts[part.start], starts[part.stop]), starts[part.start : part.stop + 1]
            used, places = np.unique(columns[cells], return_inverse=True)
            batch = sparse.csr_array((values[cells], places, edges - edges[0]), shape=(len(edges) - 1, len(used)))
            weights = self.weights[used]
            gradient = batch.T @ (special.softmax(batch @ weights, axis=1) - targets[part])
            squares[used] += np.einsum("ij,ij->i", gradient, gradient)
            self.weights[used] = weights - gradient * (RATE / np.sqrt(1 + squares[used]))[:, None]


def _codes(marks: Array) -> Array:
    first, second = np.nonzero(np.tri(marks.shape[1], k=-1))
    return np.column_stack([np.ones(len(marks), np.int64), marks, joint(marks[:, first], marks[:, second])])
