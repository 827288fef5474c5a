from typing import Any

from django import template

from dms.archive.models import FileErasure
from dms.archive.permissions import can_file, can_guard
from dms.archive.selectors import acts_to_approve
from dms.db.prepared import prepared
from dms.documents.models import Document
from dms.people.models import User

register = template.Library()
register.filter(acts_to_approve)

_stored = prepared(lambda pk: Document.objects.filter(pk=pk).select_related("placement__case", "hold"))


@register.simple_tag
def archive_panel(user: User, document: Document) -> dict[str, Any]:
    [stored] = _stored(document.pk)
    guards = can_guard(user, document)
    return {
        "placement": getattr(stored, "placement", None),
        "hold": getattr(stored, "hold", None),
        "can_file": can_file(user, document),
        "can_guard": guards,
        "has_files": guards and document.attachments.exists(),
        "waiting": guards and list(FileErasure.objects.filter(document=document).exclude(file=None)),
    }
