"""The archive's tabs, and the changes to a year's whole list."""

from typing import Any

from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_stubs_ext import StrOrPromise

from dms.archive import reports, selectors, tables
from dms.archive.actions.cases import roll_list, set_rules
from dms.archive.forms import ImportForm, RulesForm, year_in
from dms.archive.importer import import_list
from dms.archive.models import ArchiveRules
from dms.archive.permissions import can_read_acts, keeps_archive, require
from dms.people.models import Role
from dms.people.permissions import current_user, require_role
from dms.people.selectors import office_details
from dms.web.forms import form_page, posted
from dms.web.tables import Table, list_view


def tab(
    request: HttpRequest, table: Table, title: StrOrPromise, template: str = "list", **context: Any
) -> HttpResponse:
    user = current_user(request)
    context |= {"keeps": keeps_archive(user), "reads_acts": can_read_acts(user), "office": office_details()}
    if "year" in context:
        context["years"] = sorted({*selectors.listed_years(), context["year"], year_in({})}, reverse=True)
    return list_view(request, table, title, f"archive/{template}.html", **context)


def list_url(year: int) -> str:
    return f"{reverse('archive:cases')}?year={year}"


def cases(request: HttpRequest) -> HttpResponse:
    user, year = current_user(request), year_in(request.GET)
    rows = selectors.rows_of(user, selectors.case_files().filter(year=year))
    *lines, total = reports.summary(year)
    table, summary = (
        tables.CaseTable(rows, request, selectable=keeps_archive(user)),
        tables.SummaryTable(lines, footer=[total]),
    )
    return tab(
        request, table, _("List of case files for %(year)d") % {"year": year}, "cases", year=year, summary=summary
    )


def unfiled(request: HttpRequest) -> HttpResponse:
    user, year = require_role(current_user(request), Role.CLERK), year_in(request.GET)
    table = tables.DocumentTable(selectors.unfiled(user, year), request, selectable=True)
    return tab(request, table, _("Finished, and in no case file"), year=year, buttons="archive.unfiled")


def inventory(request: HttpRequest) -> HttpResponse:
    user, year, permanent = current_user(request), year_in(request.GET), not request.GET.get("long")
    require(can_read_acts(user))
    rows = selectors.inventory_rows(user, year, permanent=permanent)
    title = (
        _("Inventory of permanent case files for %(year)d")
        if permanent
        else _("Inventory of long-term case files for %(year)d")
    )
    volumes = sum(row.case.volumes for row in rows)
    return tab(
        request, tables.InventoryTable(rows, request), title % {"year": year}, "inventory", year=year, volumes=volumes
    )


def volume(request: HttpRequest) -> HttpResponse:
    user, year = current_user(request), year_in(request.GET)
    require(can_read_acts(user))
    table = tables.volume_table(reports.volume_report(user, year), year, request)
    scope = _("The documents that you may see, without drafts and annulled cards")
    return tab(request, table, _("Volume of documents in %(year)d") % {"year": year}, year=year, scope=scope)


def holds(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    require(can_read_acts(user))
    return tab(request, tables.HoldTable(selectors.visible_holds(user), request), _("On hold"))


@require_POST
def roll(request: HttpRequest) -> HttpResponse:
    year = year_in(request.POST)
    messages.success(request, _("Case files copied: %(count)d.") % {"count": roll_list(current_user(request), year)})
    return redirect(list_url(year + 1))


def upload(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    require(keeps_archive(user))
    form = ImportForm(posted(request), request.FILES or None, initial={"year": year_in(request.GET)})

    def save(**typed: Any) -> None:
        report = import_list(user, **typed)
        messages.success(request, _("Added: %(added)d. Updated: %(updated)d. Unchanged: %(unchanged)d.") % vars(report))
        if report.skipped:
            messages.warning(
                request, _("Not case files, so passed over: %(rows)s.") % {"rows": "; ".join(report.skipped[:10])}
            )

    back = list_url(form.cleaned_data["year"] if form.is_valid() else year_in(request.GET))
    lead = _("A case file is matched by its index, and none is removed. If any row is wrong, nothing is saved.")
    return form_page(request, form, save, _("Import a list of case files"), back, lead=lead, submit=_("Import"))


def rules(request: HttpRequest) -> HttpResponse:
    user = require_role(current_user(request), Role.ADMIN)
    form = RulesForm(posted(request), initial=model_to_dict(ArchiveRules.current()))
    lead = _("These are usual values, not legal advice. Check them against your office's instruction.")
    return form_page(
        request, form, lambda **typed: set_rules(user, **typed), _("Archive rules"), reverse("archive:cases"), lead=lead
    )
