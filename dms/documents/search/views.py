from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from dms.documents.search.filters import DocumentFilter
from dms.documents.search.finding import as_rows
from dms.documents.visibility import visible_to
from dms.web.paging import page_of


def journal(request: HttpRequest) -> HttpResponse:
    filters = DocumentFilter(request.GET, as_rows(visible_to(request.user)), request=request)
    page = page_of(filters.qs, request.GET.get("cursor"), "registered_at") if filters.is_valid() else None
    return render(request, "search/journal.html", {"form": filters.form, "page": page})
