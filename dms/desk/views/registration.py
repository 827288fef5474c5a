"""The card form's pages: registration, drafts and correction."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.db.transaction import change
from dms.desk.actions.cards import correct_card, register_and_assign
from dms.desk.forms import CardForm, SenderForm
from dms.desk.timeline import history_of
from dms.documents.actions.access import log_access
from dms.documents.actions.registration import save_draft
from dms.documents.card import Card
from dms.documents.models import Document, Journal
from dms.documents.permissions import require_editor
from dms.documents.selectors import earlier_appeals, possible_duplicates
from dms.documents.signals import form_saved
from dms.documents.visibility import can_see, visible_document
from dms.files.actions.attachments import attach_contents
from dms.files.actions.uploads import claimed_uploads
from dms.people.actions.directories import save_entry
from dms.people.models import Correspondent, Role, User
from dms.people.permissions import current_user, require_role
from dms.web.forms import refusals_shown_on
from dms.web.idempotency import submit_once

LAST_JOURNAL = "last_journal"


def register(request: HttpRequest) -> HttpResponse:
    user = require_role(current_user(request), Role.CLERK)
    journal = request.GET.get("journal") or request.session.get(LAST_JOURNAL)
    form = CardForm(user, request.POST or None, initial={"journal": journal})
    return _handle(request, form, None, _("Register a document"))


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    document = visible_document(user, pk)
    if request.method != "POST":
        require_editor(user, document)
    log_access(user, document, "card")
    form = CardForm(user, request.POST or None, document)
    title = _("Correct %(number)s") % {"number": document.number} if document.number else _("Draft")
    return _handle(request, form, document, title)


def _handle(request: HttpRequest, form: CardForm, document: Document | None, title: str) -> HttpResponse:
    others_changes = None
    if form.is_valid():
        with refusals_shown_on(form):
            saved = get_object_or_404(Document, pk=submit_once(request, lambda: _save(request, form, document)))
            return _after_saving(request, saved, form.registered)
        if document and form.is_stale():
            others_changes = [line for line in history_of(document) if line.changes][:3]
            form = form.laid_over_current_card()
    context = {"form": form, "document": document, "title": title, "others_changes": others_changes}
    return render(request, "desk/form.html", context)


@change()
def _save(request: HttpRequest, form: CardForm, document: Document | None) -> Document:
    user, typed = current_user(request), form.cleaned_data
    card = _with_new_correspondent(user, form, document)
    if document and form.registered:
        correct_card(user, document, card, typed["version"])
    elif "draft" in request.POST:
        document = save_draft(user, card, draft=document, version=typed["version"])
    else:
        duplicates = possible_duplicates(user, typed["correspondent"], typed["sender_number"], typed["sender_date"])
        if duplicates and request.POST.get("duplicate_seen") != str(duplicates[0].pk):
            raise ValidationError(_("This may be a duplicate. Check the warning, and register again if it is not."))
        document = register_and_assign(user, card, typed.get("executors", ()), draft=document, version=typed["version"])
    with claimed_uploads(request) as files:
        attach_contents(user, document, files)
    form_saved.send(None, request=request, document=document)
    return document


def _with_new_correspondent(user: User, form: CardForm, document: Document | None) -> Card:
    card, typed = form.card(), form.cleaned_data
    if typed["new_correspondent"]:
        journal = typed.get("journal") or (document and document.journal)
        is_citizen = bool(journal and journal.type == Journal.Type.APPEALS)
        newcomer = Correspondent(name=typed["new_correspondent"], address=typed["new_address"], is_citizen=is_citizen)
        card["correspondent"] = save_entry(user, newcomer)
    return card


def _after_saving(request: HttpRequest, document: Document, corrected: bool) -> HttpResponse:
    if corrected:
        messages.success(request, _("The card has been saved."))
    elif document.number:
        request.session[LAST_JOURNAL] = document.journal_id
        messages.success(request, _("Registered as %(number)s.") % {"number": document.number})
    else:
        messages.success(request, _("The draft has been saved."))
    return redirect(document if can_see(current_user(request), document) else reverse("desk:journal"))


@require_POST
def sender_hints(request: HttpRequest) -> HttpResponse:
    """What the form should know of this sender: a likely duplicate, and earlier appeals."""
    user, form = current_user(request), SenderForm(request.POST)
    form.is_valid()
    sender, number, day = (form.cleaned_data.get(name) for name in ("correspondent", "sender_number", "sender_date"))
    editing = form.cleaned_data.get("editing")
    context = {
        "duplicates": [card for card in possible_duplicates(user, sender, number or "", day) if card.pk != editing],
        "earlier": earlier_appeals(user, [sender], editing),
    }
    return render(request, "desk/sender_hints.html", context)
