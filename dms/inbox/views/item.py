"""One item: the letter beside its card, and the other things that can be done with it."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from dms.db.transaction import Conflict, change
from dms.documents.card import CARD_FIELDS
from dms.documents.models import Document
from dms.documents.signals import form_saved
from dms.files.pages.responses import Spot, pages_response, picture_response
from dms.files.responses import file_response
from dms.inbox.actions.decisions import attach_item, register_item, restore_item
from dms.inbox.actions.holding import hold_item
from dms.inbox.filling import OFFER_OF, letter_text
from dms.inbox.forms import AttachForm, ItemForm
from dms.inbox.models import Item
from dms.inbox.permissions import can_restore, can_undo_regrouping
from dms.inbox.selectors import open_items, stack_messages, visible_file, visible_item
from dms.inbox.views.queue import go_on
from dms.people.models import User
from dms.people.permissions import current_user
from dms.text.files.positions import Box
from dms.web.forms import posted, refusals_shown_on
from dms.web.idempotency import submit_once

# As much of the letter as the form sends for suggestions at each keystroke.
SUGGESTED_FROM = 20_000
SPOT_LABELS = {
    offer: CARD_FIELDS[name].label for name, offer in (OFFER_OF | {"correspondent": "correspondent"}).items()
}


@require_safe
def first(request: HttpRequest) -> HttpResponse:
    return go_on(request)


@require_safe
def skip(request: HttpRequest, pk: int) -> HttpResponse:
    return go_on(request, visible_item(current_user(request), pk))


def item_page(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    item = visible_item(user, pk)
    if not item.is_open and request.method != "POST":
        return _closed_page(request, item)
    form = ItemForm(user, item, posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            document = get_object_or_404(Document, pk=submit_once(request, lambda: _register(request, form)))
            _tell_registered(request, document)
            return go_on(request, item)
    # A regrouped item's letters may be on restricted cards by now.
    if item.state == Item.State.REGROUPED:
        raise Conflict(_("This item has already been dealt with."))
    context = {"form": form, "marked": form.marked(), "text": letter_text(item)[:SUGGESTED_FROM]}
    context |= {"left": open_items(user).count(), "can_undo": can_undo_regrouping(item)}
    return render(request, "inbox/item.html", context | _letter(user, item))


def _letter(user: User, item: Item) -> dict[str, Any]:
    """The viewer opens at the file that the offers came from."""
    files = [] if item.state == Item.State.REGROUPED else list(item.files.all())
    sources = [offer.get("content") for offer in item.offers.values() if offer.get("box")]
    shown = max(files, key=lambda file: sources.count(file.content_id), default=None)
    came_in = stack_messages(user, item) if item.is_mail and not any(file.is_message for file in files) else []
    return {"item": item, "files": files, "shown": shown, "came_in": came_in}


def _closed_page(request: HttpRequest, item: Item) -> HttpResponse:
    user = current_user(request)
    context = {"can_restore": can_restore(user, item), "parts": open_items(user).filter(origins=item)}
    return render(request, "inbox/closed.html", context | _letter(user, item))


@change()
def _register(request: HttpRequest, form: ItemForm) -> Document:
    typed = form.cleaned_data
    document = register_item(
        form.user,
        form.item,
        form.card(),
        typed["executors"],
        answers=form.answered if typed["answers"] else None,
        seen_duplicates=typed["not_duplicate"],
    )
    form_saved.send(None, request=request, document=document)
    return document


def _tell_registered(request: HttpRequest, document: Document) -> None:
    told = format_html(
        '{} <a href="{}">{}</a> · <a href="{}?ids={}" target="_blank">{}</a>',
        *(_("Registered as %(number)s.") % {"number": document.number}, document.get_absolute_url(), _("Card")),
        *(reverse("inbox:stamps"), str(document.pk), _("Stamp")),
    )
    messages.success(request, told)


@require_POST
def hold(request: HttpRequest, pk: int) -> HttpResponse:
    """The open page asks this now and then. The answer says who else has the item, and what has become of it."""
    user = current_user(request)
    item, refusal = visible_item(user, pk), None
    try:
        hold_item(user, item, take_over="take_over" in request.POST)
    except Conflict as conflict:
        refusal = conflict
    context = {"item": item, "refusal": refusal, "shown_as": request.POST.get("shown_as")}
    return render(request, "inbox/hold.html", context)


def attach(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    item, form = visible_item(user, pk), AttachForm(user, posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            document = form.cleaned_data["target"]
            attach_item(user, item, document)
            told = _("Attached to the card")
            messages.success(
                request, format_html('{} <a href="{}">{}</a>.', told, document.get_absolute_url(), document)
            )
            return go_on(request, item)
    context = {"form": form, "title": _("Attach to a card"), "submit": _("Attach"), "back": item.get_absolute_url()}
    return render(request, "web/form_page.html", context | {"lead": item.is_open and str(item)})


@require_POST
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    item = visible_item(current_user(request), pk)
    restore_item(current_user(request), item)
    return redirect(item)


@require_safe
def pages(request: HttpRequest, pk: int, file: int) -> HttpResponse:
    found = visible_file(current_user(request), pk, file)
    spots = [
        Spot(offer["page"], Box(*offer["box"]), name, str(SPOT_LABELS.get(name, "")))
        for name, offer in found.item.offers.items()
        if offer.get("content") == found.content_id and offer.get("box") and name in {*SPOT_LABELS, "reply_to_number"}
    ]
    download = reverse("inbox:download", args=[pk, file])
    return pages_response(request, found.content, found.name, download=download, spots=spots)


@require_safe
def picture(request: HttpRequest, pk: int, file: int, number: int) -> HttpResponse:
    return picture_response(request, visible_file(current_user(request), pk, file).content, number)


@require_safe
def download(request: HttpRequest, pk: int, file: int) -> FileResponse:
    found = visible_file(current_user(request), pk, file)
    return file_response(found.content, found.name)
