"""Merging two entries of one correspondent."""

from django.core.exceptions import ValidationError
from django.db.models import F, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.models import Document
from dms.documents.signals import merge_requested
from dms.history.actions import Action
from dms.people.actions.directories import entry_renamed
from dms.people.models import Correspondent, Role, User
from dms.people.permissions import require_role

MERGED = Action("directory.merged", gettext_lazy("Correspondents merged"))
MOVED = Action("document.correspondent_merged", gettext_lazy("Correspondent merged with another"))


@change()
def merge_correspondents(actor: User, extra: Correspondent, survivor: Correspondent) -> None:
    """Move every document of `extra` to `survivor`, which also takes the contacts that it lacks.

    The extra entry stays, hidden, so that its spelling still leads to the survivor.
    """
    require_role(actor, Role.CLERK, Role.ADMIN)
    merge_requested.send(Correspondent)
    extra.refresh_from_db()
    survivor.refresh_from_db()
    if extra == survivor or extra.merged_into_id or survivor.merged_into_id:
        raise ValidationError({"into": _("Choose another correspondent.")})
    for contact in ("address", "email", "phone", "inn"):
        setattr(survivor, contact, getattr(survivor, contact) or getattr(extra, contact))
    survivor.save()

    signatures = Document.co_applicants.through.objects
    signed = signatures.filter(correspondent=extra)
    touched = Document.objects.filter(Q(correspondent=extra) | Q(pk__in=signed.values("document")))
    MOVED.record_each(actor, touched)
    touched.update(version=F("version") + 1)
    Document.objects.filter(correspondent=extra).update(correspondent=survivor)
    signed.filter(document__co_applicants=survivor).delete()
    signed.update(correspondent=survivor)
    signatures.filter(correspondent=survivor, document__correspondent=survivor).delete()
    Correspondent.objects.filter(Q(pk=extra.pk) | Q(merged_into=extra)).update(merged_into=survivor)
    MERGED.record(actor, extra=extra.pk, survivor=survivor.pk, note=f"{extra} → {survivor}")
    entry_renamed.send(Correspondent, entry=survivor)
