"""The text of files: asking for it to be read, and giving it to search and the add-ons."""

from collections.abc import Iterable, Iterator

from django.db.models import Q

from dms.files.models import Attachment, Content, Transcript, Upload
from dms.jobs.queue import enqueue
from dms.people.models import User
from dms.text.terms import terms_of

# Whoever already has this many files waiting is loading an archive, and must leave workers free for others.
FRESH_AT_ONCE = 2


def texts_of(document_ids: Iterable[int]) -> Iterator[tuple[int, str]]:
    """(document id, text) for the current version of each file that has been read. It does not check visibility."""
    read = Attachment.objects.filter(document__in=document_ids, current=True, content__transcript__isnull=False)
    yield from read.values_list("document", "content__transcript__text").iterator(chunk_size=50)


def searchable_texts(document_ids: Iterable[int]) -> Iterator[tuple[int, str]]:
    yield from texts_of(document_ids)
    yield from Attachment.objects.filter(document__in=document_ids, current=True).values_list("document", "name")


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


def queue_reading(actor: User, content: Content) -> None:
    """Have the text read. A file that could not be read, or only in part, gets another try."""
    if content.state == Content.State.READ and not content.problem:
        return
    if content.state != Content.State.WAITING and actor.is_operator:
        return
    content.state = Content.State.WAITING
    content.save(update_fields=["state"])
    if content.is_long:
        enqueue("files.long")
    elif actor.is_operator or _has_many_waiting(actor):
        enqueue("files.backlog")
    else:
        enqueue("files.read", content=content.pk)


def _has_many_waiting(user: User) -> bool:
    attached = Attachment.objects.filter(added_by=user).values("content")
    dropped = Upload.objects.filter(owner=user).values("content")
    waiting = Content.objects.filter(Q(pk__in=attached) | Q(pk__in=dropped), state=Content.State.WAITING)
    return waiting.filter(is_long=False)[FRESH_AT_ONCE - 1 :].exists()
