"""Texts as weighted terms. Terms are hashed, so a model holds no word of any document and new words need no room."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import chain
from typing import Self
from zlib import crc32

import numpy as np
from scipy import sparse

from dms.text.tfidf import document_frequency, inverse_document_frequency, tfidf
from dms.text.words import PieceMemory, lemma, words
from recommender.learning.arrays import Array, Sparse, cross, ranges
from recommender.learning.cases import Case
from recommender.learning.config import CONFIG

BITS = 20
SIZE = 1 << BITS
# Where the runs of letters stand among the matrices of `count_terms`.
NGRAMS = 2


def text_of(case: Case, characters: int = CONFIG.text.max_characters) -> str:
    return f"{case.summary[:characters]}\n{case.text[:characters]}".strip()


@dataclass(frozen=True, slots=True)
class AbridgedCase(Case):
    """An old case with no text, but with all that training wants from it. A large history is mostly these."""

    terms: bytes = b""
    digest: int = 0


def abridged(case: Case) -> AbridgedCase:
    card = {field.name: getattr(case, field.name) for field in fields(Case) if field.name not in ("summary", "text")}
    return AbridgedCase(**card, terms=lemma_terms(case).tobytes(), digest=text_digest(case))


def has_text(case: Case) -> bool:
    return bool(case.summary or case.text) or isinstance(case, AbridgedCase)


def lemma_terms(case: Case, characters: int = CONFIG.text.older_characters) -> Array:
    """Those of the beginning of its text, in order."""
    pieces = text_of(case, characters).split()
    return np.frombuffer(
        case.terms if isinstance(case, AbridgedCase) else b"".join(map(_TERMS.__getitem__, pieces)), np.int32
    )


def text_digest(case: Case) -> int:
    if isinstance(case, AbridgedCase):
        return case.digest
    return crc32(text_of(case, CONFIG.text.older_characters).encode(errors="replace"))


def hash_lemma(text: str) -> int:
    return crc32(text.encode()) % SIZE


@lru_cache(maxsize=300_000)
def term_of(word: str) -> int:
    return hash_lemma(lemma(word))


_TERMS = PieceMemory(lambda piece: np.array(list(map(term_of, words(piece))), np.int32).tobytes())


@lru_cache(maxsize=100_000)
def letter_runs(text: str) -> tuple[int, ...]:
    """Character 4-grams."""
    padded = f" {text} "
    return tuple(crc32(padded[start : start + 4].encode(), 1) % SIZE for start in range(len(padded) - 3))


def _count_matrix(height: int, rows: Array, terms: Array) -> Sparse:
    cells, counts = np.unique(rows << BITS | terms % SIZE, return_counts=True)
    starts = np.searchsorted(cells, np.arange(height + 1) << BITS).astype(np.int32)
    return sparse.csr_array((counts.astype(np.float32), (cells % SIZE).astype(np.int32), starts), shape=(height, SIZE))


def count_lemmas(cases: Sequence[Case]) -> Sparse:
    """Of the beginning of each text."""
    terms = list(map(lemma_terms, cases))
    rows = np.repeat(np.arange(len(cases)), [len(one) for one in terms])
    return _count_matrix(len(cases), rows, np.concatenate(terms))


def count_terms(texts: Sequence[str]) -> list[Sparse]:
    """Counts of lemmas, of their pairs, of runs of letters and of the opening words."""
    split = [words(text) for text in texts]
    flat = list(chain.from_iterable(split))
    rows, positions = ranges(np.zeros(len(texts), int), np.array([len(one) for one in split], int))
    terms, ngrams = np.fromiter(map(term_of, flat), np.int64, len(flat)), list(map(letter_runs, map(lemma, flat)))
    follows, opens = np.flatnonzero(positions), positions < CONFIG.text.opening_words
    found = [
        (rows, terms),
        (rows[follows], cross(terms[follows - 1] + 1, terms[follows] + 1) >> 1),
        (np.repeat(rows, np.fromiter(map(len, ngrams), int)), np.fromiter(chain.from_iterable(ngrams), np.int64)),
        (rows[opens], terms[opens] * 31 + 7),
    ]
    return [_count_matrix(len(texts), *one) for one in found]


@dataclass
class Vectorizer:
    """From the matrices of `count_terms` to rows whose product is the similarity of their texts, from 0 to 1."""

    idf: Array

    @classmethod
    def fit(cls, counts: Sequence[Sparse]) -> Self:
        frequencies, documents = [document_frequency(one) for one in counts], counts[0].shape[0]
        frequency = np.minimum(np.sum(frequencies, axis=0), documents)
        idf = inverse_document_frequency(frequency, documents)
        idf[frequencies[NGRAMS] > CONFIG.text.max_ngram_df] = 0
        return cls(idf)

    @classmethod
    def fit_lemmas(cls, parts: Sequence[Sparse]) -> Self:
        """On lemmas alone, counted in several parts."""
        frequency = sum(map(document_frequency, parts), np.zeros(SIZE, int))
        return cls(inverse_document_frequency(frequency, sum(one.shape[0] for one in parts)))

    def transform(self, counts: Sequence[Sparse]) -> Sparse:
        weights = CONFIG.text.analyzer_weights if len(counts) > 1 else (1,)
        parts = [tfidf(one, self.idf) * np.float32(weight**0.5) for one, weight in zip(counts, weights, strict=True)]
        return sum(parts[1:], parts[0])


def top_terms(vectors: Sparse, count: int) -> Sparse:
    """Only each row's `count` heaviest terms."""
    rows, ranks = ranges(np.zeros(vectors.shape[0], int), np.diff(vectors.indptr))
    kept = vectors.copy()
    kept.data[np.argsort(rows - vectors.data / 2)[ranks >= count]] = 0
    kept.eliminate_zeros()
    return kept
