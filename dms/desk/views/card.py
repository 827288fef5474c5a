from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from dms.desk.history import history_of
from dms.desk.selectors import removable_parties
from dms.documents.actions.access import log_access
from dms.documents.card import CARD_FIELDS, as_text, in_words, read_card, visible_card
from dms.documents.models import Journal
from dms.documents.next_step import next_steps
from dms.documents.permissions import (
    can_change_links,
    can_edit,
    can_manage_access,
    can_prepare_reply,
    can_reregister,
)
from dms.documents.selectors import duplicates_of, earlier_appeals, links_of
from dms.documents.visibility import visible_document
from dms.files.selectors import current_files
from dms.people.permissions import current_user

VIEWINGS_SHOWN = 50


def card(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    document = visible_card(user, pk)
    log_access(user, document, "card")
    links, in_force = links_of(user, document), document.in_force
    known = {document, *(end.other for end in links)}
    values: Mapping[str, object] = read_card(document)
    is_appeal = document.journal.type == Journal.Type.APPEALS
    applicants = [document.correspondent, *document.co_applicants.all()] if is_appeal else []
    context = {
        "document": document,
        "has_files": bool(current_files(document.pk)),
        "steps": next_steps(user, document),
        "facts": [
            (one.label, in_words(name, as_text(values[name])))
            for name, one in CARD_FIELDS.items()
            if one.listed and values[name]
        ],
        "draft_executors": document.chosen_executors,
        "links": links,
        "duplicates": [other for other in duplicates_of(user, document) if in_force and other not in known],
        "earlier": earlier_appeals(user, applicants, document.pk),
        "can_edit": can_edit(user, document),
        "can_change_links": can_change_links(user, document),
        "can_reregister": can_reregister(user, document),
        "can_reply": in_force and can_prepare_reply(user, document),
    }
    if can_manage_access(user, document):
        context["custody"] = {
            "removable": removable_parties(document),
            "viewings": document.viewings.order_by("-id")[:VIEWINGS_SHOWN],
        }
    return render(request, "desk/card.html", context)


def history(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    log_access(current_user(request), document, "history")
    return render(request, "desk/history.html", {"lines": history_of(current_user(request), document)})
