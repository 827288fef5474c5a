"""Drafting concepts' contexts from an archive."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice

import numpy as np
from sklearn.linear_model import Ridge

from dms.text.words import lemma, morphology
from recommender.learning.arrays import Array
from rubrics.ontology.semantics.terms import HEAVIEST
from rubrics.ontology.semantics.vectors import Statistics, matrix_of, vectorize

CONTEXT_SIZE = 100
SMOOTHING = 0.5
SUBJECTS_AT_ONCE = 100
COMPANIONS = 10
LEAST_DOCUMENTS = 3
COMMONEST_SHARE = 0.2
# Function words, pronouns and people's names, in OpenCorpora's tags.
NO_SUBJECT = {"PREP", "CONJ", "PRCL", "INTJ", "NPRO", "Apro", "Name", "Surn", "Patr"}


def _tags(term: str) -> frozenset[str]:
    _, tag, *_ = morphology().parse(term)[0]
    return frozenset(tag.grammemes)


class Corpus:
    """Documents to draft from, each a list of words."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        terms = [list(map(lemma, text)) for text in texts]
        self.statistics = Statistics.of(terms)
        # A lemma's own lemma may be another word; such a term is kept as some document spelled it.
        spelled = {lemma(word): word for word in dict.fromkeys(chain.from_iterable(texts))}
        wordlike = (term for term in self.statistics.frequencies if term.isalpha() and len(term) > 1)
        self.terms = [term for term in wordlike if not _tags(term) & NO_SUBJECT]
        self.wordings = [term if lemma(term) == term else spelled[term] for term in self.terms]
        self.vectors = vectorize(terms, self.statistics, self.terms)[:, : len(self.terms)]

    def contexts(self, subjects: Sequence[Collection[int]]) -> dict[int, dict[str, float]]:
        """For each subject, the terms that best tell its documents from the rest, on one scale for all subjects.

        `subjects` holds those of each document; a document with none is left out. It takes two subjects
        to tell any apart.
        """
        ids = sorted(set(chain.from_iterable(subjects)))
        if len(ids) < 2 or not self.terms:
            return {}
        columns = {subject: column for column, subject in enumerate(ids)}
        rows = [row for row, given in enumerate(subjects) if given]
        truth = matrix_of([{columns[one]: 1 for one in subjects[row]} for row in rows], len(ids))
        ridge = Ridge(SMOOTHING, fit_intercept=False, solver="sparse_cg", tol=0.01)
        contexts: list[dict[str, float]] = []
        for start in range(0, len(ids), SUBJECTS_AT_ONCE):
            weights = ridge.fit(self.vectors[rows], truth[:, start : start + SUBJECTS_AT_ONCE].toarray()).coef_
            contexts += (self._heaviest(row, CONTEXT_SIZE) for row in np.atleast_2d(weights))
        return dict(zip(ids, contexts, strict=True))

    def significant_terms(self, most: int, known: Collection[str]) -> Iterator[tuple[str, int, dict[str, float]]]:
        """Nouns of middling frequency that weigh much where they occur: each with its documents and its context."""
        by_term = self.vectors.T.tocsr()
        met, size = np.diff(by_term.indptr), self.statistics.documents
        strength = by_term.power(2).sum(axis=1) / np.sqrt(met)
        middling = (met >= LEAST_DOCUMENTS) & (met <= max(size * COMMONEST_SHARE, LEAST_DOCUMENTS))

        def is_subject(column: int) -> bool:
            term = self.terms[column]
            return bool(middling[column] and len(term) > 2 and term not in known and _tags(term) & {"NOUN", "LATN"})

        for column in islice(filter(is_subject, np.argsort(-strength, kind="stable")), most):
            together = np.bincount(self.vectors[by_term[[column]].indices].indices, minlength=len(met))
            # Dice's coefficient: 1 for the term itself, and near 1 for those that never come without it.
            closeness = 2 * together / (met + met[column]) * (together > 1) * middling
            yield self.wordings[column], int(met[column]), self._heaviest(closeness**2, COMPANIONS + 1)

    def _heaviest(self, weights: Array, most: int) -> dict[str, float]:
        rounded = np.round(np.minimum(weights, HEAVIEST), 3)
        columns = np.argsort(-rounded, kind="stable")[:most]
        return {self.wordings[column]: float(rounded[column]) for column in columns if rounded[column] > 0}
