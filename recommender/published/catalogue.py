"""Each published method and variant under its name. Importing this loads no numerical library."""

from recommender.learning.cases import Task
from recommender.methods import Method


def _thesis(model: str, encoding: str, *tasks: Task, oversampled: bool = False) -> Method:
    name = f"thesis-{model}-{encoding}{'-oversampled' if oversampled else ''}"
    options = {"model": model, "encoding": encoding, "oversampled": oversampled}
    return Method(name, tasks, "recommender.published.churikov.fit", tuple(options.items()), servable=True)


def _text(classifier: str, preprocessed: bool) -> Method:
    name = classifier if preprocessed else f"{classifier}-raw"
    options = {"classifier": classifier, "preprocessed": preprocessed}
    return Method(
        name,
        ("kind", "rubric", "executor"),
        "recommender.published.tkachenko.fit",
        tuple(options.items()),
        servable=True,
    )


CHURIKOV = (
    _thesis("forest", "onehot", "executor", "days"),
    _thesis("forest", "onehot", "executor", oversampled=True),
    _thesis("forest", "embedded", "executor", "days"),
    _thesis("forest", "embedded", "executor", oversampled=True),
    _thesis("forest", "embedded-word2vec", "executor", "days"),
    _thesis("sgd", "onehot", "executor"),
    _thesis("sgd", "onehot", "executor", oversampled=True),
    _thesis("sgd", "embedded", "executor"),
    _thesis("sgd", "embedded", "executor", oversampled=True),
    _thesis("linear", "onehot", "days"),
    _thesis("linear", "embedded", "days"),
    _thesis("linear", "embedded-word2vec", "days"),
)
TKACHENKO = tuple(
    _text(classifier, preprocessed)
    for classifier in ("naive-bayes", "knn", "decision-tree", "svm", "ensemble")
    for preprocessed in (True, False)
)
PUBLISHED = CHURIKOV + TKACHENKO
