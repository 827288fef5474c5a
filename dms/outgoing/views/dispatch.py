"""The dispatch page, the list of letters to dispatch, and the postal register."""

from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.db.transaction import change
from dms.documents.bulk import bulk_page
from dms.documents.models import Document
from dms.documents.permissions import require_clerk
from dms.documents.visibility import visible_document
from dms.files.selectors import files_of
from dms.outgoing.actions import dispatch as actions
from dms.outgoing.dispatch_tables import PostalRegisterTable, ToDispatchTable, bulk_preview
from dms.outgoing.forms.dispatch import BulkDispatchForm, DispatchForm, RegisterForm, TrackingForm
from dms.outgoing.models import Dispatch
from dms.outgoing.selectors.dispatch import (
    can_dispatch,
    dispatch_outcomes,
    email_obstacle,
    to_dispatch,
    visible_dispatches,
)
from dms.outgoing.signals import dispatch_form_saved
from dms.people.models import Role
from dms.people.permissions import current_user, require_role
from dms.web.forms import form_page, posted, refusals_shown_on
from dms.web.tables import list_view


def dispatch(request: HttpRequest, pk: int) -> HttpResponse:
    user, letter = current_user(request), visible_document(request.user, pk)
    require_clerk(user, letter)
    form = DispatchForm(user, letter, posted(request))
    if form.is_complete() and "add" not in request.POST:
        with refusals_shown_on(form):
            with change():
                dispatch_form_saved.send(forms.Form, request=request, letter=letter)
                actions.dispatch(user, letter, recipients=list(form.sendings()))
            return redirect(reverse("outgoing:to-dispatch") if "list" in request.GET else letter)
    context = {
        "title": f"{_('Dispatch')}: {letter}",
        "letter": letter,
        "letters": [letter],
        "form": form,
        "outcomes": list(dispatch_outcomes(user, letter)),
        "email_obstacle": email_obstacle(letter),
        "files": files_of(letter).filter(current=True).order_by("id"),
    }
    return render(request, "outgoing/dispatch.html", context)


@require_POST
def stop_emails(request: HttpRequest, pk: int) -> HttpResponse:
    letter = visible_document(request.user, pk)
    actions.stop_emails(current_user(request), letter)
    return redirect(letter)


def tracking(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    copy = get_object_or_404(visible_dispatches(user), pk=pk)
    require_clerk(user, copy.document)
    form = TrackingForm(posted(request), initial={"tracking_number": copy.tracking_number})
    register = f"{reverse('outgoing:postal-register')}?first={copy.sent_on}&last={copy.sent_on}"
    back = register if "list" in request.GET else copy.document.get_absolute_url()
    act = partial(actions.set_tracking_number, user, copy)
    return form_page(request, form, act, f"{_('Tracking number')}: {copy.document}", back, lead=str(copy))


def waiting(request: HttpRequest) -> HttpResponse:
    user = require_role(current_user(request), Role.CLERK)
    return list_view(
        request, ToDispatchTable(to_dispatch(user), request), _("To dispatch"), "outgoing/to_dispatch.html"
    )


def dispatch_many(request: HttpRequest) -> HttpResponse:
    user = require_role(current_user(request), Role.CLERK)

    @change()
    def dispatch_one(letter: Document, **typed: Any) -> None:
        if can_dispatch(user, letter):
            dispatch_form_saved.send(BulkDispatchForm, request=request, letter=letter)
        actions.dispatch_to_all(user, letter, **typed)

    return bulk_page(
        request,
        BulkDispatchForm(posted(request)),
        dispatch_one,
        _("Dispatch the letters"),
        lead=_("E-mails are queued: each of those letters stays on the list until the mail server has taken it."),
        submit=_("Dispatch"),
        preview=partial(bulk_preview, user),
        template="outgoing/dispatch_many.html",
    )


def postal_register(request: HttpRequest) -> HttpResponse:
    user, today = require_role(current_user(request), Role.CLERK), timezone.localdate()
    form = RegisterForm({"first": today, "last": today} | request.GET.dict())
    rows, scope = Dispatch.objects.none(), ""
    if form.is_valid():
        first, last, method = (form.cleaned_data[name] for name in ("first", "last", "method"))
        rows = visible_dispatches(user).filter(sent_on__range=(first, last))
        rows = rows.filter(method__in=[method] if method else Dispatch.BY_POST)
        scope = " – ".join(dict.fromkeys(f"{day:%d.%m.%Y}" for day in (first, last)))
    table = PostalRegisterTable(rows, request)
    return list_view(request, table, _("Postal register"), "outgoing/postal_register.html", form=form, scope=scope)
