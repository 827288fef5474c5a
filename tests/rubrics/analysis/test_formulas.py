import math

import numpy as np
import pytest
from scipy import sparse

from recommender.learning.cases import Case, History, NotApplicable
from rubrics.analysis import classifier, term_cache, thesaurus
from rubrics.analysis.findings import Rules
from rubrics.analysis.lexicon import role_mus
from rubrics.analysis.membership import Calibration, rho
from rubrics.analysis.review import gain
from rubrics.analysis.syntax import ROLES, parse
from tests.rubrics.letters import field_of, letters, steady

VOCABULARY = {"гореть": 0, "фонарь": 1, "улица": 2, "лампа": 3, "заменить": 4}
WEIGHTS = sparse.csr_array([[0.8, 1.0, 0.2, 0.6, 0.4], [0, 0, 0.5, 0, 0]])


def test_mu_and_rho_on_a_worked_example():
    document = [["гореть"], ["фонарь"], ["улица", "вечер"], ["лампа", "фонарь"], ["заменить"]]
    mus = role_mus([document], VOCABULARY, WEIGHTS)
    assert mus[:, 0, 0] == pytest.approx([0.8, 1.0, 0.1, 0.8, 0.4])
    assert mus[:, 0, 1] == pytest.approx([0, 0, 0.25, 0, 0])
    # From 1: 0.04 + 0 + 0.81 + 0.04 + 0.36 = 1.25. From 0.5: 0.09 + 0.25 + 0.16 + 0.09 + 0.01 = 0.6.
    assert rho(mus, 1)[0, 0] == pytest.approx(0.5)
    assert rho(mus, 0.5)[0, 0] == pytest.approx(1 - math.sqrt(0.6 / 5))


def test_empty_roles_are_left_out():
    mus = role_mus([[["гореть"], [], [], ["лампа"], []], [["фонарь", "лампа"]], [[]]], VOCABULARY, WEIGHTS)
    assert rho(mus, 1)[:, 0] == pytest.approx([1 - math.sqrt((0.04 + 0.16) / 2), 0.8, 0])


def test_the_cost_rule():
    assert gain(10, 4, Rules(misfiling_cost=20, hard_answer_cost=45, handling_cost=5)) == 200 + 180 - 70


def test_the_parser_gives_the_five_roles():
    russian, english, empty = parse(["Вчера жители дома попросили администрацию отремонтировать дорогу.", "Lamps", ""])
    assert dict(zip(ROLES, russian, strict=True)) == {
        "root": ["попросить"],
        "subject": ["житель", "дом"],
        "adverbial": ["вчера"],
        "object": ["администрация", "дорога"],
        "predicate": ["отремонтировать"],
    }
    assert (english, empty) == ([["lamp"]], [[]])


def test_a_degree_is_the_share_of_such_documents_filed_under_the_rubric():
    random = np.random.default_rng(0)
    right = np.eye(4)[random.integers(4, size=4000)]
    rho1 = 0.02 + 0.1 * random.random(right.shape) + 0.08 * right * random.random(right.shape)
    degrees = Calibration.fit([(rho1[:2000], right[:2000])])(rho1[2000:])
    for low, high in ((0, 0.2), (0.2, 0.4), (0.4, 0.7), (0.7, 1)):
        band = (degrees >= low) & (degrees < high)
        assert right[2000:][band].mean() == pytest.approx(degrees[band].mean(), abs=0.1)


def test_recent_documents_count_more():
    mail = steady() + letters("dogs", "Дворы", 30, newest=900) + letters("swings", "Дворы", 30, oldest=100)
    field, names = field_of(mail)
    weights = thesaurus.learn(field.archive).toarray()
    of = dict(zip(field.archive.vocabulary, weights[names.index("Дворы")], strict=True))
    assert 1 >= weights.max() >= of["качели"] > 1.15 * of["собака"] > of["улица"] > of["фонарь"] == 0


def test_only_new_and_changed_texts_are_read_again(tmp_path, monkeypatch):
    cache, read, terms = tmp_path / "terms.npz", [], term_cache.terms
    term_cache.counted([(1, "фонарь"), (2, "дорога"), (3, "тайна")], cache)
    monkeypatch.setattr(term_cache, "terms", lambda text: read.append(text) or terms(text))
    counts, vocabulary = term_cache.counted([(4, "вода вода"), (1, "фонарь"), (2, "яма")], cache)
    assert read == ["вода вода", "яма"]
    assert (vocabulary, counts.toarray().tolist()) == (["вода", "фонарь", "яма"], [[2, 0, 0], [0, 1, 0], [0, 0, 1]])
    cache.write_bytes(b"damaged")
    assert term_cache.counted([(1, "фонарь")], cache)[1] == ["фонарь"]


def test_the_method_ranks_rubrics_for_evaluation():
    ids = {"Свет": 7, "Дороги": 8, "Вода": 9}
    rank = classifier.fit("rubric", History([Case(summary=one.text, rubrics=(ids[one.rubric],)) for one in steady()]))
    rankings = rank([Case(text="На дороге разбит асфальт."), Case(text="Фонари не горят.")])
    assert [ranking[0][0] for ranking in rankings] == [8, 7]
    with pytest.raises(NotApplicable):
        classifier.fit("rubric", History([Case(summary="фонарь")]))
