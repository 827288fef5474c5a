"""What lies behind a replay's totals: its course over time, workload bands, confusions, forecast against fact."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from math import ceil
from typing import Any

from recommender.evaluation.bands import BANDS, band_of
from recommender.evaluation.comparison import Comparison
from recommender.evaluation.metrics import expected, first_choice, forecast_figures, is_covered, is_hit, share_right
from recommender.evaluation.replay import SCORED, STEPS, Answer, periods, questions
from recommender.learning.cases import History

MOST_CONFUSIONS = 10
MOST_POINTS = 300


def _grouped(answers: Sequence[Answer], key: Callable[[Answer], Hashable]) -> dict[Hashable, list[Answer]]:
    groups = defaultdict(list)
    for answer in answers:
        groups[key(answer)].append(answer)
    return dict(groups)


def over_time(task: str, answers: Sequence[Answer], steps: int) -> list[float | None]:
    """For each step, the share of right first choices, or the mean error in days."""
    by_step = _grouped(answers, lambda answer: answer.step)
    measure = (lambda group: forecast_figures(group)["mae"]) if task == "days" else share_right
    return [measure(by_step[step]) if step in by_step else None for step in range(steps)]


def by_workload(answers: Sequence[Answer], workload: Mapping[int, int]) -> list[dict[str, Any]]:
    groups = _grouped(answers, lambda answer: band_of(workload[expected(answer)]))
    return [
        {"band": band, "asked": len(group), **{f"top{among}": share_right(group, among) for among in (1, 3, 5)}}
        for band in BANDS
        if (group := groups.get(band))
    ]


def confusions(answers: Sequence[Answer], names: Mapping[int, str]) -> list[dict[str, Any]]:
    mistakes = Counter((expected(one), first_choice(one)) for one in answers if one.given and not is_hit(one))
    return [
        {"chosen": names[chosen], "suggested": names[suggested], "times": times}
        for (chosen, suggested), times in mistakes.most_common(MOST_CONFUSIONS)
    ]


def forecast_and_fact(answers: Sequence[Answer]) -> list[dict[str, Any]]:
    """An even sample."""
    return [
        {"forecast": round(one.given[1], 1), "fact": round(one.right, 1), "within": is_covered(one)}
        for one in answers[:: ceil(len(answers) / MOST_POINTS)]
    ]


def details_of(history: History, comparison: Comparison, focus: str) -> dict[str, dict[str, Any]]:
    """Every method gets a line over time. The rest is about the method in `focus`."""
    starts = [history.cases[start].at for start, _ in periods(len(history.cases), STEPS)]
    workloads: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for level, _, executors in questions(history.cases, "executor"):
        workloads[level].update(executors)

    details: dict[str, dict[str, Any]] = {}
    for (task, method), answers in comparison.answers.items():
        own = details.setdefault(task, {"starts": starts, "over_time": {}})
        own["over_time"][method] = over_time(task, answers, len(starts))
        if method != focus:
            continue
        if task == "days":
            own["forecasts"] = forecast_and_fact(answers)
        else:
            own["confusions"] = confusions(answers, history.catalog.names[SCORED[task]])
        if task in workloads:
            own["bands"] = by_workload(answers, workloads[task])
    return details
