"""Putting files on a card, and taking off one that was put there by mistake."""

from collections.abc import Sequence
from itertools import count
from pathlib import PurePath
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.models import Batch, Document
from dms.documents.permissions import require_changeable_files, require_unsigned
from dms.documents.search.index import reindex
from dms.documents.signals import draft_changed
from dms.documents.visibility import can_see
from dms.files.actions.transcripts import queue_reading
from dms.files.models import LONGEST_FILE_NAME, Attachment, Content
from dms.files.permissions import can_remove
from dms.files.selectors import files_of
from dms.files.storage import file_name, receive
from dms.history.actions import Action
from dms.people.models import User

ATTACHED = Action("file.attached", gettext_lazy("File attached"))
REMOVED = Action("file.removed", gettext_lazy("File removed"))

# (name, content) pairs, whose bytes `store_file` has already taken in.
Files = Sequence[tuple[str, Content]]


def store_file(actor: User, name: str, file: "File[Any]") -> Content:
    """Keep and read bytes that no card holds yet. Unless one soon does, they are cleared away."""
    with receive(file) as received, change():
        content = received.keep(name)
        queue_reading(actor, content)
        return content


def attach_file(actor: User, document: Document, name: str, content: "File[Any]") -> Attachment:
    """The same name again makes a new version, unless the bytes are the same too.

    Call it outside a change where you can: it takes the write lock only after the bytes are on disk.
    """
    name = file_name(name)
    with receive(content) as received, change():
        _require_open_to(actor, document)
        stored = received.keep(name)
        queue_reading(actor, stored)
        return put_on_card(actor, document, name, stored)


@change()
def attach_content(actor: User, document: Document, name: str, content: Content) -> Attachment:
    """`attach_file` for bytes that `store_file` has already taken in."""
    _require_open_to(actor, document)
    return put_on_card(actor, document, name, content)


def distinct_names(document: Document, names: Sequence[str]) -> list[str]:
    """For files that come together. They are not versions of one another, so a repeated name gets a number."""
    taken, given = {*names, *files_of(document).values_list("name", flat=True)}, list[str]()
    for name in names:
        if name in given:
            stem, extension = PurePath(name).stem, PurePath(name).suffix
            numbered = (f"{stem[: LONGEST_FILE_NAME - len(extension) - 8]} ({n}){extension}" for n in count(2))
            name = next(one for one in numbered if one not in taken)
        taken.add(name)
        given.append(name)
    return given


@change()
def attach_contents(actor: User, document: Document, files: Files) -> None:
    """`attach_content` for files that come together."""
    files = list(dict.fromkeys(files))
    for name, (_name, content) in zip(distinct_names(document, [name for name, _content in files]), files, strict=True):
        attach_content(actor, document, name, content)


def _require_open_to(actor: User, document: Document) -> None:
    if actor.is_operator:
        require_unsigned(document)
        return
    importing = actor.is_staff and Batch.objects.filter(document=document, published=False).exists()
    if not (importing or can_see(actor, document)):
        raise PermissionDenied
    require_changeable_files(actor, document)


def put_on_card(actor: User, document: Document, name: str, content: Content) -> Attachment:
    """A step of other changes, which alone may add to a signed letter: its signature, or itself as it went out."""
    versions = Attachment.objects.filter(document=document, name=name)
    # An import that is run again must not bring back what someone has since replaced or removed.
    attachment = (versions if actor.is_operator else versions.filter(current=True)).filter(content=content).last()
    if attachment is None:
        if any(one.is_frozen for one in versions.filter(current=True)):
            raise Conflict(_("A file of this name was signed, so it cannot be replaced. Give yours another name."))
        versions.update(current=False)
        attachment = versions.create(
            document=document,
            name=name,
            version=max(versions.values_list("version", flat=True), default=0) + 1,
            content=content,
            added_by=None if actor.is_operator else actor,
        )
        ATTACHED.record(actor, document.pk, note=name, file=attachment.pk, version=attachment.version)
        _files_changed(actor, document)
    return attachment


@change()
def remove_file(actor: User, attachment: Attachment) -> None:
    """Take one version off the card; the one before it, if any, is current again. The bytes are kept."""
    _require_open_to(actor, attachment.document)
    if attachment.is_frozen:
        require_unsigned(attachment.document)
    if not can_remove(actor, attachment):
        raise PermissionDenied(_("Only a clerk of this journal, or whoever attached the file, can remove it."))
    versions = files_of(attachment.document).filter(name=attachment.name)
    if versions.filter(pk=attachment.pk).update(removed=True, current=False):
        if latest := versions.last():
            versions.filter(pk=latest.pk).update(current=True)
        REMOVED.record(
            actor, attachment.document_id, note=attachment.name, file=attachment.pk, version=attachment.version
        )
        _files_changed(actor, attachment.document)


def _files_changed(actor: User, document: Document) -> None:
    reindex([document.pk])
    if document.state == Document.State.DRAFT:
        draft_changed.send(Document, actor=actor, draft=document)
