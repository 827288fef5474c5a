"""Stored bytes that have lost their card."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import QuerySet

from dms.archive.apps import ERASE
from dms.archive.erasure.rows import erase_rows
from dms.archive.models import Cleanup
from dms.exchange.selectors import has_unfinished_import
from dms.files.models import Attachment, Content, Upload
from dms.files.selectors import unneeded_contents
from dms.inbox.models import Item, ItemFile
from dms.jobs.models import Job


def erase_arrivals(items: QuerySet[Item]) -> set[int]:
    """Inbox items, and the messages that they were cut from. Returns the ids of the contents that they held."""
    ids = set(items.values_list("id", flat=True))
    contents, origins = set(), ids
    while origins := set(Item.objects.filter(parts__in=origins).values_list("id", flat=True)):
        contents |= erase_rows(ItemFile, list(ItemFile.objects.filter(item__in=origins).values_list("id", flat=True)))
    return contents | erase_rows(Item, ids)


def _delete(contents: QuerySet[Content]) -> list[str]:
    digests = list(contents.values_list("sha256", flat=True))
    contents.delete()
    return digests


def release_contents(ids: Collection[int]) -> None:
    """Delete those that nothing else needs, with their text, and leave a job the rest of the erasure."""
    shared = dict(Attachment.objects.filter(content__in=ids).values_list("content", "name"))
    unshared = set(ids) - shared.keys()
    # A form that was never sent and a letter that was turned away are mere copies.
    Upload.objects.filter(content__in=unshared).delete()
    unshared |= erase_arrivals(Item.objects.filter(files__content__in=unshared, state=Item.State.REJECTED))
    running = Job.objects.filter(state=Job.State.RUNNING).exclude(kind=ERASE).values_list("id", flat=True)
    Cleanup.objects.create(files=_delete(unneeded_contents().filter(pk__in=unshared)), awaited_jobs=list(running))
    # Bytes that stay may bear the name that the erased card gave them.
    for content, name in shared.items():
        Content.objects.filter(pk=content).update(name=name)


def release_strays(until: datetime) -> list[str]:
    """Files on no card, such as a scanned stack that has been cut into letters, which would else stay for a week."""
    # An import stores its files before it gives them to cards.
    return [] if has_unfinished_import() else _delete(unneeded_contents().filter(received_at__lt=until))
