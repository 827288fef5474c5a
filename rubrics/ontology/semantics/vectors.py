"""The semantic index: how significant each term is in each document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Self

import numpy as np
from scipy import sparse

from dms.text.tfidf import inverse_document_frequency, tfidf
from recommender.learning.arrays import Array, Sparse

MOST_TERMS = 100_000


@dataclass(frozen=True)
class Statistics:
    """How many documents were read, and how many of them hold each term. A term left out counts as met once."""

    documents: int
    frequencies: Mapping[str, int]

    @classmethod
    def of(cls, texts: Iterable[Sequence[str]]) -> Self:
        counts: Counter[str] = Counter()
        documents = 0
        for text in texts:
            counts.update(dict.fromkeys(text).keys())
            documents += 1
        return cls(documents, {term: met for term, met in counts.most_common(MOST_TERMS) if met > 1})

    def idf(self, terms: Iterable[str]) -> Array:
        """A phrase is as rare as its rarest word."""
        met = np.array([min(self.frequencies.get(word, 1) for word in term.split()) for term in terms])
        return inverse_document_frequency(met, max(self.documents, 1))


def vectorize(texts: Sequence[Sequence[str]], statistics: Statistics, first: Iterable[str] = ()) -> Sparse:
    """TF-IDF rows of unit length. The columns are the terms `first`, then any others that the texts hold."""
    numbers = count()
    columns = defaultdict(numbers.__next__, zip(first, numbers, strict=False))
    found = np.fromiter(map(columns.__getitem__, chain.from_iterable(texts)), np.int32)
    starts = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    matrix = sparse.csr_array((np.ones(len(found)), found, starts), shape=(len(texts), len(columns)))
    matrix.sum_duplicates()
    return tfidf(matrix, statistics.idf(columns)).astype(float)


def with_unit_rows(matrix: Sparse, power: int) -> Sparse:
    rows = rows_of(matrix)
    lengths = np.bincount(rows, matrix.data**power) ** (1 / power)
    return sparse.csr_array((matrix.data / lengths[rows], matrix.indices, matrix.indptr), shape=matrix.shape)


def rows_of(matrix: Sparse) -> Array:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def row_maxima(matrix: Sparse) -> Array:
    """For each stored value, the largest of its row."""
    sizes = np.diff(matrix.indptr)
    return np.repeat(np.maximum.reduceat(matrix.data, matrix.indptr[:-1][sizes > 0]), sizes[sizes > 0])


def matrix_of(rows: Sequence[Mapping[int, float]], width: int) -> Sparse:
    values = np.array([value for row in rows for value in row.values()], float)
    columns = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((values, columns, starts), shape=(len(rows), width))
