"""One action on the rows ticked in a list, with an account of those that were refused."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from dms.db.transaction import Conflict
from dms.documents.models import Document
from dms.documents.visibility import visible_to
from dms.web.forms import IdsField
from dms.web.tables import Column, Table

T = TypeVar("T")


class RefusalTable(Table):
    def __init__(self, refused: Sequence[tuple[Document, str]]) -> None:
        columns = [
            Column("document", _("Document"), link="document.get_absolute_url", css="nowrap"),
            Column("reason", _("Why not"), css="main"),
        ]
        super().__init__([{"document": document, "reason": reason} for document, reason in refused], columns=columns)


def apply_to_each(rows: Sequence[T], action: Callable[[T], object]) -> list[tuple[T, str]]:
    """Each is a change of its own, so one refusal undoes nothing else. Returns the refused, each with its reason."""
    refused = []
    for row in rows:
        try:
            action(row)
        except ValidationError as refusal:
            refused.append((row, " ".join(refusal.messages)))
        except (Conflict, PermissionDenied) as refusal:
            refused.append((row, str(refusal) or _("Your role does not allow this.")))
    return refused


def bulk_page(
    request: HttpRequest,
    form: forms.BaseForm,
    action: Callable[..., object],
    title: StrOrPromise,
    preview: Callable[[list[Document]], Table] | None = None,
    template: str = "documents/bulk.html",
    **context: Any,
) -> HttpResponse:
    """Asks once for what `form` holds, then calls `action(document, **typed)` for each of the request's `?ids=`."""
    ids = IdsField().clean(request.GET.getlist("ids"))
    documents = list(visible_to(request.user).filter(pk__in=ids).select_related("journal").order_by("id"))
    back = request.GET.get("back", "")
    back = back if url_has_allowed_host_and_scheme(back, None) else reverse("desk:journal")
    context |= {"title": title, "back": back, "missing": len(set(ids)) - len(documents)}

    def ask() -> HttpResponse:
        shown = {"form": form, "documents": documents, "preview": preview and preview(documents)}
        return render(request, template, shown | context)

    if not form.is_valid():
        return ask()
    refused = apply_to_each(documents, lambda document: action(document, **form.cleaned_data))
    outcome = _("Done: %(done)d of %(all)d.") % {"done": len(documents) - len(refused), "all": len(set(ids))}
    if refused or context["missing"]:
        context |= {"outcome": outcome, "refused": refused and RefusalTable(refused)}
        # When all are refused the cause may be what was typed, such as a deadline on a day off, so it is kept.
        is_typing_kept = form.fields and 0 < len(refused) == len(documents)
        return ask() if is_typing_kept else render(request, "documents/bulk_result.html", context)
    messages.success(request, outcome)
    return redirect(back)
