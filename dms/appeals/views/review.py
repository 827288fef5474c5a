"""The review of appeals as a page and a workbook, and the lists behind its figures."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_safe

from dms.appeals.forms.reports import AppealsForm, AppealsListForm
from dms.appeals.permissions import can_report
from dms.appeals.review import RESULTS, AppealOutcome, appeals_review
from dms.appeals.review_lists import counted_appeals, counted_questions
from dms.appeals.tables import CountedAppealTable, QuestionTable
from dms.control.reports.table import FigureTable
from dms.control.views.reports import report_page, timeline_chart
from dms.people.permissions import current_user
from dms.web.tables import list_view


@require_safe
def review(request: HttpRequest) -> HttpResponse:
    user, form, title = current_user(request), AppealsForm(request.GET), _("Review of appeals")
    if not form.is_valid():
        return report_page(request, form, title)
    by = form.cleaned_data["by"]
    found = appeals_review(user, form.scope, by)
    name, legend = {
        "source": (_("Source"), _("An appeal that another body sent on to the office counts under that body.")),
        "trait": (
            _("Appeals"),
            _("One appeal may be in several rows. A repeat is linked to the appeal that it repeats."),
        ),
        "unit": (_("Unit"), _("An appeal counts towards the unit of its lead executor.")),
        "period": (_("Period"), _("Deadlines are shown as they stand today.")),
    }.get(by, (_("Rubric"), _("An appeal counts once under each of its rubrics, as they stood when the period ended.")))
    figures = partial(FigureTable, request, found.rows, asked=form.asked)
    headings = (name, _("Note"), pgettext("figure", "Appeals"))
    table = totals = figures(found.total, headings, AppealOutcome.choices, "appeals:review-documents")
    if found.questions:
        headings = (name, _("Code"), pgettext("figure", "Questions"))
        table = figures(found.questions, headings, RESULTS, "appeals:review-questions", figure_filter="result")
    return report_page(
        request,
        form,
        title,
        table,
        "appeals/review.html",
        tiles=totals.tiles(),
        percent=found.total.on_time_percent,
        chart=timeline_chart(found, AppealOutcome.choices),
        legend=legend,
        review=found,
        last_year_url=totals.last_year_link(found.total),
        can_map=can_report(user),
    )


@require_safe
def documents(request: HttpRequest) -> HttpResponse:
    form = AppealsListForm(request.GET).checked()
    found = counted_appeals(current_user(request), form)
    return list_view(request, CountedAppealTable(found, request), _("Review of appeals"), scope=form.describe())


@require_safe
def questions(request: HttpRequest) -> HttpResponse:
    form = AppealsListForm(request.GET).checked()
    found = counted_questions(current_user(request), form)
    return list_view(request, QuestionTable(found, request), _("Questions of appeals"), scope=form.describe())
