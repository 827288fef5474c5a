"""Narrowing documents to those that answer a query: the one place where the two databases differ."""

from collections.abc import Iterable
from os.path import commonprefix

from django.db import connection
from django.db.models import Case, Expression, Func, IntegerField, OuterRef, QuerySet, Subquery, TextField, When
from django.db.models.expressions import RawSQL
from django.db.models.functions import Left
from django.db.models.lookups import In, LessThan, Regex

from dms.db.bulk import among
from dms.documents.models import Document
from dms.documents.search.models import Entry
from dms.text.query import Query, phrase_pattern

MOST_RANKED = 1000
# On SQLite, with more hits than this it is quicker to walk the journal from its newest end than to sort them all.
MANY_HITS = 4000
HOLDS = "strpos(terms, %s) > 0"
# The share of hits among 400 evenly spread entries, and how many that makes in all.
SAMPLED = """
    SELECT coalesce(avg(hit), 0), coalesce(sum(hit * step), 0) FROM (
        SELECT ({})::int AS hit, step
        FROM (SELECT max(id) AS last, max(id) / 400 + 1 AS step FROM search_index) AS span, search_index
        WHERE id = ANY(ARRAY(SELECT generate_series(step, last, step)))
    ) AS sample"""


def matching(documents: QuerySet[Document], query: Query) -> QuerySet[Document]:
    if not query.required:
        return documents.none()
    documents = having(documents, query.required)
    entry = Subquery(Entry.objects.filter(pk=OuterRef("pk")).values("terms"))
    return documents.filter(*(Regex(entry, phrase_pattern(phrase)) for phrase in query.phrases if len(phrase) > 1))


def entry_starts(ids: list[int], length: int) -> Iterable[tuple[int, str]]:
    """(id, the first `length` characters of its entry)."""
    start: Expression = Left("terms", length)
    if connection.vendor == "postgresql":
        # PostgreSQL counts characters slowly, but knows an entry's bytes at once.
        size = Func("terms", function="octet_length", output_field=IntegerField())
        start = Case(When(LessThan(size, length), then="terms"), default=start, output_field=TextField())
    return Entry.objects.filter(among(ids)).values_list("id", start)


def having(documents: QuerySet[Document], required: list[frozenset[str]]) -> QuerySet[Document]:
    """The documents that have a term from each of the sets."""
    return (_on_postgresql if connection.vendor == "postgresql" else _on_sqlite)(documents, required)


def _on_sqlite(documents: QuerySet[Document], required: list[frozenset[str]]) -> QuerySet[Document]:
    expression = " AND ".join("(" + " OR ".join(f'"{one}"' for one in sorted(terms)) + ")" for terms in required)
    select = "SELECT rowid FROM search_terms WHERE search_terms MATCH %s"
    with connection.cursor() as cursor:
        cursor.execute(f"{select} LIMIT 1 OFFSET {MANY_HITS}", [expression])
        # SQLite cannot estimate the hits itself. A unary plus keeps it from starting with them.
        sign = "+" if cursor.fetchone() else ""
    return documents.filter(In(Func("pk", template=f"{sign}%(expressions)s"), RawSQL(select, [expression])))


def _on_postgresql(documents: QuerySet[Document], required: list[frozenset[str]]) -> QuerySet[Document]:
    """Its own estimate of the hits can be far out, so a sample chooses the plan."""
    holds, needles = _holding(required)
    with connection.cursor() as cursor:
        cursor.execute(SAMPLED.format(holds), needles)
        share, hits = cursor.fetchone()
        # Walking the journal from its newest end reads MOST_RANKED / share entries; the index reads one for each hit.
        if hits * share >= MOST_RANKED:
            return documents.filter(pk__in=RawSQL(f"SELECT id FROM search_index WHERE {holds}", needles))
        overlaps = " AND ".join(["string_to_array(terms, ' ') && %s::text[]"] * len(required))
        cursor.execute(f"SELECT array_agg(id) FROM search_index WHERE {overlaps}", list(map(sorted, required)))
        return documents.filter(among(cursor.fetchone()[0] or ()))


def _holding(required: list[frozenset[str]]) -> tuple[str, list[str]]:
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
