"""How well a text fits each name in a directory, word by word. It needs no history."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from recommender.learning.arrays import Array, Sparse, slices, unit_rows
from recommender.learning.config import CONFIG
from recommender.learning.features.key_words import content_words
from recommender.learning.features.word_vectors import meanings_of, vectors_of


class Descriptions:
    def __init__(self, descriptions: Sequence[str]) -> None:
        config, described = CONFIG.names, [dict.fromkeys(content_words(one)) for one in descriptions]
        words = sorted({word for one in described for word in one})
        column = {word: number for number, word in enumerate(words)}
        columns = np.array([column[word] for one in described for word in one], int)
        rows = np.repeat(np.arange(len(described)), [len(one) for one in described])
        # A word that many names share tells little about which one is meant.
        idf = np.log((len(described) + 1) / np.bincount(columns))[columns]

        def weighted(weights: Array, norm: float, smoothing: float = 0) -> Sparse:
            scaled = weights / (np.bincount(rows, weights**norm)[rows] + smoothing) ** (1 / norm)
            return sparse.csr_array((scaled.astype(np.float32), (rows, columns)), shape=(len(described), len(words)))

        self.weights = weighted(idf**config.idf_power, config.norm)
        # Smoothed, or names that differ only in a number would all be full siblings.
        self._tfidf = weighted(idf, 2, smoothing=1)
        self._by_word, self._own_share = self._tfidf.T, self._tfidf.power(2).sum(1)
        self._words, self._word_vectors = words, vectors_of(words)

    @property
    def vectors(self) -> Array:
        """A row for each name."""
        return unit_rows(self.weights @ meanings_of(self._words))

    def word_similarity(self, words: Sequence[str]) -> Array:
        """A row for each of `words`, a column for each word of the names. A word that is like many says less."""
        found = (vectors_of(words) @ self._word_vectors.T).clip(0) ** 2
        return np.asarray(found / np.sqrt(found.sum(1, keepdims=True) + CONFIG.names.spread))

    def match(self, texts: Array) -> Array:
        """A row for each text's `KeyWords`, a column for each name; near zero for an unrelated one, at most about 1."""
        found = np.zeros((len(texts), len(self._words)), np.float32)
        for part in slices(len(texts), CONFIG.batch_size):
            row_of = {word: row for row, word in enumerate({word: 0 for text in texts[part] for word in text.words})}
            similarity = self.word_similarity(list(row_of))
            for row, text in zip(found[part], texts[part], strict=True):
                row[:] = text.weights @ similarity[[row_of[word] for word in text.words]]
        return np.asarray((self.weights @ found.T).T)

    def of_siblings(self, scores: Array) -> Array:
        """For each label, the scores of the others, weighted by the words that their names share with its own."""
        return np.asarray((self._tfidf @ (self._by_word @ scores.T)).T - scores * self._own_share)


@lru_cache(maxsize=8)
def prepared(descriptions: tuple[str, ...]) -> Descriptions:
    return Descriptions(descriptions)
