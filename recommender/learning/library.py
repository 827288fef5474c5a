"""The texts that a model has read, and how like them a new text is."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from recommender.learning.arrays import Array, Sparse, largest, product, slices
from recommender.learning.cases import Case
from recommender.learning.terms import SIZE, Weighting, count_terms, strongest, text_of

CLOSELY_READ = 6500
NEIGHBOURS = 60
STORED_TERMS = 80
SOUGHT_TERMS = 40
# A term in more than this share of texts is quicker to multiply as a dense column.
COMMON = 0.04


@dataclass
class Reading:
    """What the library makes of some texts, a row for each."""

    vectors: Sparse
    # To each closely read text, and a last column of zeros for all other documents.
    likeness: Array
    # Ids of the most similar documents in the whole library, and how similar they are.
    neighbours: Array
    closeness: Array
    # What has been worked out for these texts, so that the reasons need not repeat the ranking's work.
    notes: dict[Hashable, Any] = field(default_factory=dict)

    def __getitem__(self, rows: Array | slice) -> "Reading":
        if np.array_equal(np.arange(len(self.likeness))[rows], np.arange(len(self.likeness))):
            return self
        return Reading(self.vectors[rows], self.likeness[rows], self.neighbours[rows], self.closeness[rows])


@dataclass
class Library:
    """Every text by its lemmas, and the newest also in detail. Stored matrices have a row for each term."""

    # The id of each text, those added since training last; zero for a text since taken out.
    ids: Array
    weighting: Weighting
    index: Sparse
    added: Sparse
    close_ids: Array
    close_weighting: Weighting
    close_index: Sparse

    @classmethod
    def fit(cls, cases: Sequence[Case]) -> Self:
        cases = [case for case in cases if case.summary or case.text]
        [counts], close_counts = _counts(cases, detailed=False), _counts(cases[-CLOSELY_READ:], detailed=True)
        weighting, close_weighting = Weighting.fit([counts]), Weighting.fit(close_counts, fewest_texts=2)
        parts = [strongest(weighting([counts[part]]), STORED_TERMS) for part in slices(len(cases), 5000)]
        ids = np.array([case.id for case in cases], np.int64)
        return cls(
            ids=ids,
            weighting=weighting,
            index=sparse.vstack([counts[:0], *parts]).T.tocsr(),
            added=counts[:0],
            close_ids=ids[-CLOSELY_READ:],
            close_weighting=close_weighting,
            close_index=close_weighting(close_counts).T.tocsr(),
        )

    def read(self, texts: Sequence[str]) -> Reading:
        counts = count_terms(texts, detailed=True)
        vectors = self.close_weighting(counts)
        likeness = np.column_stack([product(vectors, self.close_index), np.zeros(len(texts), np.float32)])
        return Reading(vectors, likeness, *self._nearest(self.weighting(counts[:1])))

    def recall(self) -> Reading:
        """The closely read texts, each with only earlier neighbours, and a last row for all other documents."""
        vectors = sparse.vstack([self.close_index.T.tocsr(), sparse.csr_array((1, SIZE), dtype=np.float32)]).tocsr()
        is_common = np.diff(self.close_index.indptr) > COMMON * len(self.close_ids)
        common, rare = vectors[:, np.flatnonzero(is_common)].toarray(), vectors[:, np.flatnonzero(~is_common)]
        likeness, by_term = common @ common.T, rare.T.tocsr()
        for part in slices(len(likeness), 1000):
            likeness[part] += (rare[part] @ by_term).toarray()
        first = len(self.ids) - len(self.close_ids)
        stored = sparse.vstack([self.index[:, first:].T.tocsr(), vectors[-1:]]).tocsr()
        return Reading(vectors, likeness, *self._nearest(stored, first))

    def places(self, ids: Array) -> Array:
        """Where these documents stand among the closely read."""
        place = {pk: number for number, pk in enumerate(self.close_ids.tolist())}
        return np.array([place.get(pk, len(place)) for pk in ids.tolist()], int)

    def _nearest(self, vectors: Sparse, first: int | None = None) -> tuple[Array, Array]:
        sought, found, closeness = strongest(vectors, SOUGHT_TERMS), [], []
        for part in slices(sought.shape[0], 64):
            scores = product(sought[part], self.index)
            if self.added.shape[0]:
                terms = np.unique(sought[part].indices)
                scores = np.hstack([scores, sought[part][:, terms].toarray() @ self.added[:, terms].T])
            scores *= self.ids != 0
            if first is not None:
                scores *= np.arange(len(self.ids)) < first + np.arange(part.start, part.stop)[:, None]
            columns, best = largest(scores, NEIGHBOURS)
            found.append(self.ids[columns])
            closeness.append(best)
        return np.vstack(found), np.vstack(closeness)

    def updated(self, gone: Collection[int], cases: Sequence[Case]) -> Self:
        """Without the documents `gone`, and with `cases` as they now stand."""
        trained = self.index.shape[1]
        ids = np.where(np.isin(self.ids, [*gone, *(case.id for case in cases)]), 0, self.ids)
        kept = np.flatnonzero(ids[trained:])
        vectors = strongest(self.weighting(_counts(cases, detailed=False)), STORED_TERMS)
        ids = np.concatenate([ids[:trained], ids[trained:][kept], np.array([case.id for case in cases], np.int64)])
        return replace(self, ids=ids, added=sparse.vstack([self.added[kept], vectors]).tocsr())


def _counts(cases: Sequence[Case], *, detailed: bool) -> list[Sparse]:
    parts = slices(len(cases), 1000) or [slice(0)]
    counted = [count_terms([text_of(case) for case in cases[part]], detailed=detailed) for part in parts]
    return [sparse.vstack(kind).tocsr() for kind in zip(*counted, strict=True)]
