"""How well a text fits each name in a directory, word by word, in meaning or in spelling. It needs no history."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from recommender.learning.arrays import Array, Sparse, ranges, slices
from recommender.learning.config import CONFIG
from recommender.learning.features.key_words import content_words
from recommender.learning.features.terms import letter_runs
from recommender.learning.features.word_vectors import word_vectors


class Descriptions:
    def __init__(self, descriptions: Sequence[str]) -> None:
        config, described = CONFIG.names, [dict.fromkeys(content_words(one)) for one in descriptions]
        self.words = sorted({word for one in described for word in one})
        column = {word: number for number, word in enumerate(self.words)}
        columns = np.array([column[word] for one in described for word in one], int)
        rows = np.repeat(np.arange(len(described)), [len(one) for one in described])
        # A word that many names share tells little about which one is meant.
        idf = np.log((len(described) + 1) / np.bincount(columns)) ** config.idf_power
        weights = (idf * word_vectors().weights(self.words, config.smoothing))[columns]
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        shape = (len(described), len(self.words))
        self.weights: Sparse = sparse.csr_array((weights.astype(np.float32), (rows, columns)), shape=shape)
        self._by_word = self.weights.T
        self.vectors = word_vectors().vectors(self.words)
        runs, owners, shares = _spellings(self.words)
        order = np.argsort(runs)
        self._runs, self._run_words, self._run_shares = runs[order], owners[order], shares[order]

    def word_similarity(self, words: Sequence[str]) -> Array:
        """A row for each of `words`, a column for each word of the names."""
        found = (word_vectors().vectors(words) @ self.vectors.T).clip(0)
        found *= found * found
        runs, owners, shares = _spellings(words)
        shared, cells = ranges(np.searchsorted(self._runs, runs), np.searchsorted(self._runs, runs, "right"))
        pairs, pair = np.unique(owners[shared] * len(self.words) + self._run_words[cells], return_inverse=True)
        spelling = np.bincount(pair, shares[shared] * self._run_shares[cells]) ** 2
        found.flat[pairs] = np.maximum(
            found.flat[pairs], np.where(spelling > 0.99, 1, CONFIG.names.spelling * spelling)
        )
        return np.asarray(found)

    def match(self, texts: Array) -> Array:
        """A row for each text's `KeyWords`, a column for each name; about 0.4 for an unrelated one, at most about 1."""
        found = np.zeros((len(texts), len(self.words)), np.float32)
        for part in slices(len(texts), CONFIG.batch_size):
            row_of = {word: row for row, word in enumerate({word: 0 for text in texts[part] for word in text.words})}
            similarity = self.word_similarity(list(row_of))
            for row, text in zip(found[part], texts[part], strict=True):
                row[:] = text.weights @ similarity[[row_of[word] for word in text.words]]
        return np.asarray((self.weights @ found.T**CONFIG.names.saturation).T ** CONFIG.names.match_power)

    def of_siblings(self, scores: Array) -> Array:
        """For each label, the scores of the others, weighted by the words that their names share with its own."""
        return np.asarray((self.weights @ (self._by_word @ scores.T)).T - scores * (np.diff(self.weights.indptr) > 0))


@lru_cache(maxsize=8)
def prepared(descriptions: tuple[str, ...]) -> Descriptions:
    return Descriptions(descriptions)


def _spellings(words: Sequence[str]) -> tuple[Array, Array, Array]:
    """Each run of letters in these words, its word's number, and its weight in a vector of unit length."""
    runs = [set(letter_runs(word)) for word in words]
    lengths = np.array([len(one) for one in runs], int)
    owners = np.repeat(np.arange(len(words)), lengths)
    return np.array([run for one in runs for run in one], int), owners, lengths[owners] ** -0.5
