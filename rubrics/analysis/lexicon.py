"""Memberships of texts role by role, and the held-out thesauri that a review leaves for scoring them."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from recommender.learning.arrays import Array, Sparse
from rubrics.analysis.archive import count_terms
from rubrics.analysis.membership import mu
from rubrics.analysis.syntax import ROLES, Roles
from rubrics.analysis.thesaurus import FOLDS, fold_of, overridden

ManualWeights = Mapping[int, Mapping[str, float]]
"""The weights that people have set, by rubric id and term."""


def role_mus(documents: Sequence[Roles], vocabulary: Mapping[str, int], weights: Sparse) -> Array:
    """Roles by documents by rubrics. A word outside the vocabulary counts, with a weight of 0."""
    outside = len(vocabulary)
    roles = [roles[place] if place < len(roles) else [] for place in range(len(ROLES)) for roles in documents]
    seen: dict[str, int] = {}
    counts = count_terms(roles, seen)
    padded = weights.tocsc(copy=True)
    padded.resize((weights.shape[0], outside + 1))
    of_seen = padded[:, np.array([vocabulary.get(term, outside) for term in seen], int)]
    return mu(counts, of_seen).reshape(len(ROLES), len(documents), weights.shape[0])


@dataclass(frozen=True)
class Lexicon:
    """One thesaurus for each fold of the archive. A document is scored by the one that has not learned from it."""

    rubrics: list[int]
    vocabulary: dict[str, int]
    folds: list[Sparse]

    def with_words(self, words: ManualWeights) -> Self:
        """With people's weights in place of the learned ones. Rubrics and terms are added at the end as needed."""
        rows, vocabulary = {pk: row for row, pk in enumerate(self.rubrics)}, dict(self.vocabulary)
        overrides = {
            (rows.setdefault(pk, len(rows)), vocabulary.setdefault(term, len(vocabulary))): weight
            for pk, weights in words.items()
            for term, weight in weights.items()
        }
        folds = [fold.copy() for fold in self.folds]
        for fold in folds:
            fold.resize((len(rows), len(vocabulary)))
        return type(self)(list(rows), vocabulary, [overridden(fold, overrides) for fold in folds])

    def mus(self, ids: Sequence[int], documents: Sequence[Roles]) -> Array:
        """Roles by documents by rubrics."""
        found, folds = np.empty((len(ROLES), len(ids), len(self.rubrics))), fold_of(np.array(ids))
        for fold in np.unique(folds):
            places = np.flatnonzero(folds == fold).tolist()
            found[:, places] = role_mus([documents[place] for place in places], self.vocabulary, self.folds[fold])
        return found

    def dump(self) -> bytes:
        stacked, out = sparse.vstack(self.folds).tocoo(), io.BytesIO()
        used, columns = np.unique(stacked.col, return_inverse=True)
        terms = np.array(list(self.vocabulary), str)[used]
        np.savez_compressed(
            out, rubrics=self.rubrics, terms=terms, rows=stacked.row, columns=columns, data=stacked.data
        )
        return out.getvalue()

    @classmethod
    def load(cls, dumped: bytes) -> Self:
        with np.load(io.BytesIO(dumped)) as saved:
            rubrics, terms = saved["rubrics"].tolist(), saved["terms"].tolist()
            size = len(rubrics)
            stacked = sparse.csr_array((saved["data"], (saved["rows"], saved["columns"])), (FOLDS * size, len(terms)))
        folds = [stacked[fold * size : (fold + 1) * size] for fold in range(FOLDS)]
        return cls(rubrics, {term: place for place, term in enumerate(terms)}, folds)
