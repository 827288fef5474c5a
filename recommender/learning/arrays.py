"""Array types and small steps that the models share."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Sparse = Any

# Up to this many cells, SciPy takes longer to set up a product than NumPy to work it out.
SMALL_INDEX = 200_000


def ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """All the ranges end to end: for each number, which range it is from, and the number."""
    lengths = stops - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + np.repeat(stops - np.cumsum(lengths), lengths)


def largest(scores: Array, count: int) -> tuple[Array, Array]:
    """The columns of each row's `count` largest scores, best first, and those scores."""
    if scores.shape[1] > count:
        # A partition slows down badly on a row of equal numbers, such as zeros.
        ties_broken = np.arange(scores.shape[1], dtype=np.float32) * np.float32(1e-7 / scores.shape[1]) + scores
        columns = np.argpartition(ties_broken, -count, axis=1)[:, -count:]
    else:
        columns = np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    rows = np.arange(len(scores))[:, None]
    columns = columns[rows, np.argsort(-scores[rows, columns], kind="stable")]
    return columns, scores[rows, columns]


def sums(shape: tuple[int, int], rows: Array, columns: Array, weights: Array) -> Array:
    return np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1]).reshape(shape).astype(np.float32)


def product(vectors: Sparse, index: Sparse) -> Array:
    """As a dense array. Picking each vector's rows of `index` is quicker than a product of two sparse matrices."""
    found = np.zeros((vectors.shape[0], index.shape[1]), np.float32)
    for row, (start, stop) in enumerate(pairwise(vectors.indptr)):
        terms, weights = vectors.indices[start:stop], vectors.data[start:stop]
        if index.nnz > SMALL_INDEX:
            found[row] = index[terms].T @ weights
        else:
            owners, cells = ranges(index.indptr[terms], index.indptr[terms + 1])
            found[row] = np.bincount(index.indices[cells], index.data[cells] * weights[owners], index.shape[1])
    return found


def commonest(labels: Array, count: int) -> Array:
    counts = np.bincount(labels)
    return np.argsort(-counts, kind="stable")[: min(count, np.count_nonzero(counts))]


def unit_rows(matrix: Array) -> Array:
    return np.asarray(matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9))


def places_in(known: Array, wanted: Array, missing: int) -> Array:
    """The position in `known` of each of the `wanted` numbers."""
    if not len(known):
        return np.full(wanted.shape, missing)
    order = np.argsort(known, kind="stable")
    found = order[np.searchsorted(known[order], wanted).clip(max=len(known) - 1)]
    return np.where(known[found] == wanted, found, missing)


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def cross(first: Array, second: Array) -> Array:
    """One 40-bit code for two. Zero stands for "not known", and stays zero."""
    mixed = (first.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + second.astype(np.uint64)) * np.uint64(
        0xBF58476D1CE4E5B9
    )
    return np.where((first != 0) & (second != 0), (mixed >> np.uint64(24)).astype(np.int64) | 1, 0)
