"""Tkachenko (2021): four classifiers on the TF-IDF of a document's text, and the ensemble that the paper proposes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from dms.text.stop_words import is_stop_word
from dms.text.words import lemma, words
from recommender.learning.cases import Case, History, NotApplicable, Task
from recommender.published.levels import Example, LevelRanker, bounded, chances_from, examples_by_level

# The SVM's kernel takes rows squared, and it trains a classifier for each pair of classes.
MOST_ROWS = 6000
MOST_CLASSES = 300
MOST_WORDS = 50_000
LONGEST_TEXT = 20_000
NEIGHBOURS = 5


def preprocess(text: str) -> str:
    """Lower case, split into words, drop stop words, and put the rest in their dictionary forms."""
    return " ".join(lemma(word) for word in words(text) if not is_stop_word(word))


def _texts(cases: Sequence[Case], preprocessed: bool) -> list[str]:
    texts = [f"{case.summary} {case.text}"[:LONGEST_TEXT] for case in cases]
    return [preprocess(text) for text in texts] if preprocessed else texts


class GaussianSvm:
    """`SVC()` with its kernel computed once as a matrix, rather than again for each pair of classes."""

    def fit(self, features: Any, labels: Any) -> Self:
        variance = features.power(2).mean() - features.mean() ** 2
        self.rows, self.gamma = features, float(1 / (features.shape[1] * variance)) if variance > 0 else 1.0
        self.svm = SVC(kernel="precomputed").fit(self._kernel(features), labels)
        return self

    def _kernel(self, features: Any) -> Any:
        return rbf_kernel(features, self.rows, gamma=self.gamma)

    def predict_proba(self, features: Any) -> Any:
        return chances_from(self.svm.decision_function(self._kernel(features)))


def _estimators(classifier: str, rows: int) -> list[Any]:
    four = {
        "naive-bayes": MultinomialNB(),
        "knn": KNeighborsClassifier(min(NEIGHBOURS, rows), metric="cosine"),
        "decision-tree": DecisionTreeClassifier(criterion="entropy", random_state=0),
        "svm": GaussianSvm(),
    }
    return list(four.values()) if classifier == "ensemble" else [four[classifier]]


@dataclass
class TextModel:
    preprocessed: bool
    vectorizer: Any
    labels: Any
    estimators: list[Any]

    def chances(self, cases: Sequence[Case]) -> Any:
        features = self.vectorizer.transform(_texts(cases, self.preprocessed))
        return np.mean([estimator.predict_proba(features) for estimator in self.estimators], axis=0)


def _fit_level(examples: Sequence[Example], classifier: str, preprocessed: bool) -> TextModel | None:
    cases, labels = bounded(examples, MOST_ROWS, MOST_CLASSES)
    texts, vectorizer = _texts(cases, preprocessed), TfidfVectorizer(max_features=MOST_WORDS)
    if not any(map(vectorizer.build_analyzer(), texts)):
        return None
    features, classes = vectorizer.fit_transform(texts), np.unique(labels)
    # skops would store each NumPy integer as a file of its own.
    vectorizer.vocabulary_ = {word: int(column) for word, column in vectorizer.vocabulary_.items()}
    estimators = _estimators(classifier, len(cases)) if len(classes) > 1 else [DummyClassifier()]
    return TextModel(preprocessed, vectorizer, classes, [estimator.fit(features, labels) for estimator in estimators])


def fit(task: Task, history: History, classifier: str, preprocessed: bool = True) -> LevelRanker:
    levels = examples_by_level(history.cases, task)
    models = {level: model for level, rows in levels.items() if (model := _fit_level(rows, classifier, preprocessed))}
    if not models:
        raise NotApplicable("the documents have no text")
    return LevelRanker(models)
