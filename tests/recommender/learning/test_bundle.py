import random
from dataclasses import replace

import numpy as np
import pytest

from recommender.learning import explanations, storage
from recommender.learning.bundle import ModelBundle, fit
from recommender.learning.cases import Case, History
from tests.recommender.invented import LIGHT, ROAD, cases

NOW = 20_300


@pytest.fixture(scope="module")
def bundle():
    return ModelBundle.fit(History(cases()))


def first(bundle, task, **card):
    return bundle.rank(task, [Case(at=NOW, **card)])[0][0]


def test_the_text_gives_the_rubric_and_the_executor_at_each_level(bundle):
    assert first(bundle, "rubric", text=ROAD)[0] == 2
    assert first(bundle, "executor", text=LIGHT)[0] == 10
    assert first(bundle, "executor", text=LIGHT, chains=((10,),))[0] == 20
    assert bundle.passes_on(10) and not bundle.passes_on(20)


def test_a_text_about_nothing_known_is_less_sure(bundle):
    assert first(bundle, "rubric", text="Космодром")[1] < 0.6 < first(bundle, "rubric", text=ROAD)[1]


def test_a_saved_bundle_answers_the_same(bundle, tmp_path):
    storage.save(bundle, tmp_path / "a.npz")
    loaded, asked = storage.load(tmp_path / "a.npz"), [Case(at=NOW, text=ROAD)]
    assert loaded.rank("executor", asked) == bundle.rank("executor", asked)
    assert loaded.durations["document"](asked) == bundle.durations["document"](asked)


def test_a_change_of_practice_wins_over_a_longer_past():
    history = [
        replace(case, chains=((99,),)) if case.id > 120 and case.rubrics == (1,) else case for case in cases(150)
    ]
    assert fit("executor", History(history))([Case(at=20_450, text=LIGHT, rubrics=(1,))])[0][0][0] == 99


def test_new_decisions_count_without_training_and_leave_when_withdrawn(bundle):
    news = [Case(id=500 + n, at=NOW, text="Бродячие собаки", rubrics=(7,), chains=((77,),)) for n in range(3)]
    ids = [case.id for case in news]
    informed = bundle.updated(ids, news)
    assert first(informed, "executor", text="Во дворе бродячие собаки", rubrics=(7,))[0] == 77
    assert informed.updated(ids, news).uses["executor"][77] == 3
    assert 77 not in dict(informed.updated(ids, []).rank("executor", [Case(at=NOW, text="Бродячие собаки")])[0])


def test_without_text_the_addressee_is_learned_as_a_role_and_the_chance_is_honest():
    rng = random.Random(1)
    history = [
        Case(
            id=n + 1,
            at=n,
            fields={"addressee": (str(to),)},
            chains=((to if rng.random() < 0.7 else rng.randint(1, 40),),),
        )
        for n, to in enumerate(rng.choices(range(1, 41), k=500))
    ]
    rankings = fit("executor", History(history))([Case(at=500, fields={"addressee": (str(n),)}) for n in range(1, 41)])
    assert [ranking[0][0] for ranking in rankings] == list(range(1, 41))
    assert np.mean([ranking[0][1] for ranking in rankings]) == pytest.approx(0.7, abs=0.08)


def test_two_rubrics_can_both_be_likely():
    history = [replace(case, rubrics=(2, 9)) if case.rubrics == (2,) else case for case in cases(150)]
    ranking = dict(fit("rubric", History(history))([replace(history[-2], rubrics=(), chains=())])[0])
    assert ranking[2] > 0.6 and ranking[9] > 0.6


@pytest.mark.parametrize("count", [10, 25])
def test_tiny_histories_with_one_answer_and_no_text(count):
    history = History([Case(id=n + 1, at=5, kind=3, days=0.0) for n in range(count)])
    assert fit("kind", history)([Case(text="что угодно")])[0][0][0] == 3
    assert fit("days", history)([Case()])[0][1] < 0.01


def test_an_empty_field_and_the_time_of_day_count_but_only_what_is_on_the_card_is_a_reason():
    rng = random.Random(0)

    def card(number, night, typed):
        fields = {"operator": (str(100 + number % 9),)} if typed else {}
        return Case(id=number + 1, at=number + (0.05 if night else 0.5), fields=fields)

    drawn = [(rng.random() < 0.5, rng.random() < 0.5) for _ in range(200)]
    history = [replace(card(n, *how), chains=((1 + 2 * how[0] + how[1],),)) for n, how in enumerate(drawn)]
    bundle = ModelBundle.fit(History(history), tasks=["executor"])
    asked = [card(200, night, typed) for night in (False, True) for typed in (False, True)]
    assert [ranking[0][0] for ranking in bundle.rank("executor", asked)] == [1, 2, 3, 4]
    topics = explanations.top_topics(bundle.rankers["executor"], asked[2], bundle.text_index.encode(asked[2:3]), 3)
    assert "hour" in topics and "operator" not in topics


@pytest.mark.parametrize("count", [0, 1, 2, 9])
def test_the_shortest_history_is_stored_and_takes_in_news(count, tmp_path):
    storage.save(ModelBundle.fit(History(cases(count))), tmp_path / "a.npz")
    news = cases(30)[count:]
    informed = storage.load(tmp_path / "a.npz").updated([case.id for case in news], news)
    assert first(informed, "rubric", text=ROAD)[0] == 2
    assert first(informed, "executor", text=LIGHT, chains=((10,),))[0] == 20
    assert informed.updated(range(1, 31), []).rank("rubric", [Case(at=NOW, text=ROAD)]) == [[]]
