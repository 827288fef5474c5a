"""Putting finished documents into case files, and holding them back from destruction."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.archive.models import LONGEST_NOTE, Act, ArchiveRules, CaseFile, Hold, Placement
from dms.archive.permissions import FINISHED, can_guard, keeps_archive, require
from dms.archive.selectors import SHEETS
from dms.db.transaction import Conflict, change
from dms.documents.models import Document
from dms.documents.permissions import require_clerk, require_intact
from dms.documents.visibility import can_see
from dms.history.actions import Action
from dms.people.models import User
from dms.text.names import one_line

FILED = Action("archive.filed", gettext_lazy("Filed in a case file"))
UNFILED = Action("archive.unfiled", gettext_lazy("Taken out of its case file"))
HELD = Action("archive.held", gettext_lazy("Put on hold"))
RELEASED = Action("archive.released", gettext_lazy("Hold lifted"))


@change()
def file_document(actor: User, document: Document, case: CaseFile) -> Placement:
    """Into the last volume, or a new one if that is full. A document that is in another case file moves."""
    require_clerk(actor, document)
    if document.state not in FINISHED:
        raise Conflict(_("Only a finished document goes into a case file."))
    if placement := Placement.objects.filter(document=document, case=case).first():
        return placement
    stored = CaseFile.objects.filter(pk=case.pk, closed_on=None).first()
    if stored is None:
        raise ValidationError({"case": _("This case file is closed.")})
    if stored.year < document.year and not stored.carried_over:
        raise ValidationError({"case": _("This case file is of an earlier year than the document.")})
    _take_out(document)
    last_volume = Document.objects.filter(placement__case=stored, placement__volume=stored.volumes)
    sheets = last_volume.aggregate(total=SHEETS)["total"]
    if sheets and sheets + (document.sheets or 1) > ArchiveRules.current().sheets_per_volume:
        stored.volumes += 1
        stored.save(update_fields=["volumes"])
    FILED.record(actor, document.pk, case=stored.pk, note=str(stored))
    return Placement.objects.create(document=document, case=stored, volume=stored.volumes)


@change()
def unfile_document(actor: User, document: Document) -> None:
    require_clerk(actor, document)
    if case := _take_out(document):
        UNFILED.record(actor, document.pk, case=case.pk, note=str(case))


def _take_out(document: Document) -> CaseFile | None:
    case = CaseFile.objects.filter(placements__document=document).first()
    if case and case.closed_on:
        raise Conflict(_("The document is in a closed case file. Reopen that first."))
    if case and Hold.objects.filter(case=case).exists():
        raise Conflict(_("The case file is on hold."))
    Placement.objects.filter(document=document).delete()
    return case


def checked_reason(reason: str) -> str:
    if not 0 < len(one_line(reason)) <= LONGEST_NOTE:
        raise ValidationError(
            {"reason": _("Give the reason, in at most %(limit)d characters.") % {"limit": LONGEST_NOTE}}
        )
    return one_line(reason)


def require_guard(actor: User, document: Document) -> None:
    document.refresh_from_db()
    require(can_see(actor, document))
    require_intact(document)
    require(can_guard(actor, document))


@change()
def place_hold(actor: User, target: Document | CaseFile, reason: str) -> Hold:
    if isinstance(target, Document):
        require_guard(actor, target)
        if target.state == Document.State.DRAFT:
            raise Conflict(_("This is still a draft."))
        hold = Hold(document=target)
    else:
        require(keeps_archive(actor))
        if not CaseFile.objects.filter(pk=target.pk).exclude(act__state=Act.State.DONE).exists():
            raise Conflict(_("This case file has been destroyed."))
        hold = Hold(case=target)
    if Hold.objects.filter(document=hold.document_id, case=hold.case_id).exists():
        raise Conflict(_("It is on hold already."))
    hold.reason, hold.placed_by = checked_reason(reason), None if actor.is_operator else actor.party
    hold.save()
    HELD.record(actor, hold.document_id, case=hold.case_id, note=hold.reason)
    return hold


@change()
def lift_hold(actor: User, hold: Hold) -> None:
    require(keeps_archive(actor))
    if hold.document:
        require_guard(actor, hold.document)
    if Hold.objects.filter(pk=hold.pk).delete()[0]:
        RELEASED.record(actor, hold.document_id, case=hold.case_id, note=hold.reason)
