"""Results in the user's language, for the command and the page alike."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from recommender.evaluation.replay import EVERY_METHOD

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


def percent(share: float) -> str:
    return f"{figure(share * 100, 1)}%"


def figure(value: float, places: int = 2) -> str:
    return number_format(f"{value:.{places}f}", places)


COLUMNS: dict[str, tuple[Any, Any]] = {
    "method": (_("Method"), str),
    "band": (_("Tasks each"), str),
    "asked": (_("Asked"), str),
    "top1": (_("First"), percent),
    "top3": (_("Top 3"), percent),
    "top5": (_("Top 5"), percent),
    "precision": (_("Precision"), percent),
    "recall": (_("Recall"), percent),
    "f1": ("F1", percent),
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
class Table:
    title: str
    headers: list[str]
    rows: list[list[str]]


def table_of(task: str, rows: Sequence[Mapping[str, Any]]) -> Table:
    columns = {name: column for name, column in COLUMNS.items() if name in rows[0]}
    cells = [
        ["—" if row[name] is None else show(row[name]) for name, (_title, show) in columns.items()] for row in rows
    ]
    return Table(str(TASKS[task]), [str(title) for title, _show in columns.values()], cells)


def tables(rows: Sequence[Mapping[str, Any]]) -> list[Table]:
    return [table_of(task, own) for task in TASKS if (own := [row for row in rows if row["task"] == task])]


def skipped_lines(skipped: Iterable[Mapping[str, str]]) -> list[str]:
    tasks: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for one in skipped:
        tasks[one["method"], one["reason"]][one["task"]] = None
    return [
        gettext("Skipped %(method)s (%(tasks)s): %(reason)s.")
        % {
            "method": gettext("every method") if method == EVERY_METHOD else method,
            "tasks": ", ".join(names),
            "reason": gettext(reason),
        }
        for (method, reason), names in tasks.items()
    ]
