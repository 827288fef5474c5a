"""Registered methods, replayed side by side on one history."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pkgutil import resolve_name
from statistics import fmean
from typing import Any

from recommender.evaluation.metrics import forecast_figures, ranking_figures
from recommender.evaluation.replay import SCORED, STEPS, Answer, periods, questions, replay
from recommender.learning.cases import History, NotApplicable
from recommender.methods import EVERY_METHOD, Method, method_title


@dataclass
class Comparison:
    # Called after each row is added.
    on_row: Callable[["Comparison"], None] = lambda comparison: None
    rows: list[dict[str, Any]] = field(default_factory=list)
    # Each has `task`, `method` and `reason`.
    skipped: list[dict[str, str]] = field(default_factory=list)
    # By task and method. Kept only on request, as those of all methods would fill the memory.
    answers: dict[tuple[str, str], list[Answer]] = field(default_factory=dict)

    def add(self, task: str, method: str, answers: list[Answer], seconds: float, **more: Any) -> None:
        figures = forecast_figures(answers) if task == "days" else ranking_figures(answers)
        rounded = {name: None if value is None else round(value, 4) for name, value in figures.items()}
        row = {"task": task, "method": method, "asked": len(answers), **rounded, "seconds": round(seconds, 3)}
        self.rows.append(row | more)
        self.on_row(self)

    def best_first(self) -> list[dict[str, Any]]:
        tasks = list(SCORED)
        return sorted(self.rows, key=lambda row: (tasks.index(row["task"]), row.get("log_mae", -row.get("top1", 0))))

    def skip(self, tasks: Sequence[str], method: str, reason: str) -> None:
        self.skipped += [{"task": task, "method": method, "reason": reason} for task in tasks]


def compare(
    history: History,
    methods: Sequence[Method],
    tasks: Sequence[str] = tuple(SCORED),
    steps: int = STEPS,
    progress: Callable[[float, str], None] = lambda share, step: None,
    keep_answers: bool = False,
    on_row: Callable[[Comparison], None] = lambda comparison: None,
) -> Comparison:
    comparison = Comparison(on_row)
    spans = periods(len(history.cases), steps)
    newest = history.cases[spans[0][0] :] if spans else []
    askable = {name for task in set(SCORED.values()) for name, _, _ in questions(newest, task)}
    comparison.skip(
        [task for task in tasks if task not in askable], EVERY_METHOD, "the newest documents hold no such decisions"
    )
    runs = [
        (method, scored)
        for method in methods
        for learned in method.tasks
        if (scored := [task for task in tasks if task in askable and SCORED[task] == learned])
    ]

    def report(run: int, share: float) -> None:
        progress((run + share) / len(runs), method_title(runs[run][0].name))

    for run, (method, scored) in enumerate(runs):
        fit = partial(resolve_name(method.fit), **dict(method.options))
        try:
            trial = replay(fit, history, scored, steps, partial(report, run))
        except NotApplicable as reason:
            comparison.skip(scored, method.name, str(reason))
            continue
        for task in scored:
            if any(answer.given for answer in trial.answers[task]):
                comparison.add(task, method.name, trial.answers[task], fmean(trial.seconds))
                if keep_answers:
                    comparison.answers[task, method.name] = trial.answers[task]
            else:
                comparison.skip([task], method.name, "it has no answer for this task")
    comparison.rows = comparison.best_first()
    return comparison
