"""The texts that a model has read, and how similar to them a new text is."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from recommender.learning.arrays import Array, Sparse, largest, places_in, product, slices
from recommender.learning.cases import Case
from recommender.learning.config import CONFIG
from recommender.learning.features.key_words import key_words_of
from recommender.learning.features.terms import (
    SIZE,
    Vectorizer,
    count_lemmas,
    count_terms,
    has_text,
    text_digest,
    text_of,
    top_terms,
)

# A term in more than this share of texts is quicker to multiply as a dense column.
DENSE_SHARE = 0.04


@dataclass
class TextBatch:
    """What the index makes of some texts, a row for each."""

    # Of `KeyWords`.
    key_words: Array
    vectors: Sparse
    # To each text indexed in detail, and a last column of zeros for all other documents.
    similarity: Array
    # Ids of the most similar documents in the whole index, and how similar they are.
    neighbours: Array
    neighbour_similarity: Array
    # What has been worked out for these texts, so that an explanation need not repeat the ranking's work.
    cache: dict[Hashable, Any] = field(default_factory=dict)

    def __getitem__(self, rows: Array | slice) -> "TextBatch":
        if np.array_equal(np.arange(len(self.key_words))[rows], np.arange(len(self.key_words))):
            return self
        nearest = self.neighbours[rows], self.neighbour_similarity[rows]
        return TextBatch(self.key_words[rows], self.vectors[rows], self.similarity[rows].astype(np.float32), *nearest)


@dataclass
class InvertedIndex:
    """Vectors of documents: those of the training, and then those added since."""

    vectorizer: Vectorizer
    # Zero for a document since taken out.
    ids: Array
    # A row for each term.
    trained: Sparse
    # A row for each document, which is cheap to extend.
    added: Sparse

    def similarity(self, vectors: Sparse, boost: Array) -> Array:
        """Each row's `boost` multiplies its similarity to the texts of the training."""
        found = product(vectors, self.trained)
        if (boost > 1).any():
            found = np.minimum(found * boost[:, None], 1)
        if self.added.shape[0]:
            rows, index = self._added_by_term(vectors.indices)
            renumbered = sparse.csr_array((vectors.data, rows, vectors.indptr), shape=(len(found), index.shape[0]))
            found = np.hstack([found, product(renumbered, index)])
        found *= self.ids != 0
        return found

    def rows_of(self, terms: Array) -> tuple[Sparse, Sparse]:
        """These terms' weights in each document of the training, and in each added since."""
        rows, index = self._added_by_term(terms)
        return self.trained[terms], index[rows]

    def documents_with(self, term: int) -> Array:
        trained, added = self.rows_of(np.array([term]))
        return np.asarray(self.ids[np.r_[trained.indices, added.indices + trained.shape[1]]])

    def _added_by_term(self, terms: Array) -> tuple[Array, Sparse]:
        """The rows of these terms in a matrix like `trained`, but without the million that no added text has."""
        held, index = self._added_index
        return places_in(held, terms, len(held)), index

    @cached_property
    def _added_index(self) -> tuple[Array, Sparse]:
        held, rows = np.unique(self.added.indices, return_inverse=True)
        shape = (len(held) + 1, self.added.shape[0])
        return held, sparse.csc_array((self.added.data, rows, self.added.indptr), shape=shape).tocsr()

    def updated(self, removed: Array, ids: Array, vectors: Sparse) -> Self:
        trained, added = np.split(np.where(np.isin(self.ids, removed), 0, self.ids), [self.trained.shape[1]])
        kept = np.flatnonzero(added)
        vectors = sparse.vstack([self.added[kept], vectors], format="csr")
        return replace(self, ids=np.concatenate([trained, added[kept], ids]), added=vectors)


@dataclass
class TextIndex:
    # Every text by its strongest lemmas, and the newest also by all the kinds of term.
    lemmas: InvertedIndex
    detailed: InvertedIndex
    # For each of `lemmas.ids`: whether a changed card has a changed text.
    digests: Array
    # Nearly all of the training's texts have fewer different lemmas than this.
    usual_length: float

    @classmethod
    def fit(cls, cases: Sequence[Case]) -> Self:
        config, cases = CONFIG.text, _with_text(cases)
        older, newest = cases[: -config.detailed_documents], cases[-config.detailed_documents :]
        detailed = _count(newest)
        parts = [*(count_lemmas(older[part]) for part in slices(len(older), 2000)), detailed[0]]
        by_lemmas, in_detail, nothing = Vectorizer.fit_lemmas(parts), Vectorizer.fit(detailed), detailed[0][:0]
        # In place: these are the largest arrays of a training.
        for number, counts in enumerate(parts):
            parts[number] = _indexed(by_lemmas, counts).copy()
        return cls(
            InvertedIndex(by_lemmas, _ids(cases), sparse.vstack(parts).T.tocsr(), nothing),
            InvertedIndex(in_detail, _ids(newest), in_detail.transform(detailed).T.tocsr(), nothing),
            _digests(cases),
            max(float(np.quantile(np.diff(detailed[0].indptr), 0.95)), 10) if cases else np.inf,
        )

    def encode(self, cases: Sequence[Case], *, as_queries: bool = True) -> TextBatch:
        """Documents that are only being learned from are not `as_queries`, and get no neighbours."""
        texts = [text_of(case) for case in cases]
        counts = count_terms(texts)
        vectors = self.detailed.vectorizer.transform(counts)
        # A whole letter has a low cosine to every text of a history that holds only summaries.
        excess = (np.diff(counts[0].indptr) / self.usual_length).clip(1) if as_queries else np.ones(len(texts))
        boost = excess.astype(np.float32) ** CONFIG.text.length_boost
        similarity = np.column_stack([self.detailed.similarity(vectors, boost), np.zeros(len(texts), np.float32)])
        if not as_queries:
            return TextBatch(_key_words(texts), vectors, similarity, similarity[:, :0], similarity[:, :0])
        vectors.data *= np.repeat(boost, np.diff(vectors.indptr))
        nearest = self._nearest(self.lemmas.vectorizer.transform(counts[:1]), boost)
        return TextBatch(_key_words(texts), vectors, similarity, *nearest)

    def encode_own(self, cases: Sequence[Case]) -> TextBatch:
        """Of the `cases` that it was fitted on, those indexed in detail, each with only earlier neighbours.

        A last, empty row stands for all other documents.
        """
        index, count = self.detailed.trained, len(self.detailed.ids)
        vectors = sparse.vstack([index.T.tocsr(), sparse.csr_array((1, SIZE), dtype=np.float32)]).tocsr()
        similarity = _all_pairs(vectors, np.diff(index.indptr) > DENSE_SHARE * count)
        first = len(self.lemmas.ids) - count
        stored = sparse.vstack([self.lemmas.trained[:, first:].T.tocsr(), vectors[-1:]]).tocsr()
        texts = [*map(text_of, _with_text(cases)[first:]), ""]
        return TextBatch(_key_words(texts), vectors, similarity, *self._nearest(stored, np.ones(len(texts)), first))

    def positions(self, ids: Array) -> Array:
        """These documents' columns in `TextBatch.similarity`."""
        return places_in(self.detailed.ids, ids, len(self.detailed.ids))

    def _nearest(self, vectors: Sparse, boost: Array, first: int | None = None) -> tuple[Array, Array]:
        queries, ids, found, similarity = top_terms(vectors, CONFIG.text.query_terms), self.lemmas.ids, [], []
        for part in slices(queries.shape[0], 64):
            scores = self.lemmas.similarity(queries[part], boost[part])
            if first is not None:
                scores *= np.arange(len(ids)) < first + np.arange(part.start, part.stop)[:, None]
            columns, best = largest(scores, CONFIG.text.neighbours)
            found.append(ids[columns])
            similarity.append(best)
        return np.vstack(found), np.vstack(similarity)

    def updated(self, changed: Collection[int], cases: Sequence[Case]) -> Self:
        """With `cases` as all that is left of the `changed` documents."""
        rows = np.flatnonzero(np.isin(self.lemmas.ids, list(changed)))
        stored = dict(zip(self.lemmas.ids[rows].tolist(), self.digests[rows].tolist(), strict=True))
        in_detail = set(np.intersect1d(self.detailed.ids, list(changed)).tolist())
        same = {case.id for case in cases if case.id in in_detail and stored.get(case.id) == text_digest(case)}
        removed, new = np.array([*stored.keys() - same]), [case for case in _with_text(cases) if case.id not in same]
        if not (len(removed) or new):
            return self
        counts = _count(new)
        kept = (np.arange(len(self.digests)) < self.lemmas.trained.shape[1]) | ~np.isin(self.lemmas.ids, removed)
        return type(self)(
            self.lemmas.updated(removed, _ids(new), _indexed(self.lemmas.vectorizer, counts[0])),
            self.detailed.updated(removed, _ids(new), self.detailed.vectorizer.transform(counts)),
            np.concatenate([self.digests[kept], _digests(new)]),
            self.usual_length,
        )


def _all_pairs(vectors: Sparse, is_common: Array) -> Array:
    """The similarity of each row to each, at half precision, which halves the largest matrix of a training."""
    common, rare = vectors[:, np.flatnonzero(is_common)].toarray(), vectors[:, np.flatnonzero(~is_common)]
    similarity, by_term = np.empty((len(common), len(common)), np.float16), rare.T.tocsr()
    for part in slices(len(common), 250):
        similarity[part] = common[part] @ common.T + (rare[part] @ by_term).toarray()
    return similarity


def _with_text(cases: Sequence[Case]) -> list[Case]:
    return list(filter(has_text, cases))


def _key_words(texts: Sequence[str]) -> Array:
    return np.array([key_words_of(text) for text in texts], object)


def _ids(cases: Sequence[Case]) -> Array:
    return np.array([case.id for case in cases], np.int64)


def _digests(cases: Sequence[Case]) -> Array:
    return np.array([text_digest(case) for case in cases], np.uint32)


def _indexed(vectorizer: Vectorizer, counts: Sparse) -> Sparse:
    return top_terms(vectorizer.transform([counts]), CONFIG.text.indexed_terms)


def _count(cases: Sequence[Case]) -> list[Sparse]:
    parts = slices(len(cases), 1000) or [slice(0)]
    counted = [count_terms([text_of(case) for case in cases[part]]) for part in parts]
    return [sparse.vstack(kind, format="csr") for kind in zip(*counted, strict=True)]
