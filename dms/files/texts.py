"""The text of files, for search and the add-ons."""

from collections.abc import Iterable, Iterator, Sequence

from django.db.models import Q, TextField, Value
from django.db.models.functions import Concat

from dms.db.prepared import prepared
from dms.files.models import Attachment, Transcript
from dms.text.query import Query
from dms.text.terms import terms_of


def texts_of(document_ids: Iterable[int]) -> Iterator[tuple[int, str]]:
    """(document id, text) for the current version of each file that has been read. It does not check visibility."""
    read = Attachment.objects.filter(document__in=document_ids, current=True, content__transcript__isnull=False)
    yield from read.values_list("document", "content__transcript__text").iterator(chunk_size=50)


def contents_with(query: Query, content_ids: list[int]) -> set[int]:
    """Those of a few files that have any of the query's words."""
    terms = [Q(spaced__contains=f" {term} ") for some in query.required for term in some]
    if not (terms and content_ids):
        return set()
    spaced = Concat(Value(" "), "terms", Value(" "), output_field=TextField())
    read = Transcript.objects.filter(pk__in=content_ids).alias(spaced=spaced)
    return set(read.filter(Q(*terms, _connector=Q.OR)).values_list("pk", flat=True))


_names = prepared(lambda ids: Attachment.objects.filter(document__in=ids, current=True).values_list("document", "name"))


def searchable_texts(document_ids: Sequence[int]) -> Iterator[tuple[int, str]]:
    if names := _names(document_ids):
        yield from texts_of(document_ids)
        yield from names


def searchable_terms(document_ids: Iterable[int]) -> Iterator[tuple[int, str]]:
    """`searchable_texts` as the index keeps them. A file's text is analysed once, not at each change of its card."""
    files = Attachment.objects.filter(document__in=document_ids, current=True)
    for pk, name, read, terms in files.values_list(
        "document", "name", "content__transcript", "content__transcript__terms"
    ):
        yield pk, terms_of(name)
        if read:
            yield pk, _analyse(read) if terms is None else terms


def _analyse(content_id: int) -> str:
    terms = terms_of(Transcript.objects.get(pk=content_id).text)
    # If the file has been read anew meanwhile, its terms came with the new text.
    Transcript.objects.filter(pk=content_id, terms=None).update(terms=terms)
    return terms
