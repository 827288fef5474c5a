"""Narrowing documents to those that answer a query: the one place where the two databases differ."""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Case, Expression, Func, IntegerField, OuterRef, QuerySet, Subquery, TextField, When
from django.db.models.expressions import RawSQL
from django.db.models.functions import Left
from django.db.models.lookups import In, LessThan, Regex

from dms.documents.models import Document
from dms.documents.search.models import Entry
from dms.history.bulk import among
from dms.text.query import Query, phrase_pattern

# With more hits than this it is quicker to walk the journal from its newest end than to fetch and sort them all.
MANY_HITS = 4000
RARE_SHARE = 0.02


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
    """The documents that have a term from each of the sets, in the same order. Annotate and join afterwards."""
    if connection.vendor == "postgresql":
        overlaps = " AND ".join(["string_to_array(terms, ' ') && %s::text[]"] * len(required))
        hits = RawSQL(f"SELECT id FROM search_index WHERE {overlaps}", [sorted(terms) for terms in required])
        if _estimated(hits) <= RARE_SHARE * _estimated(RawSQL("SELECT id FROM search_index", [])):
            # Each hit is looked up alone. Left to itself, the planner would first list all that the user sees.
            itself = Subquery(documents.filter(pk=OuterRef("pk")).order_by().values("pk"))
            documents = Document.objects.filter(pk=itself).order_by(*documents.query.order_by)
        return documents.filter(pk__in=hits)

    expression = " AND ".join("(" + " OR ".join(f'"{one}"' for one in sorted(terms)) + ")" for terms in required)
    select = "SELECT rowid FROM search_terms WHERE search_terms MATCH %s"
    with connection.cursor() as cursor:
        cursor.execute(f"{select} LIMIT 1 OFFSET {MANY_HITS}", [expression])
        # SQLite cannot estimate the hits itself. A unary plus keeps it from starting with them.
        sign = "+" if cursor.fetchone() else ""
    return documents.filter(In(Func("pk", template=f"{sign}%(expressions)s"), RawSQL(select, [expression])))


def _estimated(rows: RawSQL) -> float:
    with connection.cursor() as cursor:
        cursor.execute(f"EXPLAIN (FORMAT JSON) {rows.sql}", rows.params)
        return float(cursor.fetchone()[0][0]["Plan"]["Plan Rows"])
