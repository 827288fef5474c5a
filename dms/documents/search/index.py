"""Keeping the search index true to the cards."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from dms.db.bulk import among, insert
from dms.db.prepared import prepared
from dms.db.transaction import before_commit, change
from dms.documents.models import Document, FieldValue, Filing, Participant
from dms.documents.search.facets import outdated_keys
from dms.documents.search.models import Entry, Rebuild
from dms.text.batches import batched
from dms.text.query import HEAD_END, own_number_term
from dms.text.spellings import date_term
from dms.text.terms import terms_of

BATCH = 200

TextSource = Callable[[Sequence[int]], Iterable[tuple[int, str]]]
"""Given document ids, yields (id, text) for all that should find them. A phrase never spans two texts."""


@dataclass(frozen=True)
class LongTextSource:
    """Texts too long to analyse at every change of their card. The source keeps what `terms_of` made of them."""

    texts: TextSource
    terms: TextSource


@prepared
def _card_columns(ids: Sequence[int]) -> QuerySet[Document, Any]:
    columns = ("body__text", "sender_number", "external_id", "kind__name", "correspondent__address")
    contacts = ("sender_signer", "sender_email", "sender_phone")
    return Document.objects.filter(pk__in=ids).values_list(
        "id", "sender_date", *columns, *contacts, "body__annulment_reason"
    )


def _card_texts(ids: Sequence[int]) -> Iterator[tuple[int, str]]:
    for pk, sender_date, *texts in _card_columns(ids):
        yield from ((pk, text) for text in [sender_date and date_term(sender_date), *texts] if text)


@prepared
def _related_texts(ids: Sequence[int]) -> QuerySet[Any, tuple[int, str]]:
    related: list[tuple[QuerySet[Any], str]] = [
        (Filing.objects.all(), "rubric__name"),
        (FieldValue.objects.all(), "value"),
        (Participant.objects.filter(reason=Participant.Reason.ADDRESSEE), "party__name"),
        (Document.co_applicants.through.objects.all(), "correspondent__name"),
    ]
    first, *others = (rows.filter(document__in=ids).order_by().values_list("document", text) for rows, text in related)
    return first.union(*others, all=True)


# Higher parts add theirs in `AppConfig.ready`.
SOURCES: list[TextSource] = [_card_texts, _related_texts]
LONG_SOURCES: list[LongTextSource] = []


def texts_by_document(ids: Sequence[int]) -> dict[int, list[str]]:
    return _collect([*SOURCES, *(source.texts for source in LONG_SOURCES)], ids)


def _collect(sources: Iterable[TextSource], ids: Sequence[int]) -> dict[int, list[str]]:
    """What the sources hold, in an order that does not depend on the database."""
    texts = defaultdict(list)
    for source in sources:
        for pk, text in sorted(set(source(ids)), key=lambda found: (-len(found[1]), found)):
            texts[pk].append(text)
    return texts


def _long_terms(ids: Sequence[int]) -> dict[int, list[str]]:
    return _collect((source.terms for source in LONG_SOURCES), ids)


def prepare(ids: Sequence[int]) -> dict[int, str]:
    """The slow half of `reindex`, which needs no write lock."""

    def joined(texts: Iterable[str | None], analysed: Iterable[str] = ()) -> str:
        return " | ".join([*map(terms_of, filter(None, texts)), *analysed])

    texts, analysed = _collect(SOURCES, ids), _long_terms(ids)
    rows = Document.objects.filter(among(ids)).values_list("id", "number", "summary", "correspondent__name")
    return {
        pk: f" {own_number_term(number)} {joined([number, *head])}{HEAD_END}{joined(texts[pk], analysed[pk])} "
        for pk, number, *head in rows
    }


def store(prepared: dict[int, str]) -> None:
    unindex(list(prepared))
    # In rising order, which FTS5 takes without flushing.
    insert(Entry, [{"id": pk, "terms": terms} for pk, terms in sorted(prepared.items())])


def unindex(ids: Sequence[int]) -> None:
    for batch in batched(ids, BATCH):
        Entry.objects.filter(among(batch)).delete()


def reindex(ids: Sequence[int]) -> None:
    """Call it in the change that touched these documents."""
    before_commit(_rewrite, ids)


def _rewrite(ids: Sequence[int]) -> None:
    for batch in batched(ids, BATCH):
        store(prepare(batch))
    update_rubric_keys(ids)


def update_rubric_keys(ids: Sequence[int]) -> None:
    by_key = defaultdict(list)
    for pk, key in outdated_keys(ids).items():
        by_key[key].append(pk)
    for key, some in by_key.items():
        Document.objects.filter(among(some)).update(rubric_key=key)


def rebuild_index(ids: Sequence[int]) -> None:
    """Reindex many documents while others go on working: the lock is taken for one batch at a time."""
    for batch in batched(ids, BATCH):
        # A source that has no terms yet makes them now, before the lock.
        _long_terms(batch)
        with change():
            unindex(batch)
            reindex(batch)


def stale_documents() -> list[int]:
    """Ids whose entry is missing, differs from the card, or has outlived its document."""
    # What an upgrade has left to rebuild is no fault.
    pending = Rebuild.objects.values_list("last_id", flat=True).first() or 0
    documents = Document.objects.exclude(batch__published=False).filter(pk__gt=pending)
    strays = Entry.objects.exclude(pk__in=Document.objects.values("id"))
    stale = list(strays.values_list("id", flat=True))
    for batch in batched(documents.order_by("id").values_list("id", flat=True), BATCH):
        if suspects := _differing(batch):
            # A card may have been saved between the two reads.
            with change():
                stale += _differing(suspects)
    return sorted(stale)


def _differing(ids: Sequence[int]) -> list[int]:
    stored = dict(Entry.objects.filter(pk__in=ids).values_list("id", "terms"))
    return sorted({pk for pk, terms in prepare(ids).items() if stored.get(pk) != terms} | outdated_keys(ids).keys())
