"""What an act or the erasure of a file would remove, for those who decide on it."""

from dataclasses import dataclass

from django.db.models import QuerySet, Sum

from dms.archive.actions.destruction import remaining_documents
from dms.archive.erasure.copies import migration_copies
from dms.archive.erasure.files import files_to_erase
from dms.archive.models import Act
from dms.documents.visibility import visible_to
from dms.files.models import Attachment, Content
from dms.people.models import User


@dataclass
class Preview:
    documents: int
    files: int
    bytes: int
    # Files whose bytes stay, as another card has them too.
    shared_files: int
    database_copies: int
    # Of the documents, those that the reader may not open.
    unseen_documents: int = 0


def preview_act(user: User, act: Act) -> Preview:
    """Of all its cards, whether or not the user sees them."""
    doomed, files = remaining_documents(act), Attachment.objects.all()
    preview = _preview(doomed.count(), files.filter(document__in=doomed), files.exclude(document__in=doomed))
    preview.unseen_documents = preview.documents - (visible_to(user) & doomed).count()
    return preview


def preview_file(file: Attachment) -> Preview:
    ids = [one.pk for one in files_to_erase(file)]
    return _preview(0, Attachment.objects.filter(pk__in=ids), Attachment.objects.exclude(pk__in=ids))


def _preview(documents: int, files: QuerySet[Attachment], others: QuerySet[Attachment]) -> Preview:
    shared = others.filter(content__in=files.values("content")).values("content")
    freed = Content.objects.filter(pk__in=files.values("content")).exclude(pk__in=shared)
    size = freed.aggregate(total=Sum("size"))["total"] or 0
    return Preview(documents, files.count(), size, files.filter(content__in=shared).count(), len(migration_copies()))
