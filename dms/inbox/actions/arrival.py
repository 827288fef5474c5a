"""Taking a file or a message into the inbox, once."""

import hashlib
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.files.models import LONGEST_FILE_NAME
from dms.files.storage import file_name, receive
from dms.history.actions import Action
from dms.inbox.files.mail import HEADER_BYTES, is_message, message_id
from dms.inbox.models import Item, Source
from dms.inbox.permissions import require_inbox_clerk
from dms.jobs.queue import enqueue
from dms.people.models import User

RECEIVED = Action("inbox.received", gettext_lazy("Arrived in the inbox"))

# This many items are read at once.
LANES = 2


def receive_item(
    actor: User, source: Source, name: str, file: "File[Any]", at: datetime | None = None
) -> tuple[Item, bool]:
    """The item, and whether it is new. When this returns, the bytes and the row are both on disk."""
    require_inbox_clerk(actor)
    name = file_name(name)
    if not file.size:
        raise ValidationError({"file": _("The file is empty.")})
    with receive(file) as received:
        with received.temporary.open("rb") as stored:
            head = stored.read(HEADER_BYTES)
        is_mail = is_message(name, head)
        key = hashlib.sha256(known).hexdigest() if is_mail and (known := message_id(head)) else ""
        # The second halves let the partial indexes serve.
        same = (Q(sha256=received.sha256) & ~Q(sha256="")) | (Q(message_key=key) & ~Q(message_key=""))
        with change():
            if earlier := Item.objects.filter(same).first():
                return earlier, False
            item = Item.objects.create(
                source=source,
                received_at=min(at or timezone.now(), timezone.now()),
                added_by=None if actor.is_operator else actor,
                sha256=received.sha256,
                message_key=key,
                title=name,
                is_mail=is_mail,
            )
            item.files.create(name=name, content=received.keep(name), is_message=is_mail)
            RECEIVED.record(actor, item=item.pk, source=source)
            queue_item(item)
    return item, True


def usable_name(given: str) -> str:
    """For a file that nobody is there to rename."""
    try:
        return file_name(given[-LONGEST_FILE_NAME:])
    except ValidationError:
        return "file"


def queue_item(item: Item) -> None:
    enqueue("inbox.read", lane=item.pk % LANES)
