"""Kernel ridge regression over the latest decisions: how alike two cards are in words, fields and time.

One Cholesky factor gives what a model trained on any earlier part of the history would have said, so the ranker
above it learns from honest answers at the price of a single fit.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy  # It loads `linalg` on first use, which a process that only answers never reaches.

from recommender.learning.arrays import Array, slices

WINDOW = 6000
MOST_LABELS = 500
# The weights of words and fields are fitted to this many decisions.
SAMPLE = 1000
ROUNDS = 6
# As shares of the time that the window spans.
SLOW, FAST, FURTHEST = 0.4, 0.02, 0.03
DRIFT = 0.4
SQUARE = 0.5
LEAST_NOISE, MOST_NOISE = 0.15, 1.0


@dataclass
class Points:
    """Cards as the kernel sees them."""

    at: Array
    marks: Array
    # Of each card's text to that of each decision in the window.
    likeness: Array

    def __getitem__(self, rows: Array | slice) -> "Points":
        return Points(self.at[rows], self.marks[rows], self.likeness[rows])


@dataclass
class Kernel:
    at: Array
    marks: Array
    span: float
    # Of the text, and then of each column of marks.
    weights: Array
    # How much of a decision no card explains.
    noise: float
    # The labels that it answers for, and each decision's pull towards each.
    labels: Array
    pull: Array

    @classmethod
    def prepare(cls, points: Points, chosen: Array) -> Self:
        counts = np.bincount(chosen)
        labels = np.argsort(-counts, kind="stable")[: min(MOST_LABELS, np.count_nonzero(counts))]
        span = max(float(np.ptp(np.quantile(points.at, [0.05, 1]))), 1.0)
        return cls(points.at, points.marks, span, *_weights(points, chosen), labels, np.zeros(0))

    @cached_property
    def _columns(self) -> Array:
        return self.marks.T.astype(np.int32, "C")

    def between(self, points: Points, stop: int | None = None) -> Array:
        """The likeness of each point to each decision of the window before `stop`."""
        alike = points.likeness[:, :stop] * self.weights[0]
        known = np.where(points.marks == 0, -1, points.marks).astype(np.int32)
        for weight, theirs, ours in zip(self.weights[1:], known.T, self._columns[:, :stop], strict=True):
            if weight:
                alike += (theirs[:, None] == ours) * weight
        alike += np.float32(SQUARE) * alike * alike
        # A question asked long after the last decision is still best answered by the latest ones.
        newest = self.at.max()
        asked = np.minimum((points.at - newest) / self.span, FURTHEST).astype(np.float32)
        apart = np.abs(asked[:, None] - ((self.at[:stop] - newest) / self.span).astype(np.float32))
        slow, fast = np.exp(apart / np.float32(-SLOW)), np.exp(apart / np.float32(-FAST))
        alike += np.float32(0.02)
        alike *= np.float32(1 - DRIFT) + np.float32(DRIFT * 0.7) * slow + np.float32(DRIFT * 0.3) * fast
        return np.asarray(alike)

    def fit(self, points: Points, chosen: Array) -> "Replay":
        size = len(chosen)
        matrix = np.zeros((size, size), np.float32)
        for part in slices(size, 64):
            matrix[part, : part.stop] = self.between(points[part], part.stop)
        matrix[np.diag_indices(size)] += self.noise
        factor = scipy.linalg.cholesky(matrix.T, check_finite=False).T
        targets = (chosen[:, None] == self.labels).astype(np.float32)
        whitened = scipy.linalg.solve_triangular(factor, targets, lower=True, check_finite=False)
        self.pull = scipy.linalg.solve_triangular(factor, whitened, lower=True, trans="T", check_finite=False)
        return Replay(matrix, factor, whitened)


@dataclass
class Replay:
    """The kernel's answers as they would have been with only the first `stop` decisions known."""

    matrix: Array
    factor: Array
    whitened: Array

    def of_rows(self, rows: Array, stop: int) -> Array:
        return np.asarray(self.factor[rows, :stop] @ self.whitened[:stop])

    def of_others(self, alike: Array, stops: Array) -> Array:
        projected = scipy.linalg.solve_triangular(self.factor, alike.T, lower=True, check_finite=False).T
        return np.asarray((projected * (np.arange(len(self.factor)) < stops[:, None])) @ self.whitened)


def _weights(points: Points, chosen: Array) -> tuple[Array, float]:
    """The weights, adding up to one, and the noise under which the office's latest decisions are most likely."""
    marks, chosen = points.marks[-SAMPLE:], chosen[-SAMPLE:]
    parts = np.array(
        [points.likeness[-SAMPLE:, -SAMPLE:], *((column[:, None] == column) & (column != 0) for column in marks.T)],
        np.float32,
    )
    parts = np.concatenate([parts, np.ones_like(parts[:1]), np.eye(len(chosen), dtype=np.float32)[None]])
    targets = (chosen[:, None] == np.unique(chosen)).astype(np.float32)
    weights = np.r_[1, np.full(marks.shape[1] + 1, 0.05), 0.5].astype(np.float32)
    for _ in range(ROUNDS):
        inverse = scipy.linalg.inv(np.tensordot(weights, parts, 1), check_finite=False, assume_a="pos")
        pull = inverse @ targets
        explained, expected = np.tensordot(parts, pull @ pull.T, 2), np.tensordot(parts, inverse, 2)
        weights *= np.clip(explained / np.maximum(expected, 1e-9) * len(chosen) / (pull * targets).sum(), 0.1, 10)
        weights[-1] = max(weights[-1], weights.sum() / 20)
    noise = float(np.clip(weights[-1] / weights[:-2].sum(), LEAST_NOISE, MOST_NOISE))
    weights = weights[:-2] / weights[:-2].sum()
    return np.where(weights > 0.002, weights, 0).astype(np.float32), noise
