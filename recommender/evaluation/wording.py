"""Results in the user's language, for the command and the page alike."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.formats import number_format
from django.utils.text import format_lazy
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from recommender.methods import EVERY_METHOD, Method, method_title

TASKS = {
    "kind": _("Kind"),
    "rubric": _("Rubric"),
    "executor1": _("Executor, level 1"),
    "executor2": _("Executor, level 2"),
    "executor3": _("Executor, level 3"),
    "days": _("Days to completion"),
}
# Learning code is free of Django and gives its reasons in English. Listing them here puts them in the catalogue.
REASONS = (
    gettext_noop("too few decisions"),
    gettext_noop("too few completed documents"),
    gettext_noop("no document has an addressee"),
    gettext_noop("the newest documents hold no such decisions"),
    gettext_noop("it has no answer for this task"),
    gettext_noop("the documents have no text"),
    gettext_noop("the cards have none of the fields that it uses"),
    gettext_noop("it needs gensim: install dyak[papers]"),
    gettext_noop("it needs texts filed under at least two rubrics"),
    gettext_noop("it needs documents with text in at least two classes"),
)


# By the value of a published method's option.
VARIANTS: dict[tuple[str, object], Any] = {
    ("model", "forest"): _("Churikov: random forest"),
    ("model", "sgd"): _("Churikov: logistic regression"),
    ("model", "linear"): _("Churikov: linear regression"),
    ("encoding", "onehot"): _("one-hot fields"),
    ("encoding", "embedded"): _("embedded fields"),
    ("encoding", "embedded-word2vec"): _("Word2Vec embeddings"),
    ("oversampled", True): _("oversampled"),
    ("classifier", "naive-bayes"): _("Tkachenko: naive Bayes"),
    ("classifier", "knn"): _("Tkachenko: nearest neighbours"),
    ("classifier", "decision-tree"): _("Tkachenko: decision tree"),
    ("classifier", "svm"): _("Tkachenko: support vector machine"),
    ("classifier", "ensemble"): _("Tkachenko: ensemble"),
    ("preprocessed", False): _("raw text"),
}


def published_title(method: Method) -> object:
    parts = [VARIANTS[option] for option in method.options if option in VARIANTS]
    return format_lazy(", ".join(["{}"] * len(parts)), *parts)


def percent(share: float) -> str:
    return f"{figure(share * 100, 1)}%"


def figure(value: float, places: int = 2) -> str:
    return number_format(f"{value:.{places}f}", places)


COLUMNS: dict[str, tuple[Any, Any]] = {
    "method": (_("Method"), method_title),
    "band": (_("Tasks each"), str),
    "asked": (_("Asked"), str),
    "top1": (_("First"), percent),
    "top3": (_("Top 3"), percent),
    "top5": (_("Top 5"), percent),
    "precision": (_("Precision"), percent),
    "recall": (_("Recall"), percent),
    "f1": ("F1", percent),
    "weighted_precision": (_("Weighted precision"), percent),
    "weighted_recall": (_("Weighted recall"), percent),
    "weighted_f1": (_("Weighted F1"), percent),
    "sure": (_("Can be taken unread"), percent),
    "calibration": (_("Calibration error"), percent),
    "mae": (_("Error, days"), figure),
    "log_mae": (_("Log error"), lambda value: figure(value, 3)),
    "r2": ("R²", figure),
    "mse": ("MSE", figure),
    "coverage": (_("Within the interval"), percent),
    "seconds": (_("Training, s"), figure),
    "importances": (_("Weightiest features"), lambda shares: ", ".join(list(shares)[:3]) or "—"),
}


@dataclass
class Figures:
    """One task's results, worded."""

    title: str
    headers: list[str]
    rows: list[list[str]]


def table_of(task: str, rows: Sequence[Mapping[str, Any]], *, codes: bool = False) -> Figures:
    """With `codes`, methods go by the names that `--method` takes."""
    columns = {name: column for name, column in COLUMNS.items() if name in rows[0]}
    if codes:
        columns["method"] = _("Method"), str
    cells = [
        ["—" if row[name] is None else show(row[name]) for name, (_title, show) in columns.items()] for row in rows
    ]
    return Figures(str(TASKS[task]), [str(title) for title, _show in columns.values()], cells)


def tables(rows: Sequence[Mapping[str, Any]], *, codes: bool = False) -> list[Figures]:
    by_task = {task: [row for row in rows if row["task"] == task] for task in TASKS}
    return [table_of(task, own, codes=codes) for task, own in by_task.items() if own]


def row_line(row: Mapping[str, Any]) -> str:
    """A row's chief figures, shown as soon as it is ready."""
    chief = ("mae", "log_mae") if row["task"] == "days" else ("top1", "top3")
    figures = "; ".join(f"{COLUMNS[name][0]}: {COLUMNS[name][1](row[name])}" for name in (*chief, "seconds"))
    return f"{row['method']} ({row['task']}): {figures}"


def skipped_lines(skipped: Iterable[Mapping[str, str]], *, codes: bool = False) -> list[str]:
    tasks: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for one in skipped:
        tasks[one["method"], one["reason"]][one["task"]] = None
    return [
        gettext("Skipped %(method)s (%(tasks)s): %(reason)s.")
        % {
            "method": gettext("every method") if method == EVERY_METHOD else method if codes else method_title(method),
            "tasks": ", ".join(names) if codes else "; ".join(str(TASKS[task]) for task in names),
            "reason": gettext(reason),
        }
        for (method, reason), names in tasks.items()
    ]
