"""Narrowing documents to those that answer a query: the one place where the two databases differ."""

import math
from collections.abc import Iterable
from os.path import commonprefix
from typing import TypeVar

from django.db import connection
from django.db.models import BooleanField, F, Func, OuterRef, Q, QuerySet, Subquery
from django.db.models.expressions import RawSQL
from django.db.models.lookups import In, LessThan, Regex
from psycopg2.extensions import BYTES, register_type

from dms.db.bulk import among, listed
from dms.db.prepared import prepared
from dms.db.request_cache import request_cached
from dms.documents.models import Document
from dms.documents.search.models import Entry
from dms.text.query import Query, phrase_pattern

T = TypeVar("T")

MOST_RANKED = 1000
# With more hits than this it is quicker to start from the journal's newest end than to sort them all.
MANY_HITS = 4000
# How many of the newest hits are tried first. PostgreSQL reads a whole entry for each, and SQLite only its id.
RECENT_HITS = {"sqlite": 8000, "postgresql": 1400}
# On PostgreSQL a span of ids suits words in this share of the entries. Rarer ones have fewer hits than the span has ids
# to list, and commoner ones are quicker to look for in each newest entry.
SPANNED_SHARES = (0.003, 0.12)
EVERY_ID = range(2**62)
MATCHES = "SELECT rowid FROM search_terms WHERE search_terms MATCH %s AND rowid >= %s AND rowid < %s"
HOLDS = "strpos(terms, %s) > 0"
# Both databases count characters slowly, but know an entry's bytes at once.
ENTRY_START = {
    "sqlite": "substr(CAST(terms AS blob), 1, {size:d})",
    "postgresql": "CASE WHEN octet_length(terms) < {size:d} THEN terms ELSE left(terms, {size:d}) END",
}
# The share of hits among evenly spread entries, how many that makes in all, and the last id.
SAMPLED = """
    SELECT coalesce(avg(hit), 0), coalesce(sum(hit * step), 0), max(last) FROM (
        SELECT ({})::int AS hit, step, last
        FROM (SELECT max(id) AS last, least(max(id) / 100 + 1, 2000) AS step FROM search_index) AS span, search_index
        WHERE id = ANY(ARRAY(SELECT generate_series(step, last, step)))
    ) AS sample"""


def matching(documents: QuerySet[Document, T], query: Query, ids: range = EVERY_ID) -> QuerySet[Document, T]:
    if not query.required:
        return documents.none()
    documents = having(documents, query.required, ids)
    entry = Subquery(Entry.objects.filter(pk=OuterRef("pk")).values("terms"))
    return documents.filter(*(Regex(entry, phrase_pattern(phrase)) for phrase in query.phrases if len(phrase) > 1))


def newest_hits(documents: QuerySet[Document], query: Query, count: int) -> list[int]:
    """The ids of at most `count` hits, newest first.

    Ids mostly rise with dates, so the index is read from its end, in growing spans. That work does not grow with the
    archive.
    """

    def newest(some: QuerySet[Document]) -> list[int]:
        return list(some.order_by("-registered_at", "-id").values_list("id", flat=True)[:count])

    hits: list[int] = []
    stop, tried = EVERY_ID.stop, RECENT_HITS[connection.vendor]
    while query.required and stop:
        # With enough hits in hand, ids have turned out not to follow dates.
        start = 0 if len(hits) == count else _start_of_recent_hits(query.required, tried)
        found = newest(matching(documents, query, range(start, stop)))
        hits = newest(Document.objects.filter(among([*hits, *found]))) if hits else found
        if start and len(hits) == count and not _any_newer_before(start, hits[-1]):
            break
        # The user may see only some of them.
        stop, tried = start, math.ceil(tried * 1.25 * count / (len(hits) + count / 50))
    return hits


def _start_of_recent_hits(required: list[frozenset[str]], count: int) -> int:
    """An id with about `count` hits after it; 0 if it is quicker to search everything."""
    if connection.vendor == "sqlite":
        return _hit_from_end(_expression(required), count)
    share, hits, last = _sample(tuple(required))
    is_worth_it = hits > count + MANY_HITS and min(SPANNED_SHARES) < share < max(SPANNED_SHARES)
    return int(last * (1 - count / hits)) if is_worth_it else 0


def _hit_from_end(expression: str, place: int) -> int:
    """On SQLite, the id of the hit that has so many after it, or 0."""
    with connection.cursor() as cursor:
        cursor.execute(f"{MATCHES} ORDER BY rowid DESC LIMIT 1 OFFSET %s", [expression, 0, EVERY_ID.stop, place])
        return int((cursor.fetchone() or [0])[0])


@prepared
def _any_newer_before(first_id: int, than: int) -> QuerySet[Document, int]:
    # "+ 0" keeps the planner on the index of dates.
    newer = Document.objects.filter(registered_at__gte=Document.objects.filter(pk=than).values("registered_at")[:1])
    return newer.filter(LessThan(F("id") + 0, first_id)).values_list("id", flat=True)[:1]


def entry_starts(ids: Iterable[int], size: int) -> dict[int, bytes]:
    """By id, the first `size` bytes of its entry in UTF-8. The last character may be cut."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            register_type(BYTES, cursor.cursor)
        start = ENTRY_START[connection.vendor].format(size=size)
        cursor.execute(f"SELECT id, {start} FROM search_index WHERE id IN ({listed(ids).sql})")
        return {pk: terms[:size] for pk, terms in cursor.fetchall()}


def having(
    documents: QuerySet[Document, T], required: list[frozenset[str]], ids: range = EVERY_ID
) -> QuerySet[Document, T]:
    """The documents that have a term from each of the sets."""
    return documents.filter((_on_postgresql if connection.vendor == "postgresql" else _on_sqlite)(required, ids))


def _expression(required: list[frozenset[str]]) -> str:
    return " AND ".join("(" + " OR ".join(f'"{one}"' for one in sorted(terms)) + ")" for terms in required)


def _on_sqlite(required: list[frozenset[str]], ids: range) -> Q:
    expression = _expression(required)
    # SQLite cannot estimate the hits itself. A unary plus keeps it from starting with them.
    sign = "+" if ids.start or _hit_from_end(expression, MANY_HITS) else ""
    return Q(In(Func("pk", template=f"{sign}%(expressions)s"), RawSQL(MATCHES, [expression, ids.start, ids.stop])))


@request_cached
def _sample(required: tuple[frozenset[str], ...]) -> tuple[float, int, int]:
    """The share of entries that are hits, their number, and the last id."""
    holds, needles = _holding(required)
    with connection.cursor() as cursor:
        cursor.execute(SAMPLED.format(holds), needles)
        share, hits, last = cursor.fetchone()
    return float(share), int(hits), last


def _on_postgresql(required: list[frozenset[str]], ids: range) -> Q:
    """Its own estimate of the hits can be far out, so a sample chooses the plan."""
    share, hits, _last = _sample(tuple(required))
    # Walking the journal from its newest end reads MOST_RANKED / share entries; the index reads one for each hit.
    if ids == EVERY_ID and hits * share >= MOST_RANKED:
        holds, needles = _holding(required)
        entry = Entry.objects.filter(pk=OuterRef("pk")).values(holds=RawSQL(holds, needles, BooleanField()))
        return Q(Subquery(entry))
    tests = ["string_to_array(terms, ' ') && %s::text[]"] * len(required)
    tests += [f"id >= {ids.start:d} AND id < {ids.stop:d}"] if ids != EVERY_ID else []
    # The array is made first, so the plan starts with the hits.
    entries = f"SELECT unnest(ARRAY(SELECT id FROM search_index WHERE {' AND '.join(tests)}))"
    return Q(pk__in=RawSQL(entries, list(map(sorted, required))))


def _holding(required: Iterable[frozenset[str]]) -> tuple[str, list[str]]:
    """A test of one entry's text, several times quicker than splitting it as the index does."""
    tests, needles = [], []
    for terms in map(sorted, required):
        if len(terms) > 1:
            # Most entries lack even the start that a word's forms share.
            tests.append(HOLDS)
            needles.append(f" {commonprefix(terms)}")  # noqa: RUF071 - these are words, not paths
        tests.append(f"({' OR '.join([HOLDS] * len(terms))})")
        needles += [f" {one} " for one in terms]
    return " AND ".join(tests), needles
