"""The inbox as a list: adding files to it, and acting on the ticked items."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from dms.documents.bulk import apply_to_each
from dms.inbox.actions.arrival import receive_item
from dms.inbox.actions.decisions import register_sure_item, reject_item, sure_card
from dms.inbox.forms import RejectForm
from dms.inbox.models import Item, Source
from dms.inbox.permissions import require_inbox_clerk
from dms.inbox.selectors import next_item, open_items, visible_items
from dms.inbox.sources.state import source_states
from dms.inbox.tables import DoneTable, LeftTable, QueueTable, SureTable
from dms.people.permissions import current_user
from dms.web.forms import IdsField, posted
from dms.web.tables import list_view

T = TypeVar("T")


@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    items = open_items(current_user(request))
    context: dict[str, Any] = {
        "sources": source_states(),
        "is_reading": items.filter(state=Item.State.WAITING).exists(),
    }
    return list_view(request, QueueTable(items, request), _("Inbox"), "inbox/queue.html", **context)


@require_safe
def done(request: HttpRequest) -> HttpResponse:
    items = visible_items(current_user(request)).exclude(state__in=[*Item.OPEN, Item.State.REGROUPED])
    return list_view(request, DoneTable(items, request), _("Inbox"), "inbox/done.html")


def go_on(request: HttpRequest, after: Item | None = None) -> HttpResponse:
    return redirect(next_item(current_user(request), after) or reverse("inbox:queue"))


@require_POST
def add(request: HttpRequest) -> HttpResponse:
    """One file: the page sends many one by one, so that each has the whole size limit and its own outcome."""
    user = require_inbox_clerk(current_user(request))
    try:
        if "file" not in request.FILES:
            raise ValidationError(_("Choose a file."))
        file = request.FILES.getlist("file")[0]
        item, is_new = receive_item(user, Source.UPLOAD, file.name or "", file)
        if not is_new:
            raise ValidationError(_("It has arrived before: %(state)s.") % {"state": item.get_state_display().lower()})
    except ValidationError as refusal:
        return HttpResponse(" ".join(refusal.messages), "text/plain; charset=utf-8", status=400)
    return HttpResponse(status=201)


def ticked(request: HttpRequest) -> list[Item]:
    """In the order of the queue. Those that have been dealt with meanwhile are among them, to be refused."""
    items = visible_items(current_user(request)).exclude(state=Item.State.REGROUPED)
    ids = IdsField().clean(request.GET.getlist("ids"))
    return list(items.filter(pk__in=ids).order_by("received_at", "id"))


def _each(items: Sequence[Item], action: Callable[[Item], T]) -> tuple[list[T], LeftTable | None]:
    results: list[T] = []
    refused = apply_to_each(items, lambda item: results.append(action(item)))
    return results, LeftTable([{"item": item, "reason": reason} for item, reason in refused]) if refused else None


def _outcome(request: HttpRequest, outcome: str, left: LeftTable | None, following: HttpResponse) -> HttpResponse:
    if left:
        context = {"title": _("Inbox"), "outcome": outcome, "refused": left, "back": reverse("inbox:queue")}
        return render(request, "documents/bulk_result.html", context)
    messages.success(request, outcome)
    return following


def register_many(request: HttpRequest) -> HttpResponse:
    user, items = current_user(request), ticked(request)
    if request.method != "POST":
        cards, left = _each(items, lambda item: sure_card(user, item))
        return render(request, "inbox/register_many.html", {"cards": cards, "table": SureTable(cards), "left": left})
    documents, left = _each(items, lambda item: register_sure_item(user, item))
    outcome = _("Registered: %(numbers)s.") % {"numbers": ", ".join(one.number for one in documents) or "0"}
    if documents:
        stamps = f"{reverse('inbox:stamps')}?{urlencode({'ids': [one.pk for one in documents]}, doseq=True)}"
        outcome = format_html('{} <a href="{}" target="_blank">{}</a>', outcome, stamps, _("Print the stamps"))
    return _outcome(request, outcome, left, redirect("inbox:queue"))


def reject(request: HttpRequest) -> HttpResponse:
    user, items, form = current_user(request), ticked(request), RejectForm(posted(request))
    from_its_page = "next" in request.GET and len(items) == 1
    if not form.is_valid():
        back = items[0].get_absolute_url() if from_its_page else reverse("inbox:queue")
        context = {"form": form, "items": items, "title": _("Reject"), "submit": _("Reject"), "back": back}
        return render(request, "inbox/reject.html", context)
    rejected, left = _each(items, lambda item: reject_item(user, item, form.cleaned_data["reason"]))
    following = go_on(request, items[0]) if from_its_page else redirect("inbox:queue")
    return _outcome(request, _("Rejected: %(count)d.") % {"count": len(rejected)}, left, following)
