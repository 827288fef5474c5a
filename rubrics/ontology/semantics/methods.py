"""The `ontology` and `term-frequency` methods of `dyak evaluate`."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from dms.text.words import lemma
from recommender.learning.arrays import Array, Sparse
from recommender.learning.cases import Case, History, NotApplicable, RankFunction, Ranking, Task, decisions
from rubrics.ontology.semantics.classes import NO_MATCH, TIE, Classifier
from rubrics.ontology.semantics.degrees import ConceptTerms, Indexer
from rubrics.ontology.semantics.drafting import Corpus
from rubrics.ontology.semantics.graph import Hierarchy
from rubrics.ontology.semantics.terms import SAMPLE, weighted_terms, words_of
from rubrics.ontology.semantics.vectors import Statistics, matrix_of, vectorize, with_unit_rows

RANKED = 5


def fit_ontology(task: Task, history: History, *, soft: bool = True, by_distance: bool = False) -> RankFunction:
    """What an admin gets by accepting every proposed rubric or kind: a concept, and a class that asks High of it."""
    texts, subjects = _examples(task, history)
    corpus, names = Corpus(texts), history.catalog.names.get(task, {})
    contexts = corpus.contexts(subjects)
    ids = np.array(list(contexts))
    # Numbered from 1, because 0 is the verdict that nothing matched.
    senses = [
        ConceptTerms(number, task, weighted_terms([names.get(subject, "")], context))
        for number, (subject, context) in enumerate(contexts.items(), 1)
    ]
    indexer = Indexer(senses, corpus.statistics, by_distance=by_distance)
    classifier = Classifier({sense.id: {sense.id: "high"} for sense in senses}, Hierarchy(), soft=soft)

    def rank(cases: Sequence[Case]) -> list[Ranking]:
        degrees = indexer.degrees(list(map(words_of, cases)))
        verdicts = zip(classifier.classify(degrees), classifier.scores(degrees).toarray(), strict=True)
        return [[] if verdict in (NO_MATCH, TIE) else _ranking(ids, scores) for verdict, scores in verdicts]

    return rank


class Centres:
    """The mean TF-IDF vector of each class."""

    def __init__(self, vectors: Sparse, subjects: Sequence[Collection[int]]) -> None:
        self.ids = np.unique(list(chain.from_iterable(subjects)))
        columns = {subject: column for column, subject in enumerate(self.ids.tolist())}
        members = matrix_of([{columns[one]: 1 for one in given} for given in subjects], len(columns))
        self.by_term = np.ascontiguousarray(with_unit_rows((members.T @ vectors).tocsr(), 2).toarray().T, np.float32)

    def likeness(self, vectors: Sparse) -> Array:
        return np.asarray(vectors @ self.by_term)


def fit_term_frequency(task: Task, history: History) -> RankFunction:
    """The nearest class centre by cosine."""
    texts, subjects = _examples(task, history)
    terms = [list(map(lemma, text)) for text in texts]
    statistics = Statistics.of(terms)
    known = statistics.frequencies
    centres = Centres(vectorize(terms, statistics, known)[:, : len(known)], subjects)

    def rank(cases: Sequence[Case]) -> list[Ranking]:
        vectors = vectorize([list(map(lemma, words_of(case))) for case in cases], statistics, known)
        return [_ranking(centres.ids, scores) for scores in centres.likeness(vectors[:, : len(known)])]

    return rank


def _examples(task: Task, history: History) -> tuple[list[list[str]], list[tuple[int, ...]]]:
    decided = list(decisions(history.cases, task))[-SAMPLE:]
    examples = [(text, chosen) for case, chosen in decided if (text := words_of(case))]
    if len({one for _, chosen in examples for one in chosen}) < 2:
        raise NotApplicable("it needs documents with text in at least two classes")
    return [text for text, _ in examples], [chosen for _, chosen in examples]


def _ranking(ids: Array, scores: Array) -> Ranking:
    best = np.argsort(-scores, kind="stable")[:RANKED]
    return [(int(ids[place]), float(scores[place] / scores.sum())) for place in best if scores[place] > 0]
