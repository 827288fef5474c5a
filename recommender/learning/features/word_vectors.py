"""Russian word vectors and word frequencies: the Navec news model that is installed with Natasha."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from navec import Navec

from recommender.learning.arrays import Array, unit_rows

MODEL = "data/emb/navec_news_v1_1B_250K_300d_100q.tar"
# The vectors are centred on the mean of this many of the commonest words.
COMMON_WORDS = 20_000


@dataclass
class WordVectors:
    rows: dict[str, int]
    # Each word's share of a large corpus of news.
    frequency: Array
    # Product quantisation: a word is one centroid for each slice of its vector.
    centroid_ids: Array
    centroids: Array
    mean: Array | float = 0

    @property
    def size(self) -> int:
        return int(self.centroids.shape[0] * self.centroids.shape[2])

    def decode(self, rows: Array) -> Array:
        parts = self.centroids[np.arange(len(self.centroids)), self.centroid_ids[rows]]
        return np.asarray(parts.reshape(len(rows), self.size) - self.mean)

    def _find(self, words: Sequence[str]) -> Array:
        return np.array([self.rows.get(word, -1) for word in words], int)

    def vectors(self, words: Sequence[str]) -> Array:
        """Of unit length; zero for an unknown word."""
        rows = self._find(words)
        return np.asarray(unit_rows(self.decode(rows)) * (rows >= 0)[:, None])

    def weights(self, words: Sequence[str], smoothing: float) -> Array:
        """Smooth inverse frequency: a half for a word whose frequency is `smoothing`, one for an unknown word."""
        rows = self._find(words)
        return np.asarray(smoothing / (smoothing + self.frequency[rows] * (rows >= 0)), np.float32)


@cache
def word_vectors() -> WordVectors:
    # Importing Natasha itself would load its grammars, which take a second and are not needed.
    package = find_spec("natasha")
    assert package and package.origin
    model = Navec.load(Path(package.origin).parent / MODEL)
    counts = np.array(model.vocab.counts, np.float32)
    found = WordVectors(model.vocab.word_ids, counts / counts.sum(), model.pq.indexes, model.pq.codes)
    found.mean = found.decode(np.argsort(-counts)[:COMMON_WORDS]).mean(0)
    return found
