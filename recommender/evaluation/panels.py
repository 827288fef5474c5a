"""A stored evaluation as the tiles, tables and charts of the quality page."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.web.charts import Chart, line_chart, scatter_chart
from recommender.evaluation.apps import OWN
from recommender.evaluation.models import Evaluation
from recommender.evaluation.tables import AcceptanceTable, ConfusionTable, FiguresTable
from recommender.evaluation.wording import TASKS, figure, percent, table_of
from recommender.methods import method_title
from recommender.selectors import Rate

CHOICES = {"kind": TASKS["kind"], "rubric": TASKS["rubric"], "executor": gettext_lazy("Executor")}
# A few documents take years, and would squeeze the rest of the chart into a corner.
PLOTTED_SHARE = 0.9


def _headline(row: Mapping[str, Any]) -> str:
    return _("±%(days)s d") % {"days": figure(row["mae"], 1)} if row["task"] == "days" else percent(row["top1"])


def tiles(evaluation: Evaluation) -> list[dict[str, Any]]:
    """Each scored task: Dyak's figure and the best baseline's. Stored rows are best first."""
    found = []
    for task, title in TASKS.items():
        if rows := [row for row in evaluation.rows if row["task"] == task]:
            own = next((_headline(row) for row in rows if row["method"] == OWN), "—")
            baseline = next((_headline(row) for row in rows if row["method"] != OWN), "—")
            found.append({"task": task, "title": title, "own": own, "baseline": baseline})
    return found


def task_panels(evaluation: Evaluation, task: str) -> dict[str, Any]:
    details = evaluation.details[task]
    rows = [row for row in evaluation.rows if row["task"] == task]
    return {
        "totals": FiguresTable(table_of(task, rows)),
        "sure": next((percent(row["sure"]) for row in rows if row["method"] == OWN and "sure" in row), None),
        "over_time": _over_time(task, details),
        "bands": FiguresTable(table_of(task, details["bands"])) if "bands" in details else None,
        "confusions": ConfusionTable(details["confusions"]) if details.get("confusions") else None,
        "forecasts": _forecasts(details["forecasts"]) if "forecasts" in details else None,
    }


def _over_time(task: str, details: Mapping[str, Any]) -> Chart:
    scale, unit = (1, "") if task == "days" else (100, "%")
    series = {
        method_title(method): [None if value is None else round(value * scale, 1) for value in values]
        for method, values in sorted(details["over_time"].items(), key=lambda item: item[0] != OWN)
    }
    return line_chart([f"{date.fromisoformat(day):%d.%m.%Y}" for day in details["starts"]], series, unit)


def _forecasts(points: Sequence[Mapping[str, Any]]) -> Chart:
    longest = sorted(point["fact"] for point in points)[int(len(points) * PLOTTED_SHARE)]

    def dots(within: bool) -> list[tuple[float, float, str]]:
        title = _("forecast %(forecast)s, fact %(fact)s")
        shown = (point for point in points if point["within"] == within and point["fact"] <= longest)
        return [(point["forecast"], point["fact"], title % point) for point in shown]

    return scatter_chart({_("Within the interval"): dots(True), _("Outside the interval"): dots(False)}, diagonal=True)


def acceptance_totals(rates: Sequence[Rate]) -> AcceptanceTable:
    by_task = {title: [rate for rate in rates if rate.task == task] for task, title in CHOICES.items()}
    rows = [
        {"choice": title, "shown": sum(rate.shown for rate in own), "accepted": sum(rate.accepted for rate in own)}
        for title, own in by_task.items()
        if own
    ]
    return AcceptanceTable(rows)


def acceptance_chart(rates: Sequence[Rate]) -> Chart | None:
    months = sorted({rate.month for rate in rates})
    shares = {(rate.task, rate.month): round(rate.share * 100, 1) for rate in rates}
    series = {title: [shares.get((task, month)) for month in months] for task, title in CHOICES.items()}
    return line_chart([f"{month:%m.%Y}" for month in months], series, "%") if rates else None
