"""A seeded office that is hard on purpose. Each floor is two points under what the learner reaches."""

import random
from itertools import product

import numpy as np
import pytest

from recommender.evaluation.metrics import calibration_error, share_right
from recommender.evaluation.replay import Answer
from recommender.learning.bundle import ModelBundle
from recommender.learning.cases import Case, History, decisions
from recommender.learning.catalog import Catalog

RUBRICS, PAST, ASKED = 40, 700, 500


def invented_office():
    """Rubrics come in families that share words. Executors depend on the family and the district, and change."""
    rng = random.Random(0)
    vocabulary = ["".join(parts) for parts in product("bdfgkmnprtvz", "aou", "bdfgkmnprtvz", "aou", "kmpx")]
    rng.shuffle(vocabulary)
    common, families = vocabulary[:1500], [vocabulary[1500 + 20 * n :][:20] for n in range(RUBRICS // 4)]
    own = [vocabulary[2000 + 15 * n :][:15] for n in range(RUBRICS)]

    def zipf(items, count):
        return rng.choices(items, [1 / (rank + 2) for rank in range(len(items))], k=count)

    cases = []
    for number in range(PAST + ASKED):
        [rubric], district = zipf(range(RUBRICS), 1), rng.randrange(4)
        words = zipf(common, 15) + zipf(families[rubric % 10], 2) + zipf(own[rubric], rng.randrange(4))
        rng.shuffle(words)
        executor = 100 + (rubric % 10 * 2 + district // 2 + (number > PAST - 120 and rubric % 2)) % 17
        chain = (executor if rng.random() < 0.85 else rng.randint(100, 116), 200 + (executor + district) % 9)
        fields = {"custom:1": (str(district),), "correspondent": (str(rng.randrange(300)),)}
        cases.append(
            Case(number + 1, number / 4, text=" ".join(words), fields=fields, rubrics=(rubric + 1,), chains=(chain,))
        )
    names = {n + 1: f"{families[n % 10][1]} {own[n][0]} {own[n][3]}" for n in range(RUBRICS)}
    return cases[:PAST], cases[PAST:], Catalog({"rubric": names})


PAST_CASES, FUTURE, CATALOG = invented_office()


def answers(bundle, task, level=0):
    asked = [(case, chosen) for case, chosen in decisions(FUTURE, task) if len(case.above) == level]
    rankings = bundle.rank(task, [case for case, _ in asked])
    return [Answer(0, chosen, ranking) for (_, chosen), ranking in zip(asked, rankings, strict=True)]


def trained_on(cases):
    return ModelBundle.fit(History(cases, CATALOG), tasks=["rubric", "executor"])


@pytest.fixture(scope="module")
def bundles():
    news = PAST_CASES[140:]
    return {
        "names alone": trained_on([]),
        "50 documents": trained_on(PAST_CASES[-50:]),
        "all": trained_on(PAST_CASES),
        "a fifth, then news": trained_on(PAST_CASES[:140]).updated([case.id for case in news], news),
    }


@pytest.mark.parametrize(
    ("history", "task", "level", "floor"),
    [
        ("names alone", "rubric", 0, 0.29),
        ("50 documents", "rubric", 0, 0.425),
        ("all", "rubric", 0, 0.735),
        ("all", "executor", 0, 0.535),
        ("all", "executor", 1, 0.75),
        ("a fifth, then news", "rubric", 0, 0.665),
        ("a fifth, then news", "executor", 0, 0.49),
    ],
)
def test_first_choices_stay_as_good(bundles, history, task, level, floor):
    assert share_right(answers(bundles[history], task, level)) >= floor


@pytest.mark.parametrize(("history", "most"), [("50 documents", 0.14), ("all", 0.1), ("a fifth, then news", 0.1)])
def test_probabilities_stay_honest(bundles, history, most):
    assert calibration_error(answers(bundles[history], "rubric")) < most


def test_sure_offers_are_right_nine_times_in_ten_and_need_a_history(bundles):
    threshold = bundles["all"].sure_from("rubric", Case())
    sure = [answer for answer in answers(bundles["all"], "rubric") if answer.given[0][1] >= threshold]
    assert len(sure) > ASKED / 3 and share_right(sure) > 0.88
    assert bundles["names alone"].sure_from("rubric", Case()) > 1


def test_news_one_by_one_counts_as_it_does_all_at_once(bundles):
    stepwise = bundles["50 documents"]
    for case in FUTURE[:8]:
        stepwise = stepwise.updated([case.id], [case])
    at_once = bundles["50 documents"].updated([case.id for case in FUTURE[:8]], FUTURE[:8])
    first = [[answer.given[0][1] for answer in answers(one, "rubric")] for one in (stepwise, at_once)]
    assert np.allclose(*first, atol=0.005)
