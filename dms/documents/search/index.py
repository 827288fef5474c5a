"""The search index: FTS5 on SQLite, `tsvector` on PostgreSQL, with the same tokens in both."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from dms.documents.models import Document
from dms.text.words import lemmas

TextSource = Callable[[Sequence[int]], Iterable[tuple[int, str]]]
"""Given document ids, yields (id, text) for all that should find them."""


def _card_texts(ids: Sequence[int]) -> Iterable[tuple[int, str]]:
    cards = Document.objects.filter(pk__in=ids)
    for pk, *texts in cards.values_list("id", "number", "summary", "correspondent__name", "body__text"):
        yield pk, " ".join(filter(None, texts))


# Higher parts add theirs in `AppConfig.ready`.
SOURCES: list[TextSource] = [_card_texts]


def prepare(ids: Sequence[int]) -> dict[int, str]:
    """The slow half of `reindex`, which needs no write lock."""
    tokens = defaultdict(list)
    for source in SOURCES:
        for pk, text in source(ids):
            tokens[pk].extend(lemmas(text))
    return {pk: " ".join(found) for pk, found in tokens.items()}


def store(prepared: dict[int, str]) -> None:
    unindex(list(prepared))
    tokens = "%s" if connection.vendor == "sqlite" else "array_to_tsvector(string_to_array(%s, ' '))"
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO search_index (rowid, tokens) VALUES (%s, {tokens})", list(prepared.items()))


def reindex(ids: Sequence[int]) -> None:
    """Call it in the transaction that changed these documents."""
    store(prepare(ids))


def unindex(ids: Sequence[int]) -> None:
    if ids:
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM search_index WHERE rowid IN ({', '.join(['%s'] * len(ids))})", list(ids))


def matching(documents: QuerySet[Document], query: str) -> QuerySet[Document]:
    tokens = lemmas(query)
    if not tokens:
        return documents.none()
    if connection.vendor == "sqlite":
        condition, argument = "search_index MATCH %s", " ".join(f'"{token}"' for token in tokens)
    else:
        condition, argument = "tokens @@ %s::tsquery", " & ".join(f"'{token}'" for token in tokens)
    return documents.filter(pk__in=RawSQL(f"SELECT rowid FROM search_index WHERE {condition}", [argument]))
