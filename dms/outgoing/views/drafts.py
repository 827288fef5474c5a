"""The author's pages: the list of drafts, the editor, precedents and revisions."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from dms.db.transaction import change
from dms.documents.actions.access import log_access
from dms.documents.models import Access, Document
from dms.documents.visibility import can_see, visible_document
from dms.files.actions.uploads import claimed_uploads
from dms.outgoing.actions.approval import send_for_approval
from dms.outgoing.actions.drafts import GENRES, Genre, journal_for, kind_for, revise_draft, start_draft
from dms.outgoing.actions.precedents import reply_from_precedent, take_precedent
from dms.outgoing.forms.drafts import DraftForm, precedent_field
from dms.outgoing.forms.routes import RouteForm
from dms.outgoing.permissions import require_writer
from dms.outgoing.precedents.finding import find_precedents
from dms.outgoing.selectors.approval import own_drafts, rounds_of, visible_answered
from dms.outgoing.selectors.revisions import differences
from dms.outgoing.selectors.routes import clerks_of, offer_route, office_uses_approval
from dms.outgoing.tables import DraftTable
from dms.people.permissions import current_user
from dms.web.forms import posted, refusals_shown_on
from dms.web.idempotency import submit_once
from dms.web.tables import list_view


@require_safe
def drafts(request: HttpRequest) -> HttpResponse:
    table = DraftTable(own_drafts(current_user(request)), request)
    return list_view(request, table, _("Drafts"), "outgoing/drafts.html", genres=GENRES)


def new(request: HttpRequest, name: str) -> HttpResponse:
    if name not in GENRES:
        raise Http404
    user, genre = current_user(request), GENRES[name]
    unsaved = Document(journal=journal_for(user, genre), kind=kind_for(genre))
    form = DraftForm(user, posted(request), unsaved.journal, kind=unsaved.kind)
    return _editor(request, unsaved, form, genre, title=genre.label)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    user, draft = current_user(request), visible_document(request.user, pk)
    # A sent form is refused by the action instead, with all that was typed still on the page.
    if request.method != "POST":
        require_writer(user, draft)
    log_access(user, draft, "card")
    rounds = rounds_of(draft)
    return _editor(
        request,
        draft,
        DraftForm(user, posted(request), draft.journal, draft),
        title=draft.kind or _("Draft"),
        document=draft,
        round=rounds[-1] if rounds else None,
        answered=visible_answered(user, draft),
        has_clerk=draft.access != Access.ORDINARY and clerks_of(draft).exists(),
    )


def _editor(
    request: HttpRequest, draft: Document, form: DraftForm, genre: Genre | None = None, **context: Any
) -> HttpResponse:
    """With a `genre`, the draft is not saved yet."""
    user = current_user(request)
    offered, origin = offer_route(draft, draft.registrar or user.party)
    route = RouteForm(posted(request), offered)
    if form.is_valid() and route.is_valid():
        with refusals_shown_on(form):
            saved = get_object_or_404(
                Document, pk=submit_once(request, lambda: _save(request, draft, form, route, genre))
            )
            return _after_saving(request, saved)
        if not genre:
            form.accept_version(Document.objects.filter(pk=draft.pk).values_list("version", flat=True).first())
    # Ctrl+Enter presses the main button, and in an office that approves on paper that must only save.
    context |= {"form": form, "route": route, "origin": origin, "usually_sent": office_uses_approval()}
    return render(request, "outgoing/editor.html", context)


@change()
def _save(request: HttpRequest, draft: Document, form: DraftForm, route: RouteForm, genre: Genre | None) -> Document:
    user = current_user(request)
    with claimed_uploads(request) as files:
        if genre:
            draft = start_draft(user, genre, form.card(), files)
        else:
            draft = revise_draft(user, draft, form.card(), files, form.cleaned_data["version"])
    if precedent := form.cleaned_data["precedent"]:
        take_precedent(user, draft, precedent)
    elif "send" in request.POST:
        send_for_approval(user, draft, route.route(), route.cleaned_data["clerk"])
    return draft


def _to_taken_text(draft: Document) -> HttpResponse:
    """`taken` keeps the page from putting back what was typed before."""
    return redirect(reverse("outgoing:edit", args=[draft.pk], query={"taken": 1}))


def _after_saving(request: HttpRequest, draft: Document) -> HttpResponse:
    if "precedent" in request.POST:
        return _to_taken_text(draft)
    sent = "send" in request.POST
    messages.success(request, _("The draft is on its route.") if sent else _("The draft has been saved."))
    return redirect(draft if can_see(current_user(request), draft) else "outgoing:drafts")


@require_safe
def precedents(request: HttpRequest, pk: int) -> HttpResponse:
    """A panel, for the card of the letter to answer or, with `?editor`, for the editor."""
    document = visible_document(request.user, pk)
    context = {"document": document, "precedents": find_precedents(current_user(request), document)}
    return render(request, "outgoing/precedents.html", context)


@require_POST
def reply_like(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    precedent = precedent_field(required=True).clean(request.POST.get("precedent"))
    return _to_taken_text(reply_from_precedent(current_user(request), document, precedent))


@require_safe
def revisions(request: HttpRequest, pk: int, number: int | None = None) -> HttpResponse:
    """One revision, the last by default, against the one before it."""
    document = visible_document(request.user, pk)
    log_access(current_user(request), document, "history")
    kept = document.revisions
    shown = get_object_or_404(kept, number=number) if number else kept.last()
    context = {
        "document": document,
        "revisions": kept.only("document", "number", "author", "created_at").order_by("-number"),
        "shown": shown,
        "differences": shown and differences(shown.previous(), shown),
    }
    return render(request, "outgoing/revisions.html", context)
