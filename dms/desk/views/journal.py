"""The journal: a table to search, sort and work from."""

from datetime import timedelta
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from dms.desk.actions import saved_views
from dms.desk.journal_table import JournalTable
from dms.desk.models import SavedView
from dms.documents.actions.access import log_access
from dms.documents.card import visible_card
from dms.documents.models import Document, Journal
from dms.documents.next_step import next_steps
from dms.documents.search.choices import facet_menus, filters_in_use
from dms.documents.search.filters import ADDED, DocumentFilter
from dms.documents.search.selectors import as_rows, filters_of, find, validated_filters
from dms.people.permissions import current_user
from dms.web.paging import Page, ordered
from dms.web.tables.table import MOST_PRINTED

# The browser remembers the columns last chosen.
COLUMNS_COOKIE, COLUMNS_KEPT = "journal_columns", timedelta(days=365)


def _table(request: HttpRequest, **options: Any) -> JournalTable:
    return JournalTable(
        Document.objects.none(), request, chosen=request.COOKIES.get(COLUMNS_COOKIE, "").split(":"), **options
    )


def _filter_fields(filters: DocumentFilter) -> list[forms.BoundField]:
    """Those for the panel of filters: not the ones that have a place of their own, or nothing to choose from."""
    unused = [name for name in ("field", *ADDED) if not filters.form.fields[name].queryset.exists()]
    hidden = ["q", "journal", *unused, *(["value"] if "field" in unused else [])]
    return [field for field in filters.form.visible_fields() if field.name not in hidden]


def _view_query(asked: QueryDict) -> str:
    kept = QueryDict(mutable=True)
    for name, values in sorted(asked.lists()):
        if name != "cursor" and any(values):
            kept.setlist(name, values)
    return kept.urlencode()


@require_safe
def journal(request: HttpRequest) -> HttpResponse:
    filters, table = filters_of(request, blank_too=True), _table(request, selectable=True)
    views, query = list(current_user(request).saved_views.all()), _view_query(request.GET)
    context: dict[str, Any] = {
        "form": filters.form,
        "fields": _filter_fields(filters),
        "table": table,
        "journals": Journal.objects.order_by("id"),
        "views": views,
        "query": query,
        "view": next((one for one in views if one.query == query), None),
    }
    if filters.is_valid():
        found = find(filters, request.GET.get("cursor"), table.arrange(filters.qs))
        table.show(found.page, found.highlighter)
        menus = facet_menus(request, found, asked=request.headers.get("HX-Trigger") == "total")
        context |= {"found": found, "page": found.page, **menus}
    context["in_use"] = list(filters_in_use(request, filters.form, but="journal"))
    response = render(request, "desk/journal.html", context, status=200 if filters.is_valid() else 400)
    # A saved view has columns of its own, which are not those of the other tabs.
    if "columns" in request.GET and not context["view"]:
        names = ":".join(column.name for column in table.shown)
        response.set_cookie(COLUMNS_COOKIE, names, COLUMNS_KEPT, httponly=True, samesite="Lax")
    return response


@require_safe
def printed_journal(request: HttpRequest) -> HttpResponse:
    """Oldest first, as on paper, unless another order was chosen. Drafts are no part of a journal."""
    filters = validated_filters(filters_of(request))
    documents, table = filters.qs, _table(request, css="journal printed")
    drafts = 0
    if filters.form.cleaned_data.get("state") != Document.State.DRAFT:
        drafts = documents.filter(state=Document.State.DRAFT).count()
        documents = documents.exclude(state=Document.State.DRAFT)
    arranged = table.arrange(documents)
    found = list(as_rows(ordered(documents, "-registered_at") if arranged is None else arranged)[: MOST_PRINTED + 1])
    rows = found[:MOST_PRINTED][:: -1 if arranged is None else 1]
    for row in rows:
        log_access(current_user(request), row, "export")
    table.show(Page(rows, None))
    context = {
        "table": table,
        "rows": rows,
        "drafts": drafts,
        "cut": len(found) > MOST_PRINTED,
        "asked": filters.form.cleaned_data,
        "in_use": list(filters_in_use(request, filters.form, but="journal")),
    }
    return render(request, "desk/journal_printed.html", context)


@require_safe
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_card(request.user, pk)
    log_access(current_user(request), document, "card")
    steps = next_steps(current_user(request), document)
    return render(request, "desk/preview.html", {"document": document, "steps": steps})


class SavedViewForm(forms.ModelForm[SavedView]):
    class Meta:
        model = SavedView
        fields = ["name", "query"]


@require_POST
def save_view(request: HttpRequest) -> HttpResponse:
    form = SavedViewForm(request.POST)
    if not form.is_valid():
        raise forms.ValidationError(form.errors.as_data())
    query = _view_query(QueryDict(form.cleaned_data["query"]))
    saved_views.save_view(current_user(request), form.cleaned_data["name"], query)
    return redirect(f"{reverse('desk:journal')}?{query}")


@require_POST
def delete_view(request: HttpRequest, pk: int) -> HttpResponse:
    saved_views.delete_view(current_user(request), pk)
    return redirect("desk:journal")
