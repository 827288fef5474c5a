"""Texts as weighted terms. Terms are hashed, so a model holds no word of any document and new words need no room."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Self
from zlib import crc32

import numpy as np
from scipy import sparse

from dms.text.words import lemma, words
from recommender.learning.arrays import Array, Sparse, joint, ranges
from recommender.learning.cases import LONGEST_READ, Case

BITS = 20
SIZE = 1 << BITS
OPENING_WORDS = 20
# How much of two texts' likeness comes from lemmas, their pairs, runs of four letters, and the opening words.
SHARES = (2 / 6, 1 / 6, 2 / 6, 1 / 6)
RUNS = 2
# A run of letters in more texts than this says little, and comparing by it takes most of the time.
COMMONEST_RUN = 400


def text_of(case: Case) -> str:
    return f"{case.summary}\n{case.text[:LONGEST_READ]}".strip()


@lru_cache(maxsize=300_000)
def term_of(word: str) -> int:
    return crc32(lemma(word).encode()) % SIZE


@lru_cache(maxsize=100_000)
def _letter_runs(word: str) -> tuple[int, ...]:
    padded = f" {lemma(word)} "
    return tuple(crc32(padded[start : start + 4].encode(), 1) % SIZE for start in range(len(padded) - 3))


def _counted(height: int, rows: Array, terms: Array) -> Sparse:
    cells, counts = np.unique(rows << BITS | terms % SIZE, return_counts=True)
    starts = np.searchsorted(cells, np.arange(height + 1) << BITS).astype(np.int32)
    weights = 1 + np.log(counts, dtype=np.float32)
    return sparse.csr_array((weights, (cells % SIZE).astype(np.int32), starts), shape=(height, SIZE))


def count_terms(texts: Sequence[str], *, detailed: bool = False) -> list[Sparse]:
    """Counts of lemmas; when `detailed`, also of the other kinds of term in `SHARES`."""
    split = [words(text) for text in texts]
    flat = list(chain.from_iterable(split))
    rows, places = ranges(np.zeros(len(texts), int), np.array([len(one) for one in split], int))
    terms = np.fromiter(map(term_of, flat), np.int64, len(flat))
    found = [(rows, terms)]
    if detailed:
        runs = list(map(_letter_runs, flat))
        follows, opens = np.flatnonzero(places), places < OPENING_WORDS
        found += [
            (rows[follows], joint(terms[follows - 1] + 1, terms[follows] + 1) >> 1),
            (np.repeat(rows, np.fromiter(map(len, runs), int)), np.fromiter(chain.from_iterable(runs), np.int64)),
            (rows[opens], terms[opens] * 31 + 7),
        ]
    return [_counted(len(texts), *one) for one in found]


@dataclass
class Weighting:
    """TF-IDF. The product of two weighted rows is the likeness of their texts, from 0 to 1."""

    rarity: Array

    @classmethod
    def fit(cls, counts: Sequence[Sparse], *, fewest_texts: int = 0) -> Self:
        texts = sum(np.bincount(one.indices, minlength=SIZE) for one in counts)
        rarity = 1 + np.log((1 + counts[0].shape[0]) / (1 + np.minimum(texts, counts[0].shape[0])))
        worn = np.bincount(counts[RUNS].indices, minlength=SIZE) > COMMONEST_RUN if len(counts) > 1 else False
        return cls(np.where((texts < fewest_texts) | worn, 0, rarity).astype(np.float32))

    def __call__(self, counts: Sequence[Sparse]) -> Sparse:
        parts = []
        for part, share in zip(counts, SHARES if len(counts) > 1 else (1,), strict=True):
            weights, rows = (
                part.data * self.rarity[part.indices],
                np.repeat(np.arange(part.shape[0]), np.diff(part.indptr)),
            )
            lengths = np.sqrt(np.bincount(rows, weights * weights) / share).astype(np.float32)
            weights /= lengths[rows].clip(1e-9)
            parts.append(sparse.csr_array((weights, part.indices, part.indptr), shape=part.shape))
        return sum(parts[1:], parts[0])


def strongest(vectors: Sparse, count: int) -> Sparse:
    """Only each row's `count` heaviest terms."""
    rows, places = ranges(np.zeros(vectors.shape[0], int), np.diff(vectors.indptr))
    kept = vectors.copy()
    kept.data[np.argsort(rows - vectors.data / 2)[places >= count]] = 0
    kept.eliminate_zeros()
    return kept
