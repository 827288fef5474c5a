"""Russian word vectors and word frequencies: the Navec news model that is installed with Natasha."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from navec import Navec

from dms.text.words import morphology
from recommender.learning.arrays import Array
from recommender.learning.config import CONFIG
from recommender.learning.features.terms import letter_runs

MODEL = "data/emb/navec_news_v1_1B_250K_300d_100q.tar"
SIZE = 300


@dataclass
class WordVectors:
    # By word form.
    rows: dict[str, int]
    # Each form's share of a large corpus of news.
    frequency: Array
    # Product quantisation: a form is one centroid for each slice of its vector.
    centroid_ids: Array
    centroids: Array

    def decode(self, rows: Array) -> Array:
        return np.asarray(self.centroids[np.arange(len(self.centroids)), self.centroid_ids[rows]]).reshape(-1, SIZE)

    @cached_property
    def whitening(self) -> tuple[Array, Array]:
        """The mean to subtract and the matrix to multiply by, after which unrelated words are at right angles."""
        common = self.decode(np.argsort(-self.frequency, kind="stable")[: CONFIG.word_vectors.common_words])
        common -= (mean := common.mean(0))
        variances, axes = np.linalg.eigh(common.T @ common)
        # Turned back to the original axes, since the signs of eigenvectors differ between machines.
        return mean, axes * variances**-0.5 @ axes.T


@cache
def _model() -> WordVectors:
    # Importing Natasha itself would load its grammars, which take a second and are not needed.
    package = find_spec("natasha")
    assert package and package.origin
    model = Navec.load(Path(package.origin).parent / MODEL)
    counts = np.array(model.vocab.counts, np.float32)
    return WordVectors(model.vocab.word_ids, counts / counts.sum(), model.pq.indexes, model.pq.codes)


@lru_cache(maxsize=30_000)
def _forms(lemma: str) -> tuple[int, ...]:
    """The rows of its commonest forms."""
    model, lexeme = _model(), morphology().get_lexeme(morphology().parse(lemma)[0])
    forms = {lemma, *(form.replace("ё", "е") for form, *_ in lexeme)}
    rows = sorted((-model.frequency.item(model.rows[form]), model.rows[form]) for form in forms if form in model.rows)
    return tuple(row for _, row in rows[: CONFIG.word_vectors.forms])


@lru_cache(maxsize=15_000)
def _packed_vector(lemma: str) -> bytes:
    """The mean over forms, since one form's vector says as much of its grammar as of its meaning."""
    model = _model()
    if known := _forms(lemma):
        rows = np.array(known)
        weights = model.frequency[rows] ** 0.5
    else:
        # An arbitrary vector for each run of letters puts an unknown word near only those spelled like it.
        turns, rows = np.divmod(letter_runs(lemma), len(model.frequency))
        weights = np.where(turns % 2, np.float32(1), np.float32(-1))
    mean, matrix = model.whitening
    vector = weights @ (model.decode(rows) - mean) @ matrix
    return np.asarray(vector / max(np.linalg.norm(vector), 1e-9), np.float16).tobytes()


def vectors_of(lemmas: Sequence[str]) -> Array:
    """A row of unit length for each."""
    return np.frombuffer(b"".join(map(_packed_vector, lemmas)), np.float16).reshape(-1, SIZE).astype(np.float32)


def meanings_of(lemmas: Sequence[str]) -> Array:
    """The same, but zero for an unknown word: in a mean, its vector would be noise."""
    return np.asarray(vectors_of(lemmas) * np.array([bool(_forms(lemma)) for lemma in lemmas], bool)[:, None])


def frequencies_of(lemmas: Sequence[str]) -> Array:
    """Their shares of general Russian; zero for an unknown word."""
    frequency = _model().frequency.item
    return np.array([sum(map(frequency, _forms(lemma))) for lemma in lemmas], np.float32)
