"""The card form's pages: registration, drafts and correction."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.db.transaction import change
from dms.desk.actions.cards import correct_card, register_and_assign
from dms.desk.appeal_cues import reads_like_an_appeal
from dms.desk.forms.card import CardForm, HintsForm
from dms.desk.history import history_of
from dms.documents.actions.access import log_access
from dms.documents.actions.registration import save_draft
from dms.documents.models import Document, Journal
from dms.documents.permissions import require_editor
from dms.documents.selectors import earlier_appeals, possible_duplicates
from dms.documents.signals import form_saved
from dms.documents.visibility import can_see, kept_journals, visible_document
from dms.files.actions.attachments import attach_contents
from dms.files.actions.uploads import claimed_uploads
from dms.people.models import Role
from dms.people.permissions import current_user, require_role
from dms.web.forms import LONGEST_ID, refusals_shown_on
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
            others_changes = [line for line in history_of(current_user(request), document) if line.changes][:3]
            form = form.laid_over_current_card()
    context = {"form": form, "document": document, "title": title, "others_changes": others_changes}
    return render(request, "desk/form.html", context)


@change()
def _save(request: HttpRequest, form: CardForm, document: Document | None) -> Document:
    user, card = current_user(request), form.card()
    executors, version = form.cleaned_data.get("executors"), form.cleaned_data["version"]
    with claimed_uploads(request) as files:
        if document and form.registered:
            # Files first: the correction may restrict the card so that its editor no longer sees it.
            attach_contents(user, document, files)
            correct_card(user, document, card, version)
        elif "draft" in request.POST:
            document = save_draft(user, card, executors, draft=document, version=version)
            attach_contents(user, document, files)
        else:
            seen = [
                int(pk) for pk in request.POST.getlist("duplicate_seen") if pk.isdecimal() and len(pk) <= LONGEST_ID
            ]
            document = register_and_assign(
                user, card, executors, files=files, seen_duplicates=seen, draft=document, version=version
            )
    form_saved.send(None, request=request, document=document)
    return document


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
    user = current_user(request)
    form = HintsForm(user, request.POST)
    form.is_valid()
    sender, number, day = (form.cleaned_data.get(name) for name in ("correspondent", "sender_number", "sender_date"))
    editing = form.cleaned_data.get("editing")
    context = {
        "duplicates": [card for card in possible_duplicates(user, sender, number or "", day) if card.pk != editing],
        "earlier": earlier_appeals(user, [sender], editing),
    }
    return render(request, "desk/sender_hints.html", context)


@require_POST
def journal_hint(request: HttpRequest) -> HttpResponse:
    """Offers the journal of appeals for a citizen's letter that is about to be registered as incoming."""
    user = current_user(request)
    form = HintsForm(user, request.POST)
    form.is_valid()
    chosen, sender = form.cleaned_data.get("journal"), form.cleaned_data.get("correspondent")
    text = "\n".join(request.POST.get(name, "") for name in ("summary", "text", "file_text"))
    journal = None
    if (
        chosen
        and chosen.type == Journal.Type.INCOMING
        and ((sender and sender.is_citizen) or reads_like_an_appeal(text))
    ):
        journal = kept_journals(user).filter(type=Journal.Type.APPEALS).first()
    return render(request, "desk/journal_hint.html", {"journal": journal})
