"""The two reports as pages and workbooks, and the lists behind their figures."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_safe

from dms.control.forms import AppealsForm, AppealsListForm, DisciplineForm, DisciplineListForm, PeriodForm
from dms.control.reports.appeals import RESULTS, AppealOutcome, appeals_review
from dms.control.reports.discipline import TaskOutcome, discipline_report
from dms.control.reports.periods import named_periods
from dms.control.reports.rows import ReportData
from dms.control.reports.table import Figures, FigureTable
from dms.control.reports.units import unit_names
from dms.control.selectors import counted_appeals, counted_questions, counted_tasks
from dms.control.tables import CountedAppealTable, CountedTaskTable, QuestionTable
from dms.documents.models import Rubric
from dms.people.models import Party
from dms.people.permissions import current_user
from dms.web.charts import Chart, bar_chart
from dms.web.tables import list_view


def _asked(form: PeriodForm) -> dict[str, Any]:
    """The query with its defaults filled in, so that a link means tomorrow what it means today."""
    return {name: value for name, value in form.cleaned_data.items() if value is not None and value is not False}


def _chart(report: ReportData, columns: Figures) -> Chart:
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


def _page(
    request: HttpRequest, form: PeriodForm, title: str, table: FigureTable | None = None, **context: Any
) -> HttpResponse:
    if table and request.GET.get("export"):
        table.total.note = _describe(form)
        return table.download(f"{title} {form.period}")
    context |= {"form": form, "title": title, "table": table, "periods": named_periods()}
    context["scope"] = table and _describe(form)
    return render(request, "control/report.html", context)


@require_safe
def discipline(request: HttpRequest) -> HttpResponse:
    form, title = DisciplineForm(request.GET), _("Discipline report")
    if not form.is_valid():
        return _page(request, form, title)
    by = form.cleaned_data["by"]
    report = discipline_report(current_user(request), form.scope, by)
    headings = (_("Unit"), _("Note"), _("Tasks due")) if by == "unit" else (_("Executor"), _("Unit"), _("Tasks due"))
    table = FigureTable(
        request, report.rows, report.total, headings, TaskOutcome.choices, "control:discipline-tasks", _asked(form)
    )
    return _page(
        request,
        form,
        title,
        table,
        tiles=table.tiles(),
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
        return _page(request, form, title)
    by = form.cleaned_data["by"]
    review = appeals_review(current_user(request), form.scope, by)
    headings = (_("Unit") if by == "unit" else _("Period"), _("Note"), pgettext("figure", "Appeals"))
    table = totals = FigureTable(
        request, review.rows, review.total, headings, AppealOutcome.choices, "control:appeals-documents", _asked(form)
    )
    legend = _("An appeal counts towards the unit of its lead executor. Terms are shown as they stand today.")
    if review.questions:
        headings = (_("Rubric"), _("Code"), pgettext("figure", "Questions"))
        table = FigureTable(
            request,
            review.rows,
            review.questions,
            headings,
            RESULTS,
            "control:appeals-questions",
            _asked(form),
            "result",
        )
        legend = _("An appeal counts once under each of its rubrics, as they stood when the period ended.")
    return _page(
        request,
        form,
        title,
        table,
        tiles=totals.tiles(),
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
