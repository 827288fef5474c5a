from dataclasses import replace
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.evaluation import baselines, details
from recommender.evaluation.apps import BASELINES
from recommender.evaluation.bands import band_of, compare_by_bands
from recommender.evaluation.comparison import compare
from recommender.evaluation.metrics import calibration_error, forecast_figures, ranking_figures, sure_share
from recommender.evaluation.replay import Answer, periods, replay
from recommender.learning.cases import Case, History
from recommender.methods import METHODS
from tests.recommender.published.histories import routine_history


def answer(right, *ranked, chance=0.5, step=0):
    return Answer(step, right, [(label, chance) for label in ranked])


def test_the_newest_fifth_is_replayed_in_five_steps():
    assert periods(100, 5) == [(80, 84), (84, 88), (88, 92), (92, 96), (96, 100)]
    assert periods(1, 5) == periods(0, 5) == []


@given(st.integers(2, 3000), st.integers(1, 100))
def test_every_new_document_is_asked_once_after_some_history(count, steps):
    spans = periods(count, steps)
    assert [place for start, stop in spans for place in range(start, stop)] == list(range(count * 4 // 5, count))
    assert 0 < len(spans) <= steps


@pytest.mark.parametrize("scored", ["kind", "rubric", "executor1", "executor2", "days"])
def test_a_method_sees_neither_the_future_nor_the_answer(scored):
    steps = []

    def fit(task, past):
        return lambda cases: steps.append((past.cases, cases)) or [[]] * len(cases)

    replay(fit, routine_history(50), [scored])
    assert [len(past) for past, _ in steps] == [40, 42, 44, 46, 48]
    for past, asked in steps:
        now = asked[0].at
        assert [case.id for case in asked] == [len(past), len(past) + 1]
        assert all(case.is_open if case.days is None else case.at + case.days <= now for case in past)
        assert any(case.is_open for case in past)
        for case in asked:
            assert case.days is None
            assert (case.kind is None) == (scored == "kind")
            assert (case.rubrics == ()) == (scored in ("kind", "rubric"))
            assert len(case.above) == (scored == "executor2")


def test_ranking_figures():
    answers = [answer((1,), 1), answer((1,), 2, 3, 1), answer((9, 2), 2), answer((3,), 2, 4, 5, 3), answer((3,))]
    # Class 1: precision 1, recall 1/2. Class 2: precision 1/3, recall 1. Class 3: never suggested.
    assert ranking_figures(answers) == pytest.approx(
        {
            "top1": 0.4,
            "top3": 0.6,
            "top5": 0.8,
            "precision": 4 / 9,
            "recall": 0.5,
            "f1": 7 / 18,
            "calibration": 0,
            "sure": 0,
        }
        | {"weighted_precision": 7 / 15, "weighted_recall": 0.4, "weighted_f1": 11 / 30}
    )


def test_overconfidence_and_diffidence_do_not_cancel_out():
    assert calibration_error([answer((1,), 2, chance=1.0), answer((1,), 1, chance=0.2)]) == pytest.approx(0.9)


def test_forecast_figures():
    figures = forecast_figures([Answer(0, 1, (0, 3, 5)), Answer(0, 7, (1, 7, 7)), Answer(0, 7, (1, 3, 4))])
    expected = {"mae": 2, "log_mae": 2 * log(2) / 3, "mse": 20 / 3, "r2": 1 - 20 / 24, "coverage": 2 / 3}
    assert figures == pytest.approx(expected)
    assert forecast_figures([Answer(0, 1, (0, 3, 5))])["r2"] is None


def test_baselines():
    to_two = {"addressee": ("2",)}
    history = History(
        [
            Case(chains=((1, 5),), days=1),
            Case(chains=((1,),), fields=to_two, days=2),
            Case(chains=((2,),), fields=to_two),
        ]
    )
    assert baselines.most_frequent("executor", history)([Case(), Case(chains=((1,),))]) == [
        [(1, 2 / 3), (2, 1 / 3)],
        [(5, 1)],
    ]
    assert baselines.addressee("executor", history)([Case(fields={"addressee": ("8",)}), Case()]) == [[(8, 0.5)], []]
    assert baselines.median("days", history)([Case()]) == [pytest.approx((1.1, 1.5, 1.9))]


def test_comparison_puts_the_best_first_and_accounts_for_everything_else():
    cases = [replace(case, fields={"addressee": (str(case.above[0]),)}) for case in routine_history().cases]
    shares = []
    comparison = compare(History(cases), BASELINES, progress=lambda share, step: shares.append(share))
    assert [(row["method"], row["top1"]) for row in comparison.rows if row["task"] == "executor1"] == [
        ("addressee", 1),
        ("most-frequent", 0.3333),
    ]
    assert [(one["task"], one["method"]) for one in comparison.skipped] == [
        ("executor3", "*"),
        ("executor2", "addressee"),
    ]
    assert shares == sorted(set(shares))
    assert shares[-1] < 1


def test_progress_names_a_method_by_its_title():
    method, steps = METHODS["most-frequent"], set()
    compare(routine_history(), [method], progress=lambda share, step: steps.add(step))
    assert steps == {str(method.title)} != {method.name}


def test_bands_are_scored_apart_without_the_rarest_executors():
    workloads = {1: 9, 2: 10, 3: 30, 4: 100, 5: 120}
    cases = [Case(kind=party, chains=((party,),)) for party, tasks in workloads.items() for _ in range(tasks)]
    rows = compare_by_bands(History(cases), [METHODS["thesis-forest-onehot"]], ["executor1"]).rows
    assert [(row["band"], row["asked"], row["top1"], row["importances"]) for row in rows] == [
        ("10–99", 10, 1, {"kind": 1}),
        ("100–999", 55, 1, {"kind": 1}),
    ]
    assert [band_of(tasks) for tasks in (9, 999, 1000)] == ["0–9", "100–999", "1000+"]


def test_details():
    answers = [answer((1,), 1), answer((2,), 1, 2), answer((2,), 1, step=2), answer((1,), 2, step=2), answer((2,))]
    assert details.over_time("executor1", answers, 3) == [1 / 3, None, 0]
    assert details.confusions(answers, {1: "Roads", 2: "Schools"}) == [
        {"chosen": "Schools", "suggested": "Roads", "times": 2},
        {"chosen": "Roads", "suggested": "Schools", "times": 1},
    ]
    assert details.by_workload(answers, {1: 500, 2: 3}) == [
        {"band": "0–9", "asked": 3, "top1": 0, "top3": 1 / 3, "top5": 1 / 3},
        {"band": "100–999", "asked": 2, "top1": 0.5, "top3": 0.5, "top5": 0.5},
    ]
    assert (
        details.forecast_and_fact([Answer(0, 9, (1, 2, 3))] * 600)
        == [{"forecast": 2, "fact": 9, "within": False}] * 300
    )


def test_the_sure_share_ends_where_precision_falls_below_nine_in_ten():
    right, wrong = (lambda chance: answer((1,), 1, chance=chance)), (lambda chance: answer((1,), 2, chance=chance))
    assert sure_share([wrong(0.99), *[right(0.9)] * 9, *[wrong(0.5)] * 10]) == 0.5
    assert sure_share([*[right(0.5)] * 10, *[wrong(0.5)] * 10]) == 0
