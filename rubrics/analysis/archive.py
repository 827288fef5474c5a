"""The office's documents as matrices. A document is a row, a rubric a column, a term an index into the vocabulary."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TypeVar

import numpy as np
from scipy import sparse

from dms.text.tfidf import document_frequency, inverse_document_frequency, tfidf
from recommender.learning.arrays import Array, Sparse

T = TypeVar("T")

STEM_LETTERS = 5
# A dense block holds no more numbers than this, however many rubrics there are.
BLOCK_CELLS = 500_000


def count_terms(documents: Iterable[Iterable[T]], vocabulary: dict[T, int]) -> Sparse:
    """How often each document has each term. Terms not yet in `vocabulary` are added to it."""
    columns, counts, ends = array("i"), array("f"), array("i", [0])
    for document in documents:
        counted = Counter(document)
        columns.extend([vocabulary.setdefault(term, len(vocabulary)) for term in counted])
        counts.extend(counted.values())
        ends.append(len(columns))
    return sparse.csr_array((counts, columns, ends), shape=(len(ends) - 1, len(vocabulary)), dtype=np.float32)


def incidence(rows: Sequence[Collection[int]], width: int) -> Sparse:
    """A one at each of a row's columns."""
    ends = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter(chain.from_iterable(rows), np.int32, ends[-1])
    return sparse.csr_array((np.ones(ends[-1], np.float32), columns, ends.astype(np.int32)), shape=(len(rows), width))


def blocks(rows: Array, width: int) -> list[Array]:
    """The rows in parts small enough to be made dense at this width."""
    return np.array_split(rows, len(rows) * width // BLOCK_CELLS + 1)


def scale_rows(matrix: Sparse, factors: Array) -> Sparse:
    return (sparse.diags_array(factors.astype(np.float32)) @ matrix).tocsr()


def _vectors(counts: Sparse) -> Sparse:
    """TF-IDF in which a term of every document weighs nothing, and so does one of a single document."""
    frequency = document_frequency(counts)
    return tfidf(counts, (inverse_document_frequency(frequency, counts.shape[0]) - 1) * (frequency > 1))


def largest(values: Array, count: int) -> Array:
    """The places of the largest values along the last axis, largest first."""
    count = min(count, values.shape[-1])
    if not count:
        return np.zeros(values.shape, int)[..., :0]
    places = np.argpartition(-values, count - 1, axis=-1)[..., :count]
    return np.take_along_axis(places, np.argsort(-np.take_along_axis(values, places, -1), kind="stable"), -1)


def keep_largest(matrix: Sparse, count: int) -> Sparse:
    """The matrix with only the largest entries of each row."""
    kept = matrix.tocsr(copy=True)
    for start, end in zip(kept.indptr, kept.indptr[1:], strict=False):
        if end - start > count:
            row = kept.data[start:end]
            row[np.argpartition(-row, count)[count:]] = 0
    kept.eliminate_zeros()
    return kept


@dataclass(frozen=True)
class Archive:
    """Oldest document first."""

    ids: Array
    # Days since 1970.
    at: Array
    counts: Sparse
    vocabulary: Sequence[str]
    # Documents by rubrics: a one where the document is filed.
    filed: Sparse

    def __len__(self) -> int:
        return len(self.at)

    @cached_property
    def words(self) -> Sparse:
        return _vectors(self.counts)

    @cached_property
    def vectors(self) -> Sparse:
        """For comparing documents. Terms that begin alike are pooled, as «освещение» and «освещать» should be."""
        stems = count_terms(([term[:STEM_LETTERS]] for term in self.vocabulary), {})
        return _vectors((self.counts @ stems).tocsr())

    @cached_property
    def centre(self) -> Array:
        return np.asarray(self.vectors.mean(axis=0))

    @cached_property
    def has_text(self) -> Array:
        return np.asarray(np.diff(self.vectors.indptr) > 0)

    @cached_property
    def members(self) -> list[Array]:
        """The rows filed under each rubric."""
        by_rubric = self.filed.tocsc()
        return np.split(by_rubric.indices, by_rubric.indptr[1:-1])[: self.filed.shape[1]]

    @cached_property
    def sole_members(self) -> list[Array]:
        """The rows with text that are filed under each rubric and no other."""
        plain = self.has_text & (np.diff(self.filed.indptr) == 1)
        return [rows[plain[rows]] for rows in self.members]
