"""Draft resolutions: the clerk's page, and the manager's panel in the queue."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.documents.models import Document
from dms.documents.visibility import visible_document
from dms.history.selectors import latest_cursor
from dms.people.permissions import current_user
from dms.resolutions.actions.assignments import Item
from dms.resolutions.actions.drafts import approve_draft, prepare_draft, require_drafter, withdraw_draft
from dms.resolutions.drafts import ROUTE_PROVIDERS, prepared_draft, quick_deadlines, stock_phrases, suggested_draft
from dms.resolutions.forms import ApproveDraftForm, PrepareDraftForm
from dms.resolutions.permissions import TaskPermissions, require_approver
from dms.resolutions.selectors import resolvers_of
from dms.web.forms import form_page, posted, refusals_shown_on
from dms.web.idempotency import submit_once


def prepare(request: HttpRequest, pk: int) -> HttpResponse:
    user, document = current_user(request), visible_document(request.user, pk)
    require_drafter(user, document)
    draft, resolvers = prepared_draft(document), resolvers_of(document)
    form = PrepareDraftForm(posted(request), document=document, initial=vars(draft.item) if draft else None)
    if resolvers:
        del form.fields["addressee"]

    def save(addressee: Any = None, **item: Any) -> None:
        prepare_draft(user, document, Item(**item), addressee)

    phrases = stock_phrases(resolvers[0], user) if resolvers else []
    context = {"document": document, "resolvers": resolvers, "phrases": phrases, "dates": quick_deadlines(document)}
    back = document.get_absolute_url()
    return form_page(request, form, save, _("Draft resolution"), back, "resolutions/draft_page.html", **context)


@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    withdraw_draft(current_user(request), document)
    return redirect(document)


def queue_panel(request: HttpRequest, document: Document) -> dict[str, Any] | None:
    user, form = current_user(request), None
    if request.method == "POST":
        require_approver(user, document)
        form = ApproveDraftForm(request.POST, document=document)
        if form.is_valid():
            fields = dict(form.cleaned_data)
            seen = fields.pop("seen")
            with refusals_shown_on(form):
                submit_once(request, lambda: approve_draft(user, document, Item(**fields), seen))
                return None

    # Read before the draft, so that a change in between is noticed on approval.
    cursor, draft = latest_cursor(document.pk), prepared_draft(document)
    changed = form is not None and form.cleaned_data.get("seen") != cursor
    # A model's answer is fetched apart, so the letter never waits for it.
    if not (draft or form) and ROUTE_PROVIDERS and "HX-Request" not in request.headers:
        return {"loading": True}
    manager = TaskPermissions(user).principal(document)
    if not (draft or form) and manager:
        draft = suggested_draft(document, manager, user)

    if form is None:
        item = draft.item if draft else Item([])
        # The date is always spelt out, so that the manager sees it. A draft's may have passed while it waited.
        if not item.due_on or item.due_on < timezone.localdate():
            item = replace(item, due_on=document.due_on)
        form, draft = ApproveDraftForm(document=document, initial=vars(item)), draft and replace(draft, item=item)
    return {
        "form": form,
        "seen": cursor,
        "draft": draft,
        "changed": changed,
        "instead_of": manager if manager != user.party else None,
        "phrases": stock_phrases(manager, user) if manager else [],
        "dates": quick_deadlines(document),
    }
