"""The federal report's page, and the mapping of rubrics that it needs."""

from dataclasses import replace
from functools import partial
from tempfile import TemporaryFile
from urllib.parse import urlencode

from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from dms.appeals.actions.classifier import map_rubrics
from dms.appeals.actions.sstu import remember_report, set_department_id
from dms.appeals.classifier import classifier_entries, offer_mappings, unmapped_rubrics
from dms.appeals.forms.reports import AccountForm, EntryForm, MappingsForm, MonthForm
from dms.appeals.permissions import require_reporter
from dms.appeals.sstu import Report, department_id, prepare_report, write_zip
from dms.appeals.tables import GapTable, MappingTable, ReadyTable
from dms.appeals.views.cards import way_back
from dms.documents.models import Rubric
from dms.people.models import User
from dms.people.permissions import current_user
from dms.web.forms import form_page, posted, refusals_shown_on

# The page is one form, and Django takes a thousand fields.
MAPPED_AT_ONCE = 100


def zip_response(user: User, report: Report) -> FileResponse:
    out = TemporaryFile()  # noqa: SIM115
    write_zip(out, report.ready)
    remember_report(user, report)
    out.seek(0)
    return FileResponse(out, as_attachment=True, filename=f"sstu-{report.month:%Y-%m}.zip")


def report(request: HttpRequest) -> HttpResponseBase:
    user, form = require_reporter(current_user(request)), MonthForm(request.GET)
    context = {"form": form, "title": _("Report to SSTU")}
    if not form.is_valid():
        return render(request, "appeals/sstu.html", context)
    found = prepare_report(user, **form.cleaned_data)
    if request.method == "POST":
        # A second click finds nothing new, and an empty zip would only mislead.
        return zip_response(user, found) if found.ready else redirect(request.get_full_path())
    back = urlencode({"next": request.get_full_path()})
    *columns, lack = GapTable.columns
    columns.append(replace(lack, link=lambda gap: f"{gap.mending_url}?{back}"))
    shows_ready = "ready" in request.GET or not found.incomplete
    table = ReadyTable(found.ready, request) if shows_ready else GapTable(found.gaps, request, columns=columns)
    context |= {"report": found, "table": table, "shows_ready": shows_ready, "back": back}
    return render(request, "appeals/sstu.html", context)


def account(request: HttpRequest) -> HttpResponse:
    user = require_reporter(current_user(request))
    form = AccountForm(posted(request), initial={"identifier": department_id()})
    back = way_back(request, reverse("appeals:sstu"))
    return form_page(request, form, partial(set_department_id, user), _("Report to SSTU"), back)


def classifier(request: HttpRequest) -> HttpResponse:
    user, unmapped = require_reporter(current_user(request)), unmapped_rubrics()
    form = MappingsForm(unmapped, posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            map_rubrics(user, form.chosen())
            return redirect("appeals:classifier")
    mappings = sorted(offer_mappings(unmapped), key=lambda mapping: not mapping.offers)
    context = {
        "title": _("National classifier"),
        "form": form,
        "table": MappingTable(mappings[:MAPPED_AT_ONCE]),
        "count": len(unmapped),
        "is_cut": len(unmapped) > MAPPED_AT_ONCE,
        "has_classifier": classifier_entries().exists(),
    }
    return render(request, "appeals/classifier.html", context)


def map_rubric(request: HttpRequest, pk: int) -> HttpResponse:
    user, rubric = require_reporter(current_user(request)), get_object_or_404(Rubric, pk=pk)
    [mapping] = offer_mappings([rubric])
    return form_page(
        request,
        EntryForm(posted(request), initial={"entry": rubric.maps_to_id}),
        lambda entry: map_rubrics(user, {rubric: entry}),
        _("National code of “%(name)s”") % {"name": rubric.name},
        way_back(request, reverse("appeals:classifier")),
        "appeals/map_rubric.html",
        offers=mapping.offers,
        has_classifier=classifier_entries().exists(),
    )
