import sys
from dataclasses import replace
from pkgutil import resolve_name

import numpy as np
import pytest
import skops.io
from skops.io.exceptions import UntrustedTypesFoundException

from recommender.learning.cases import Case, History, NotApplicable, decisions, question
from recommender.published import churikov, storage, tkachenko
from recommender.published.catalogue import CHURIKOV, PUBLISHED
from recommender.published.levels import bounded
from tests.recommender.published.histories import DAYS, routine_case, routine_history

NEW = [routine_case(number) for number in (60, 61, 62)]


def train(method, task, history):
    return resolve_name(method.fit)(task, history, **dict(method.options))


def named(name):
    return next(method for method in PUBLISHED if method.name == name)


@pytest.mark.parametrize("method", [one for one in PUBLISHED if "executor" in one.tasks], ids=lambda one: one.name)
def test_learns_a_routine_route(method):
    asked = list(decisions(NEW, "executor"))
    rankings = train(method, "executor", routine_history())([case for case, _ in asked])
    assert [sum(chance for _, chance in ranking) for ranking in rankings] == pytest.approx([1] * 6)
    assert [{label // 10 for label, _ in ranking} for ranking in rankings] == [{2}, {3}] * 3
    # The thesis found that SGD does not work on the unscaled coordinates.
    if not method.name.startswith("thesis-sgd-embedded"):
        assert [ranking[0][0] for ranking in rankings] == [chosen[0] for _, chosen in asked]


@pytest.mark.parametrize("method", [one for one in CHURIKOV if "days" in one.tasks], ids=lambda one: one.name)
def test_learns_routine_durations(method):
    forecasts = train(method, "days", routine_history())([question(case, "days") for case in NEW])
    assert [middle for _, middle, _ in forecasts] == pytest.approx(DAYS, rel=0.1)


def test_duration_is_the_mean_on_the_log_scale_with_an_interval_from_the_residuals():
    cases = [Case(kind=1, days=days) for days in (0.0, 8.0) * 10]
    assert churikov.fit_duration(History(cases), "linear", "onehot")([Case(kind=1)]) == [
        pytest.approx((0, 2, 8), abs=1e-6)
    ]


@pytest.mark.parametrize(
    ("name", "task"),
    [("ensemble", "kind"), ("thesis-forest-embedded", "days"), ("thesis-sgd-onehot", "executor")],
)
def test_a_saved_model_answers_the_same(name, task, tmp_path):
    model, asked = train(named(name), task, routine_history()), [question(case, task) for case in NEW]
    storage.save(model, tmp_path / "model")
    assert storage.load(tmp_path / "model")(asked) == model(asked)


def test_a_file_with_other_types_is_not_loaded(tmp_path):
    skops.io.dump(routine_history(0), tmp_path / "model")
    with pytest.raises(UntrustedTypesFoundException):
        storage.load(tmp_path / "model")


@pytest.mark.parametrize("name", ["ensemble", "thesis-forest-embedded-oversampled", "thesis-sgd-onehot"])
def test_one_executor_unknown_values_and_unseen_levels(name):
    history = History([replace(case, chains=((7,),)) for case in routine_history(12).cases])
    model = train(named(name), "executor", history)
    assert model([Case(), Case(kind=99, fields={"new": ("x",)}), Case(chains=((7,),))]) == [[(7, 1)], [(7, 1)], []]


def test_levels_past_the_third_share_a_model():
    history = History([replace(case, chains=((1, 2, 3, 4, 5, 6),)) for case in routine_history(12).cases])
    model = train(named("thesis-sgd-onehot"), "executor", history)
    assert [ranking[0][0] for ranking in model([Case(chains=((1, 2, 3),)), Case(chains=((1, 2, 3, 4, 5),))])] == [4, 6]


def test_the_addressee_is_a_feature_for_days_only():
    history = History([replace(case, fields={"addressee": ("5",)}) for case in routine_history(12).cases])
    method = named("thesis-forest-onehot")
    assert "addressee" in train(method, "days", history).encoder.features()
    assert "addressee" not in train(method, "executor", history).models[1].encoder.features()


def test_importance_goes_to_the_field_that_decides():
    history = History([replace(case, rubrics=()) for case in routine_history().cases])
    importances = train(named("thesis-forest-onehot"), "executor", history).models[1].importances()
    assert importances["kind"] > 0.9
    assert importances["urgency"] == 0
    assert sum(importances.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "task", "change", "reason"),
    [
        ("svm", "kind", {"summary": "и в на"}, "no text"),
        ("thesis-forest-embedded-word2vec", "executor", {"summary": ""}, "no text"),
        ("knn", "rubric", {"rubrics": ()}, "too few decisions"),
        ("thesis-linear-embedded", "days", {"days": None}, "too few completed"),
        ("thesis-sgd-onehot", "executor", {"kind": None, "rubrics": (), "fields": {}}, "none of the fields"),
    ],
)
def test_says_why_it_cannot_learn(name, task, change, reason):
    with pytest.raises(NotApplicable, match=reason):
        train(named(name), task, History([replace(case, **change) for case in routine_history().cases]))


def test_word2vec_names_the_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(NotApplicable, match=r"dyak\[papers\]"):
        train(named("thesis-forest-embedded-word2vec"), "executor", routine_history())


def test_a_large_history_is_cut_to_its_newest_rows_and_commonest_classes():
    examples = [(Case(id=number), label) for number, label in enumerate([9, 9, 9, 1, 2, 1, 3, 2])]
    cases, labels = bounded(examples, most_rows=5, most_classes=2)
    assert ([case.id for case in cases], labels.tolist()) == ([3, 4, 5, 7], [1, 2, 1, 2])


def test_a_forest_has_fewer_leaves_when_there_are_many_classes(monkeypatch):
    monkeypatch.setattr(churikov, "MOST_LEAVES_TIMES_CLASSES", 6)
    forest = train(named("thesis-forest-onehot"), "executor", routine_history()).models[1].estimator
    assert {tree.get_n_leaves() for tree in forest} == {2}


def test_oversampling_evens_the_classes_up_to_the_limit(monkeypatch):
    features, labels = np.arange(8)[:, None], np.array([0, 0, 0, 0, 0, 1, 1, 2])
    more_features, more_labels = churikov.oversample(features, labels)
    assert np.bincount(more_labels).tolist() == [5, 5, 5]
    assert set(more_features[more_labels == 2, 0]) == {7}
    monkeypatch.setattr(churikov, "MOST_OVERSAMPLED_ROWS", 9)
    assert np.bincount(churikov.oversample(features, labels)[1]).tolist() == [5, 3, 3]


def test_only_preprocessing_recognises_another_form_of_a_word():
    history = History([Case(summary="дороги", kind=1)] * 5 + [Case(summary="школы", kind=2)] * 7)
    asked = [Case(summary="О дорогах")]
    assert tkachenko.fit("kind", history, "naive-bayes", preprocessed=True)(asked)[0][0][0] == 1
    assert tkachenko.fit("kind", history, "naive-bayes", preprocessed=False)(asked)[0][0][0] == 2


def test_sgd_makes_fewer_passes_over_many_rows_and_classes(monkeypatch):
    monkeypatch.setattr(churikov, "MOST_SGD_UPDATES", 100)
    ranker = train(named("thesis-sgd-embedded-oversampled"), "executor", routine_history())
    assert {model.estimator.n_iter_ for model in ranker.models.values()} == {churikov.FEWEST_PASSES}
