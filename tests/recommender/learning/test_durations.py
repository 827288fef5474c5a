import random

import numpy as np
import pytest

from recommender.evaluation.replay import as_of
from recommender.learning.cases import Case, NotApplicable
from recommender.learning.durations import Curve, DurationModel
from tests.recommender.invented import cases


def test_the_interval_covers_eight_in_ten_and_follows_the_card():
    past, future = cases(900)[:600], cases(900)[600:]
    low, middle, high = np.array(DurationModel.fit(past)(future)).T
    days = np.array([case.days for case in future])
    assert 0.72 < ((low <= days) & (days <= high)).mean() < 0.9
    assert np.median(middle[1::3]) == pytest.approx(40, rel=0.2)


def test_open_work_lengthens_the_forecast_and_the_risk_grows_with_waiting():
    done = [Case(id=n, at=n, days=1.0 + n % 9) for n in range(0, 60, 2)]
    waiting = [Case(id=n, at=n, is_open=True) for n in range(1, 30, 2)]
    [curve] = DurationModel.fit(sorted(done + waiting, key=lambda case: case.at)).curves([Case()])
    assert curve.forecast()[2] > 20 > DurationModel.fit(done)([Case()])[0][2]
    assert curve.risk(8, elapsed=6) > curve.risk(8) > 0.2


def test_five_days_of_history_allow_for_work_that_takes_weeks():
    rng = random.Random(0)
    work = [Case(id=n, at=n / 40, days=rng.lognormvariate(1.5, 1.3)) for n in range(1200)]
    [(low, _, high)] = DurationModel.fit(as_of(work[:200], 5))([Case(at=5)])
    assert 0.72 < np.mean([low <= case.days <= high for case in work[200:]]) < 0.92


def test_five_days_of_quick_work_give_a_short_forecast():
    work = [Case(id=n, at=n / 40, days=0.1 + n % 9 / 10) for n in range(200)]
    assert DurationModel.fit(as_of(work, 5))([Case(at=5)])[0][2] < 1


def test_a_curve_passes_through_three_given_percentiles():
    assert Curve.through((2, 5, 30)).forecast() == pytest.approx((2, 5, 30), rel=0.01)
    assert Curve.through((0, 0, 0)).risk(1) < 0.01


def test_the_interval_of_a_task_covers_eight_in_ten_though_recent_tasks_are_open():
    rng = random.Random(0)
    pace = {executor: rng.lognormvariate(2, 0.7) for executor in range(1, 31)}

    def task(number):
        executor, level = rng.randint(1, 30), rng.randint(1, 3)
        days = pace[executor] / level * rng.lognormvariate(0, 0.6)
        return Case(id=number, at=number / 10, chains=((executor,) * level,), days=days)

    tasks = [task(number) for number in range(5000)]
    low, _, high = np.array(DurationModel.fit(as_of(tasks[:3000], 300))(tasks[3000:])).T
    days = np.array([one.days for one in tasks[3000:]])
    assert 0.75 < ((low <= days) & (days <= high)).mean() < 0.87


def test_too_little_history_is_said():
    with pytest.raises(NotApplicable):
        DurationModel.fit(cases(5))
