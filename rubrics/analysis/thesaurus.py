"""Each rubric's words, with weights from 0 to 1."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from recommender.learning.arrays import Array, Sparse
from rubrics.analysis.archive import Archive, keep_largest, scale_rows

WORDS_A_RUBRIC = 300
HALF_LIFE_DAYS = 730
# Holds back the words of a rubric with only a few documents.
CAUTION = 3.0
FOLDS = 5

Overrides = Mapping[tuple[int, int], float]
"""The weights that people have set, by rubric and term."""


def learn(archive: Archive, rows: Array | bool = True) -> Sparse:
    """Rubrics by terms. A weight grows with how typical the word is of the rubric, and how much it is its own."""
    counted = 0.5 ** ((archive.at.max(initial=0) - archive.at) / HALF_LIFE_DAYS).clip(max=20) * rows
    # Age shifts weight between a rubric's documents, but does not make a quiet rubric fade as a whole.
    shares = scale_rows(archive.filed, counted).T.tocsr()
    sums = scale_rows(shares, np.diff(shares.indptr) / shares.sum(axis=1).clip(1e-30)) @ archive.words
    typical = scale_rows(sums, 1 / np.sqrt(sums.power(2).sum(axis=1) + CAUTION))
    own = typical.data / typical.sum(axis=0).clip(1e-9)[typical.indices]
    typical.data = (typical.data**0.35 * own**0.5).astype(np.float32)
    return keep_largest(typical, WORDS_A_RUBRIC)


def overridden(weights: Sparse, overrides: Overrides) -> Sparse:
    if not overrides:
        return weights
    places = tuple(np.array(list(overrides), np.int32).T)
    given, marks = (
        sparse.csr_array((values, places), weights.shape) for values in (list(overrides.values()), [1] * len(overrides))
    )
    return (weights - weights.multiply(marks) + given).astype(np.float32).tocsr()


def fold_of(ids: Array) -> Array:
    """Scrambled, because documents often come in a regular order."""
    return (ids.astype(np.int64) * 2654435761 >> 16) % FOLDS


def held_out(archive: Archive, train_rows: Array | bool = True) -> list[tuple[Array, Sparse]]:
    """Parts of the archive, each with the thesaurus learned from the rest: no document vouches for itself."""
    fold = fold_of(archive.ids)
    return [(np.flatnonzero(fold == part), learn(archive, (fold != part) & train_rows)) for part in range(FOLDS)]
