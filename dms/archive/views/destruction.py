"""What has come due, destruction acts, and the erasure of single files."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.archive import selectors, tables
from dms.archive.actions.destruction import approve_act, prepare_act, withdraw_act
from dms.archive.actions.files import ask_erasure, confirm_erasure, decline_erasure
from dms.archive.erasure.files import files_to_erase
from dms.archive.erasure.preview import preview_act, preview_file
from dms.archive.forms import ActForm, ErasureForm
from dms.archive.models import Act, Cleanup
from dms.archive.permissions import (
    can_approve,
    can_confirm,
    can_guard,
    can_read_acts,
    keeps_archive,
    new_login_obstacle,
    require,
)
from dms.archive.views.lists import tab
from dms.documents.visibility import visible_document
from dms.people.permissions import current_user
from dms.web.forms import IdsField, posted, refusals_shown_on


def due(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    require(can_read_acts(user))
    table = tables.DueTable(selectors.due_rows(user), request, selectable=keeps_archive(user))
    return tab(request, table, _("Retention has run out"), buttons="archive.due")


def acts(request: HttpRequest) -> HttpResponse:
    require(can_read_acts(current_user(request)))
    table = tables.ActTable(selectors.acts(), request)
    return tab(request, table, _("Destruction acts"), cleaning=Cleanup.objects.exists())


def new_act(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    require(keeps_archive(user))
    cases = list(selectors.case_files().filter(pk__in=IdsField().clean(request.GET.getlist("ids"))))
    form = ActForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(prepare_act(user, cases, **form.cleaned_data))
    lead = _("Nothing is destroyed until the act is approved. Case files: %(indexes)s.")
    lead %= {"indexes": ", ".join(f"{case.index} ({case.year})" for case in cases)}
    context = {"form": form, "title": _("Draw up a destruction act"), "back": reverse("archive:due"), "lead": lead}
    return render(request, "web/form_page.html", context)


def act(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    require(can_read_acts(user))
    found = get_object_or_404(selectors.acts(), pk=pk)
    rows = selectors.act_rows(found)
    context: dict[str, Any] = {"act": found, "volumes": sum(row.case.volumes for row in rows)}
    # It takes the place of today's date, which a reprinted act must not bear.
    context["scope"] = found.get_state_display()
    context["documents"] = sum(row.extent.documents for row in rows)
    if found.state == Act.State.DRAFT:
        context["preview"], context["can_approve"] = preview_act(user, found), can_approve(user, found)
        context["too_early"] = new_login_obstacle(user, found)
        context["blocked"] = [row for row in rows if row.obstacle]
    else:
        context["cleaning"] = Cleanup.objects.exists()
    return tab(request, tables.ActCasesTable(rows, request), str(found), "act", **context)


@require_POST
def approve(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect(approve_act(current_user(request), get_object_or_404(selectors.acts(), pk=pk)))


@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    withdraw_act(current_user(request), get_object_or_404(Act, pk=pk))
    return redirect("archive:acts")


def erasures(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    require(keeps_archive(user))
    table = tables.ErasureTable(selectors.visible_erasures(user), request)
    return tab(request, table, _("Erasure of files"), cleaning=Cleanup.objects.exists())


def ask(request: HttpRequest, pk: int) -> HttpResponse:
    user, document = current_user(request), visible_document(request.user, pk)
    require(can_guard(user, document))
    form = ErasureForm(posted(request), document)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(ask_erasure(user, **form.cleaned_data))
    lead = _("Nothing is erased until a clerk and an administrator have both agreed. The next page shows what will go.")
    context = {"form": form, "title": _("Erase a file for good"), "back": document.get_absolute_url(), "lead": lead}
    return render(request, "web/form_page.html", context | {"submit": _("Ask for erasure")})


def erasure(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    found = get_object_or_404(selectors.visible_erasures(user), pk=pk)
    require(keeps_archive(user))
    context: dict[str, Any] = {
        "title": _("Erase a file for good"),
        "erasure": found,
        "cleaning": Cleanup.objects.exists(),
    }
    if found.file:
        context |= {"files": files_to_erase(found.file), "preview": preview_file(found.file)}
        context["too_early"] = new_login_obstacle(user, found)
        context |= {"can_confirm": can_confirm(user, found), "can_decline": can_guard(user, found.document)}
    return render(request, "archive/erasure.html", context)


@require_POST
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    return redirect(confirm_erasure(user, get_object_or_404(selectors.visible_erasures(user), pk=pk)))


@require_POST
def decline(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    found = get_object_or_404(selectors.visible_erasures(user), pk=pk)
    decline_erasure(user, found)
    return redirect(found.document)
