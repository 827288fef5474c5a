"""Erasing one file of a card that stays. The caller has checked the two decisions."""

from pathlib import PurePath

from dms.archive.erasure.cards import former_cards
from dms.archive.erasure.contents import erase_arrivals, release_contents
from dms.archive.erasure.rows import erase_rows
from dms.db.relations import relations_to
from dms.documents.models import Viewing
from dms.documents.search.index import reindex
from dms.files.models import Attachment
from dms.files.selectors import files_of
from dms.history.actions import erase_details
from dms.history.models import Event
from dms.inbox.models import Item
from dms.outgoing.models import Revision

ERASED_NAME = "×××"
MESSAGES = (".eml", ".msg")


def files_to_erase(file: Attachment) -> list[Attachment]:
    """The file, the same bytes elsewhere on its card, and the e-mail message that has it inside."""
    on_card = Attachment.objects.filter(document=file.document_id)
    same = list(on_card.filter(content=file.content_id))
    arrivals = Item.attachments.through.objects.filter(item__in=Item.objects.filter(attachments__in=same, is_mail=True))
    came_with = on_card.filter(pk__in=arrivals.values("attachment")).exclude(content=file.content_id)
    return [*same, *(one for one in came_with if PurePath(one.name).suffix.lower() in MESSAGES)]


def erase_file(file: Attachment) -> None:
    files, document = files_to_erase(file), file.document
    ids, names = [one.pk for one in files], {one.name for one in files}
    _erase_mentions(files)
    contents = erase_arrivals(Item.objects.filter(attachments__in=ids))
    # What can stand without the file, as a signature can without its scan, stays.
    for key in relations_to(Attachment):
        if key.null:
            key.model._base_manager.filter(**{f"{key.name}__in": ids}).update(**{key.name: None})
    release_contents(contents | erase_rows(Attachment, ids))
    for name in names:
        if latest := files_of(document).filter(name=name).last():
            Attachment.objects.filter(pk=latest.pk).update(current=True)
    reindex([document.pk])


def _erase_mentions(files: list[Attachment]) -> None:
    """A file's name can say as much as its text."""
    document = files[0].document_id
    cards = [document, *former_cards([document])]
    erase_details(Event.objects.filter(document_id__in=cards, details__file__in=[one.pk for one in files]))
    Viewing.objects.filter(document__in=cards, what__in=[one.name[:300] for one in files]).update(what=ERASED_NAME)
    digests = {one.content.sha256 for one in files}
    for revision in Revision.objects.filter(document=document):
        revision.files = [[ERASED_NAME if sha256 in digests else name, sha256] for name, sha256 in revision.files]
        revision.save(update_fields=["files"])
