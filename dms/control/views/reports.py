"""A report as a page and a workbook, and the discipline report with the lists behind its figures."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from dms.control.forms import DisciplineForm, DisciplineListForm, PeriodForm
from dms.control.reports.discipline import TaskOutcome, discipline_report
from dms.control.reports.periods import named_periods
from dms.control.reports.rows import ReportData
from dms.control.reports.table import Figures, FigureTable
from dms.control.selectors import counted_tasks
from dms.control.tables import CountedTaskTable
from dms.people.permissions import current_user
from dms.web.charts import Chart, bar_chart
from dms.web.tables import list_view


def timeline_chart(report: ReportData, columns: Figures) -> Chart:
    series = {label: [row.counts[key] for row in report.timeline] for key, label in columns}
    return bar_chart([row.name for row in report.timeline], series)


def report_page(
    request: HttpRequest,
    form: PeriodForm,
    title: str,
    table: FigureTable | None = None,
    template: str = "control/report.html",
    **context: Any,
) -> HttpResponse:
    if table and request.GET.get("export"):
        table.total.note = form.describe()
        return table.download(f"{title} {form.period}")
    context |= {"form": form, "title": title, "table": table, "periods": named_periods()}
    context["scope"] = table and form.describe()
    return render(request, template, context)


@require_safe
def discipline(request: HttpRequest) -> HttpResponse:
    form, title = DisciplineForm(request.GET), _("Discipline report")
    if not form.is_valid():
        return report_page(request, form, title)
    by = form.cleaned_data["by"]
    report = discipline_report(current_user(request), form.scope, by)
    headings = (_("Unit"), _("Note"), _("Tasks due")) if by == "unit" else (_("Executor"), _("Unit"), _("Tasks due"))
    table = FigureTable(
        request, report.rows, report.total, headings, TaskOutcome.choices, "control:discipline-tasks", form.asked
    )
    return report_page(
        request,
        form,
        title,
        table,
        tiles=table.tiles(),
        percent=report.total.on_time_percent,
        chart=timeline_chart(report, TaskOutcome.choices),
        legend=_(
            "The percentage is taken among tasks that are on time, late or overdue. A task is on time if the report "
            "that was accepted was made by its deadline. Cancelled and reassigned tasks are left out. A task counts "
            "for the unit where its executor worked when it was given."
        ),
    )


@require_safe
def discipline_tasks(request: HttpRequest) -> HttpResponse:
    form = DisciplineListForm(request.GET).checked()
    tasks = counted_tasks(current_user(request), form)
    return list_view(request, CountedTaskTable(tasks, request), _("Discipline report"), scope=form.describe())
