"""An admin's own letterheads, and freezing a document on its letterhead."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.models import Document
from dms.files.storage import file_name, receive
from dms.history.actions import Action
from dms.outgoing.letterheads.values import letter_of
from dms.outgoing.models import FrozenLetter, Letterhead
from dms.people.models import Role, User
from dms.people.permissions import require_role

UPLOADED = Action("letterhead.uploaded", gettext_lazy("Letterhead uploaded"))
REMOVED = Action("letterhead.removed", gettext_lazy("Standard letterhead brought back"))


def upload_letterhead(actor: User, genre: str, file: "File[Any]") -> None:
    from dms.outgoing.letterheads.checking import MOST_MEGABYTES, check_letterhead

    require_role(actor, Role.ADMIN)
    name = file_name(file.name or "")
    if file.size > MOST_MEGABYTES * 2**20:
        raise ValidationError(
            {"file": _("A letterhead is at most %(most)d MB when unpacked.") % {"most": MOST_MEGABYTES}}
        )
    check_letterhead(file.read())
    with receive(file) as received, change():
        Letterhead.objects.update_or_create({"name": name, "content": received.keep(name)}, genre=genre)
        UPLOADED.record(actor, genre=genre, note=name, sha256=received.sha256)


@change()
def remove_letterhead(actor: User, genre: str) -> None:
    require_role(actor, Role.ADMIN)
    if Letterhead.objects.filter(genre=genre).delete()[0]:
        REMOVED.record(actor, genre=genre)


def update_frozen_letter(document: Document) -> None:
    """A step of signing and of dispatch. An unsigned letter of which every copy failed can be changed again."""
    if document.signed_at or document.dispatch_has_begun:
        letter_of(document).save()
    else:
        FrozenLetter.objects.filter(document=document).delete()
