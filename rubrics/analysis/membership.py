"""How far a document belongs to a rubric: the formulas of Borisov, Dli and Kozlov, and their calibration."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.learning.arrays import Array, Sparse
from rubrics.analysis.archive import Archive, blocks, largest, scale_rows

NEAREST = 5
FEWEST_TO_CALIBRATE = 30
MOST_TO_CALIBRATE = 10_000


def mu(counts: Sparse, weights: Sparse) -> Array:
    """The mean weight of each row's words in each rubric. It is undefined (NaN) for a row with no words."""
    lengths = counts.sum(axis=1)
    means: Array = (scale_rows(counts, 1 / lengths.clip(1)) @ weights.T).toarray()
    means[lengths == 0] = np.nan
    return means


def rho(mus: Array, point: float) -> Array:
    """One minus the normalised distance from `point` of the roles, which run along the first axis.

    Empty roles are left out. A document with no words at all has a mu of 0.
    """
    present = ~np.isnan(mus)
    squares = np.where(present, (point - mus) ** 2, 0).sum(axis=0)
    roles = present.sum(axis=0)
    return 1 - np.sqrt(np.where(roles, squares / roles.clip(1), point**2))


def _features(rho1: Array) -> Array:
    """What says that a rubric is the right one: its rho1, and how that compares with the best of the others."""
    top = np.sort(np.pad(rho1, ((0, 0), (0, 2))), axis=1)[:, -2:]
    rival = np.where(rho1 >= top[:, 1:], top[:, :1], top[:, 1:])
    return np.stack([np.sqrt(rho1), (rho1 - rival) / (rho1 + rival + 0.01), np.ones_like(rho1)], axis=-1)


@dataclass(frozen=True)
class Calibration:
    """Turns rho1 into a degree: the share of documents that look like this which the office files under the rubric."""

    # These serve until the office has filed enough documents of its own.
    coefficients: tuple[float, ...] = (7.0, 6.0, -2.5)

    def __call__(self, rho1: Array) -> Array:
        return np.where(rho1 > 1e-6, 1 / (1 + np.exp(-_features(rho1) @ self.coefficients)), 0)

    @classmethod
    def fit(cls, batches: Iterable[tuple[Array, Array]]) -> Self:
        """Learn from filed documents that the thesaurus has not seen: rho1 and filings, as documents by rubrics."""
        from scipy.optimize import minimize
        from scipy.special import expit

        samples, answers = [], []
        for rho1, filed in batches:
            nearest = largest(rho1, NEAREST)
            samples.append(_features(np.take_along_axis(rho1, nearest, 1)))
            answers.append(np.take_along_axis(filed, nearest, 1))
        if sum(map(len, samples)) < FEWEST_TO_CALIBRATE:
            return cls()
        features = np.concatenate(samples).reshape(-1, 3).astype(float)
        right, usual = np.concatenate(answers).ravel(), np.array(cls().coefficients)

        def loss(coefficients: Array) -> tuple[float, Array]:
            odds, shift = features @ coefficients, coefficients - usual
            misfit = np.logaddexp(0, odds).sum() - odds @ right + shift @ shift / 20
            return misfit, features.T @ (expit(odds) - right) + shift / 10

        # A better match never lowers the degree.
        bounds = [(0, None), (0.5, None), (None, None)]
        return cls(tuple(minimize(loss, usual, jac=True, bounds=bounds).x.tolist()))


@dataclass(frozen=True)
class Memberships:
    """Where every document of an archive stands, judged by its whole text and by a thesaurus that never saw it."""

    # Documents by places: the nearest rubrics, best first, and the degrees in them.
    nearest: Array
    degrees: Array
    # The best degree among the rubrics that the document is filed under.
    own: Array
    calibration: Calibration

    @classmethod
    def of(cls, archive: Archive, folds: Sequence[tuple[Array, Sparse]]) -> Self:
        width = archive.filed.shape[1]
        places = min(NEAREST, width)
        nearest, degrees = np.zeros((len(archive), places), int), np.zeros((len(archive), places))
        own, teaches = np.zeros(len(archive)), archive.has_text & (np.diff(archive.filed.indptr) > 0)

        def rho1(rows: Array, weights: Sparse) -> Array:
            return rho(mu(archive.counts[rows], weights)[None], 1)

        samples = [(rows[teaches[rows]][-MOST_TO_CALIBRATE // len(folds) :], weights) for rows, weights in folds]
        calibration = Calibration.fit(
            (rho1(rows, weights), archive.filed[rows].toarray())
            for part, weights in samples
            for rows in blocks(part, width)
        )
        for part, weights in folds:
            for rows in blocks(part, width):
                found = calibration(rho1(rows, weights))
                nearest[rows] = largest(found, places)
                degrees[rows] = np.take_along_axis(found, nearest[rows], 1)
                own[rows] = (found * archive.filed[rows].toarray()).max(axis=1, initial=0)
        return cls(nearest, degrees, own, calibration)

    @property
    def best(self) -> Array:
        return np.asarray(self.degrees.max(axis=1, initial=0))
