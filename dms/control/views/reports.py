"""The two reports as pages and workbooks, and the lists behind their figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_safe

from dms.control.forms import AppealsForm, AppealsListForm, DisciplineForm, DisciplineListForm, PeriodForm
from dms.control.reports.appeals import RESULTS, AppealOutcome, appeals_review
from dms.control.reports.discipline import TaskOutcome, discipline_report
from dms.control.reports.periods import named_periods
from dms.control.reports.rows import ReportData, Row
from dms.control.reports.units import unit_names
from dms.control.selectors import counted_appeals, counted_questions, counted_tasks
from dms.control.tables import CountedAppealTable, CountedTaskTable, QuestionTable
from dms.documents.models import Rubric
from dms.people.models import Party
from dms.people.permissions import current_user
from dms.web.charts import Chart, bar_chart
from dms.web.spreadsheets import xlsx_response
from dms.web.tables import list_view

Columns = Sequence[tuple[str, Any]]


@dataclass
class FigureTable:
    """Rows under chosen columns, with a link from every figure to its list."""

    columns: Columns
    list_url: str
    asked: dict[str, Any]
    # The filter that a column's key is a value of.
    column_filter: str = "outcome"

    @property
    def has_percent(self) -> bool:
        return self.column_filter == "outcome"

    def __post_init__(self) -> None:
        # Thousands of rows share these.
        self._query_without = cache(self._query_without_names)
        self._percent = cache(lambda percent: "" if percent is None else number_format(percent))

    def _query_without_names(self, *names: str) -> str:
        return urlencode({name: value for name, value in self.asked.items() if name not in names})

    def figures(self, row: Row) -> list[tuple[int, str, str]]:
        """(count, link, key): the total, and then each column."""
        url = f"{self.list_url}?" + "&".join(filter(None, [self._query_without(*row.filters), urlencode(row.filters)]))
        cells = [(row.counts.get(key, 0), f"{url}&{self.column_filter}={key}", key) for key, _label in self.columns]
        return [(row.total, url, "total"), *cells]

    def line(self, row: Row) -> tuple[Row, SafeString]:
        """The cells are drawn here: a template would take longer over thousands of them than the counting does."""
        cells = [
            f'<a class="{key}" href="{escape(url)}">{count}</a>' if count else ""
            for count, url, key in self.figures(row)
        ]
        if self.has_percent:
            cells.append(self._percent(row.on_time_percent))
        return row, mark_safe(f"<td>{'</td><td>'.join(cells)}</td>")

    def workbook(self, name: str, headings: list[str], rows: list[Row]) -> HttpResponse:
        header = [*headings, *(label for _key, label in self.columns)]
        lines: list[list[Any]] = [
            [row.name, row.note, row.total, *(row.counts[key] for key, _label in self.columns)] for row in rows
        ]
        if self.has_percent:
            header.append(_("On time, %"))
            for line, row in zip(lines, rows, strict=True):
                line.append(row.on_time_percent)
        return xlsx_response(name, header, lines)


def _asked(form: PeriodForm) -> dict[str, Any]:
    """The query with its defaults filled in, so that a link means tomorrow what it means today."""
    return {name: value for name, value in form.cleaned_data.items() if value is not None and value is not False}


def _chart(report: ReportData, columns: Columns) -> Chart:
    series = {label: [row.counts[key] for row in report.timeline] for key, label in columns}
    return bar_chart([row.name for row in report.timeline], series)


def _describe(form: PeriodForm) -> str:
    """The period and filters in words, for a heading and for paper."""
    asked, words = form.cleaned_data, [str(form.period)]
    if "as_of" in asked:
        words.append(_("as of %(day)s") % {"day": f"{asked['as_of']:%d.%m.%Y}"})
    if asked.get("items_only"):
        words.append(str(form.fields["items_only"].label))
    if (unit := asked["unit"]) is not None:
        words.append(unit_names({unit}).get(unit) or _("No unit"))
    named = [("executor", Party, "—"), ("rubric", Rubric, _("No rubric"))]
    for name, directory, none in named:
        if asked.get(name) is not None:
            entry: Any = directory._default_manager.filter(pk=asked[name]).first()
            words.append(entry.name if entry else none)
    labels = dict([*TaskOutcome.choices, *AppealOutcome.choices, *RESULTS])
    words += [str(labels[asked[name]]) for name in ("outcome", "result") if asked.get(name)]
    return " · ".join(words)


def _page(request: HttpRequest, form: PeriodForm, **context: Any) -> HttpResponse:
    context |= {"form": form, "periods": named_periods(), "scope": form.is_valid() and _describe(form)}
    return render(request, "control/report.html", context)


@require_safe
def discipline(request: HttpRequest) -> HttpResponse:
    form, title = DisciplineForm(request.GET), _("Discipline report")
    if not form.is_valid():
        return _page(request, form, title=title)
    by = form.cleaned_data["by"]
    report = discipline_report(current_user(request), form.scope, by)
    table = FigureTable(TaskOutcome.choices, reverse("control:discipline-tasks"), _asked(form))
    headings = [_("Unit"), "", _("Tasks due")] if by == "unit" else [_("Executor"), _("Unit"), _("Tasks due")]
    if request.GET.get("export"):
        report.total.note = _describe(form)
        return table.workbook(f"{title} {form.period}", headings, [*report.rows, report.total])
    return _page(
        request,
        form,
        title=title,
        headings=headings,
        table=table,
        lines=[table.line(row) for row in report.rows],
        footer=[table.line(report.total)],
        tiles=zip([headings[2], *TaskOutcome.labels[:3]], table.figures(report.total), strict=False),
        percent=report.total.on_time_percent,
        chart=_chart(report, TaskOutcome.choices),
        legend=_(
            "The percentage is taken among tasks that are on time, late or overdue. A task is on time if the report "
            "that was accepted was made by its term. Cancelled and reassigned tasks are left out. A task counts for "
            "the unit where its executor worked when it was given."
        ),
    )


@require_safe
def appeals(request: HttpRequest) -> HttpResponse:
    form, title = AppealsForm(request.GET), _("Review of appeals")
    if not form.is_valid():
        return _page(request, form, title=title)
    by = form.cleaned_data["by"]
    review = appeals_review(current_user(request), form.scope, by)
    table = totals = FigureTable(AppealOutcome.choices, reverse("control:appeals-documents"), _asked(form))
    headings = [_("Unit") if by == "unit" else _("Period"), "", pgettext("figure", "Appeals")]
    legend = _("An appeal counts towards the unit of its lead executor. Terms are shown as they stand today.")
    if review.questions:
        table = FigureTable(RESULTS, reverse("control:appeals-questions"), totals.asked, "result")
        headings = [_("Rubric"), _("Code"), pgettext("figure", "Questions")]
        legend = _("An appeal counts once under each of its rubrics, as they stood when the period ended.")
    footer = review.questions or review.total
    if request.GET.get("export"):
        footer.note = _describe(form)
        return table.workbook(f"{title} {form.period}", headings, [*review.rows, footer])
    return _page(
        request,
        form,
        title=title,
        headings=headings,
        table=table,
        lines=[table.line(row) for row in review.rows],
        footer=[table.line(footer)],
        tiles=zip(
            [pgettext("figure", "Appeals"), *AppealOutcome.labels[:3]], totals.figures(review.total), strict=False
        ),
        percent=review.total.on_time_percent,
        chart=_chart(review, AppealOutcome.choices),
        legend=legend,
    )


@require_safe
def discipline_tasks(request: HttpRequest) -> HttpResponse:
    form = DisciplineListForm(request.GET).checked()
    tasks = counted_tasks(current_user(request), form)
    return list_view(request, CountedTaskTable(tasks, request), _("Discipline report"), scope=_describe(form))


@require_safe
def appeals_documents(request: HttpRequest) -> HttpResponse:
    form = AppealsListForm(request.GET).checked()
    found = counted_appeals(current_user(request), form)
    return list_view(request, CountedAppealTable(found, request), _("Review of appeals"), scope=_describe(form))


@require_safe
def appeals_questions(request: HttpRequest) -> HttpResponse:
    form = AppealsListForm(request.GET).checked()
    found = counted_questions(current_user(request), form)
    return list_view(request, QuestionTable(found, request), _("Questions of appeals"), scope=_describe(form))
