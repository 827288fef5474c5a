"""The small pages and buttons that act on a card."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from dms.desk.actions import cards, replies
from dms.desk.actions.reregistration import reregister_card
from dms.desk.forms.card_actions import GrantForm, LinkForm, ReasonForm, ReregistrationForm
from dms.documents.actions.access import grant_access
from dms.documents.actions.registration import delete_draft
from dms.documents.models import Document
from dms.documents.permissions import require_clerk
from dms.documents.visibility import is_journal_clerk, visible_document, visible_to
from dms.people.models import Party, User
from dms.people.permissions import current_user
from dms.web.forms import form_page, refusals_shown_on
from dms.web.idempotency import submit_once


def _page(
    request: HttpRequest, document: Document, form: forms.Form, title: Any, act: Callable[..., object], lead: Any = ""
) -> HttpResponse:
    def perform(**typed: Any) -> None:
        act(current_user(request), document, **typed)

    return form_page(
        request, form, perform, f"{title}: {document}", document.get_absolute_url(), submit=title, lead=lead
    )


def annul(request: HttpRequest, pk: int) -> HttpResponse:
    lead = _("The card stays in the journal, its number is not used again, and open tasks are cancelled.")
    document = visible_document(request.user, pk)
    return _page(request, document, ReasonForm(request.POST or None), _("Annul"), cards.annul_card, lead)


def close(request: HttpRequest, pk: int) -> HttpResponse:
    lead = _("Open tasks are closed too. To close an appeal without a reply, give the reason.")
    document = visible_document(request.user, pk)
    return _page(request, document, ReasonForm(request.POST or None), _("Close the case"), cards.close_card, lead)


def reopen(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    return _page(request, document, ReasonForm(request.POST or None), _("Take back into work"), cards.reopen_card)


def link(request: HttpRequest, pk: int) -> HttpResponse:
    def act(user: User, document: Document, **typed: Any) -> None:
        replies.link(user, document, typed["type"], typed["target"])

    form = LinkForm(current_user(request), request.POST or None, initial=request.GET.dict())
    return _page(request, visible_document(request.user, pk), form, _("Add a link"), act)


@require_POST
def unlink(request: HttpRequest, pk: int, link_id: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    replies.unlink(
        current_user(request), get_object_or_404(document.links, pk=link_id, target__in=visible_to(request.user))
    )
    return redirect(document)


def reregister(request: HttpRequest, pk: int) -> HttpResponse:
    user, document = current_user(request), visible_document(request.user, pk)
    require_clerk(user, document)
    form = ReregistrationForm(user, document, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            successor = submit_once(request, lambda: reregister_card(user, document, **form.cleaned_data))
            return redirect("desk:card", successor)
    context = {
        "form": form,
        "title": f"{_('Re-register')}: {document}",
        "submit": _("Re-register"),
        "back": document.get_absolute_url(),
        "lead": _(
            "A new card takes over the files, links and tasks, and keeps the date of registration. "
            "Its deadline follows the rules of its journal. This card is annulled."
        ),
    }
    return render(request, "web/form_page.html", context)


@require_POST
def reply(request: HttpRequest, pk: int) -> HttpResponse:
    draft = replies.prepare_reply(
        current_user(request), visible_document(request.user, pk), interim="interim" in request.POST
    )
    if draft.signed_at:
        return redirect(draft)
    # A clerk may register it straight from the form.
    return redirect(
        "desk:edit" if is_journal_clerk(current_user(request), draft.journal_id) else "outgoing:edit", draft.pk
    )


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    delete_draft(current_user(request), visible_document(request.user, pk))
    messages.success(request, _("The draft has been deleted."))
    return redirect("home")


def grant(request: HttpRequest, pk: int) -> HttpResponse:
    form = GrantForm(request.POST or None)
    return _page(request, visible_document(request.user, pk), form, _("Grant access"), grant_access)


@require_POST
def withdraw(request: HttpRequest, pk: int, party_id: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    cards.remove_access(current_user(request), document, get_object_or_404(Party, pk=party_id))
    return redirect(document)
