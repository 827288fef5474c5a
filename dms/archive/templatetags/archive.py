from typing import Any

from django import template

from dms.archive.models import FileErasure, Hold, Placement
from dms.archive.permissions import can_file, can_guard
from dms.archive.selectors import acts_to_approve
from dms.db.prepared import prepared
from dms.documents.models import Document
from dms.files.models import Attachment
from dms.people.models import User

register = template.Library()
register.filter(acts_to_approve)

_placements = prepared(lambda pk: Placement.objects.filter(document=pk).select_related("case"))
_holds = prepared(lambda pk: Hold.objects.filter(document=pk))
_any_file = prepared(lambda pk: Attachment.objects.filter(document=pk).values_list("id")[:1])
_erasures = prepared(lambda pk: FileErasure.objects.filter(document=pk).exclude(file=None))


@register.simple_tag
def archive_panel(user: User, document: Document) -> dict[str, Any]:
    guards = can_guard(user, document)
    return {
        "placement": next(iter(_placements(document.pk)), None),
        "hold": next(iter(_holds(document.pk)), None),
        "can_file": can_file(user, document),
        "can_guard": guards,
        "has_files": guards and bool(_any_file(document.pk)),
        "waiting": guards and _erasures(document.pk),
    }
