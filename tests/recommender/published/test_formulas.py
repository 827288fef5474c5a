"""The papers' formulas on examples small enough to work by hand."""

from math import log, sqrt

import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVC

from recommender.learning.cases import Case, History
from recommender.published import churikov, distances, tkachenko
from recommender.published.distances import incidence
from recommender.published.encodings import Embedded, Line, OneHot, embed, meetings
from recommender.published.levels import chances_from


def test_people_are_one_over_their_meetings_apart():
    together = incidence(["ab", "ab", "ab", "abc", "bc"], "abcd")
    assert distances.between_people(together).tolist() == [
        [0, 1 / 4, 1, 1],
        [1 / 4, 0, 1 / 2, 1],
        [1, 1 / 2, 0, 1],
        [1, 1, 1, 0],
    ]


def test_one_department_and_one_document_make_two_meetings():
    document = Case(fields={"registrar": ("1",), "operator": ("2",), "department": ("9",)})
    assert distances.between_people(incidence(meetings([document]), "12"))[0, 1] == 1 / 2


def test_categories_are_compared_through_their_people():
    # x met a twice and b never: (1/2, 1). y met a once and b four times: (1, 1/4).
    categories, people = incidence("xxyyyy", "xy"), incidence(["a", "a", "ab", "b", "b", "b"], "ab")
    assert distances.through_people(categories, people)[0, 1] == pytest.approx(sqrt(0.5**2 + 0.75**2))


def test_categories_are_compared_through_their_summed_words():
    # x sums to (4, 4) and y is (1, 0).
    assert distances.through_words(incidence("xxy", "xy"), np.array([[1, 1], [3, 3], [1, 0]]))[0, 1] == 5


def test_a_text_is_the_sum_of_its_known_words():
    road, school, both, rare = distances.summed_word_vectors([["а"] * 3, ["б"] * 4, ["а", "б", "а", "в"], ["г"]])
    assert both == pytest.approx(road * 2 / 3 + school / 4, abs=1e-6)
    assert road.any()
    assert not rare.any()


def test_mds_restores_points_on_a_line_and_every_reduction_keeps_groups_apart():
    points = np.array([0, 1, 2, 3, 4, 20, 21, 22, 23, 24], dtype=float)
    apart = np.abs(points[:, None] - points)
    pca, mds, tsne = distances.on_a_line(apart).T
    assert np.abs(mds[:, None] - mds) == pytest.approx(apart)
    for line in (pca, mds, tsne):
        assert set(np.argsort(line)[:5]) in ({0, 1, 2, 3, 4}, {5, 6, 7, 8, 9})


def test_one_hot_has_a_column_for_each_value_seen_in_training():
    encoder = OneHot.fit([Case(kind=1, rubrics=(5, 6)), Case(kind=2)])
    assert encoder.features() == ["kind", "kind", "rubric", "rubric"]
    assert encoder([Case(kind=2, rubrics=(5, 6, 7))]).toarray().tolist() == [[0, 1, 1, 1]]


def test_several_rubrics_stand_at_their_mean():
    encoder = Embedded({"rubric": Line(["5", "6"], np.array([[1, 2, 3], [3, 6, 9]]))})
    assert encoder([Case(rubrics=(5, 6)), Case(rubrics=(7,))]).tolist() == [[2, 4, 6], [0, 0, 0]]
    assert encoder.features() == ["rubric/pca", "rubric/mds", "rubric/tsne"]


def test_urgency_is_ordinal():
    cases = [Case(fields={"urgency": (value,)}) for value in ("10", "2", "10", "1")]
    line = embed(cases, urgencies=["2", "10", "1"])["urgency"]
    assert line([["2"], ["10"], ["1"]]).tolist() == [[1], [2], [3]]


@pytest.mark.parametrize("classes", [2, 3])
def test_sgd_gives_logistic_probabilities(classes):
    examples = [(Case(kind=number % 5), number % classes) for number in range(31)]
    model, cases = churikov.fit_level(examples, "sgd", None, oversampled=False), [Case(kind=1), Case(kind=2)]
    assert model.chances(cases) == pytest.approx(model.estimator.predict_proba(model.encoder(cases)))


def test_preprocessing_gives_the_papers_own_example():
    text = "В связи с производственной необходимостью ПРИКАЗЫВАЮ внести изменения"
    assert tkachenko.preprocess(text) == "связь производственный необходимость приказывать внести изменение"


def letters(*groups):
    return History([Case(summary=text, kind=kind) for kind, text, times in groups for _ in range(times)])


def test_tf_idf():
    model = tkachenko.fit("kind", letters((1, "приказ отпуск", 4), (2, "приказ", 6)), "knn").models[1]
    leave, order = model.vectorizer.transform(["отпуск отпуск приказ"]).toarray()[0]
    assert leave / order == pytest.approx(2 * (1 + log(11 / 5)))


def test_naive_bayes_is_the_prior_times_the_smoothed_likelihood():
    ranker = tkachenko.fit("kind", letters((1, "приказ", 4), (2, "письмо", 6)), "naive-bayes")
    first, second = 0.4 * 5 / 6, 0.6 * 1 / 8
    assert ranker([Case(summary="приказ")])[0][0] == (1, pytest.approx(first / (first + second)))


def test_five_nearest_texts_vote():
    history = letters((1, "приказ отпуск", 3), (2, "приказ премия", 2), (3, "письмо", 9))
    assert tkachenko.fit("kind", history, "knn")([Case(summary="приказ")]) == [[(1, 0.6), (2, 0.4), (3, 0)]]


def test_the_tree_splits_by_entropy():
    history = letters((1, "приказ", 6), (2, "письмо", 3), (3, "акт", 3))
    [tree] = tkachenko.fit("kind", history, "decision-tree").models[1].estimators
    assert tree.tree_.impurity[0] == pytest.approx(1.5)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_svm_agrees_with_the_librarys_gaussian_kernel(classes):
    features, labels = sparse.random(40, 12, 0.4, "csr", random_state=0), np.arange(30) % classes
    expected = SVC().fit(features[:30], labels).decision_function(features[30:])
    chances = tkachenko.GaussianSvm().fit(features[:30], labels).predict_proba(features[30:])
    assert chances == pytest.approx(chances_from(expected), abs=1e-3)


def test_the_ensemble_is_the_mean_of_the_four():
    history, asked = letters((1, "приказ отпуск", 3), (2, "приказ премия", 7)), [Case(summary="отпуск")]
    *four, ensemble = (
        dict(tkachenko.fit("kind", history, name)(asked)[0])[1]
        for name in ("naive-bayes", "knn", "decision-tree", "svm", "ensemble")
    )
    assert ensemble == pytest.approx(sum(four) / 4)
