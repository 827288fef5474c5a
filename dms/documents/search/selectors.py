"""Running the journal's search and filters for a user."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Case, OuterRef, Prefetch, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Left
from django.http import HttpRequest

from dms.db.bulk import among
from dms.db.prepared import prepared
from dms.documents.actions.access import log_access
from dms.documents.card import NAMED_ENTRIES, attach_filings
from dms.documents.models import Body, Document, Filing
from dms.documents.search.filters import DocumentFilter
from dms.documents.search.index import texts_by_document
from dms.documents.search.matching import MOST_RANKED, entry_starts, having, newest_hits
from dms.documents.visibility import visible_to
from dms.text.highlighting import Highlighter
from dms.text.query import Query, parse
from dms.web.paging import PAGE_SIZE, Page, offset_page, page_of

# Ranking reads this much of an entry: all of a usual card, and the first pages of a long file.
RANKED_BYTES = 11_000
OPENING_LENGTH = 200
RANK_CURSOR = re.compile(r"rank-([0-9]{1,6})")


def opening() -> Case:
    """The start of the text of a card that has no summary."""
    text = Body.objects.filter(pk=OuterRef("pk")).values(start=Left("text", OPENING_LENGTH))
    return Case(When(summary="", then=Subquery(text)), default=Value(""), output_field=TextField())


def as_rows(documents: QuerySet[Document]) -> QuerySet[Document]:
    """With what a list row shows."""
    filings = Prefetch("filings", Filing.objects.select_related("rubric"))
    return documents.select_related(*NAMED_ENTRIES).prefetch_related(filings).annotate(opening=opening())


def filters_of(request: HttpRequest, *, blank_too: bool = False) -> DocumentFilter:
    """A page that shows the form needs the filters that were left blank too."""
    only = None if blank_too else {"q", "sort", *request.GET}
    return DocumentFilter(request.GET, visible_to(request.user), request=request, only=only)


def filtered(request: HttpRequest) -> QuerySet[Document]:
    """Every visible document that the request's search and filters find, uncapped and unordered."""
    return validated_filters(filters_of(request)).qs  # type: ignore[no-any-return]


def validated_filters(filters: DocumentFilter) -> DocumentFilter:
    if not filters.is_valid():
        raise ValidationError(filters.errors.as_data())
    return filters


@dataclass(frozen=True)
class Found:
    page: Page[Document]
    # What counts are taken over: all that was found, or the ranked hits of a capped search.
    counted: Callable[[], QuerySet[Document]]
    # Set for a search only.
    highlighter: Highlighter | None = None
    total: int | None = None
    capped: bool = False


def find(filters: DocumentFilter, cursor: str | None, arranged: QuerySet[Document] | None = None) -> Found:
    """One page of documents. Each row of a search has a `snippet`. `arranged` is the same in an order of its own."""
    asked = validated_filters(filters).form.cleaned_data
    page = None if arranged is None else _rows_of(offset_page(arranged.values_list("id", flat=True), cursor))
    if not asked["q"]:
        return Found(page or _newest_first(filters.qs, cursor), partial(_for_counting, filters))

    query = parse(asked["q"])
    hits = newest_hits(filters.unsearched(), query, MOST_RANKED + 1)
    capped, hits = len(hits) > MOST_RANKED, hits[:MOST_RANKED]
    counted = partial(Document.objects.filter, among(hits))
    if page is None and asked["sort"] == "newest":
        page = _newest_first(counted(), cursor)
        if capped and not page.next_cursor:
            page = _newest_first(filters.qs, cursor)
    elif page is None:
        page = _best_first(filters, query, hits, capped, cursor)
    highlighter = Highlighter(query)
    texts = texts_by_document([row.pk for row in page.rows])
    row: Any
    for row in page.rows:
        row.snippet = highlighter.snippet(texts[row.pk])
        log_access(filters.request.user, row, "search")
    return Found(page, counted, highlighter, len(hits), capped)


def _for_counting(filters: DocumentFilter) -> QuerySet[Document]:
    return filters.filter_queryset(visible_to(filters.request.user, counting=True))  # type: ignore[no-any-return]


def _best_first(
    filters: DocumentFilter, query: Query, hits: list[int], capped: bool, cursor: str | None
) -> Page[Document]:
    """The ranked hits and then, when there are more, the older ones by date: paging misses nothing."""
    if capped and query.own_number:
        # However old, the document with this very number comes first.
        numbered = having(filters.qs, [frozenset([query.own_number])]).order_by("-registered_at")
        hits = list(dict.fromkeys([*hits, *numbered.values_list("id", flat=True)[:PAGE_SIZE]]))

    place = RANK_CURSOR.fullmatch(cursor or "rank-0")
    if place is None or int(place[1]) >= len(hits):
        return _newest_first(filters.qs.exclude(among(hits)), None if place else cursor)

    entries = entry_starts(hits, RANKED_BYTES)
    scores = dict(zip(entries, query.scores(list(entries.values())), strict=True))
    start = int(place[1])
    # The sort is stable, so equally good hits stay newest first.
    shown = sorted(hits, key=lambda pk: -scores.get(pk, 0))[start : start + PAGE_SIZE]
    more = capped or start + PAGE_SIZE < len(hits)
    return _rows_of(Page(shown, f"rank-{start + PAGE_SIZE}" if more else None))


def _newest_first(documents: QuerySet[Document], cursor: str | None) -> Page[Document]:
    page = page_of(documents.only("registered_at"), cursor, "registered_at")
    return _rows_of(Page([row.pk for row in page.rows], page.next_cursor))


@prepared
def _rows(ids: list[int]) -> QuerySet[Document]:
    return as_rows(Document.objects.filter(pk__in=ids)).prefetch_related(None)


def _rows_of(ids: Page[int]) -> Page[Document]:
    rows = sorted(_rows(ids.rows), key=lambda row: ids.rows.index(row.pk))
    attach_filings(rows)
    return Page(rows, ids.next_cursor)
