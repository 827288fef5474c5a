"""Where an appeal came from, whom it complains of, and the file of its reply."""

from datetime import date
from typing import TypedDict, Unpack

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.appeals import letters
from dms.appeals.actions.drafts import draft_letter
from dms.appeals.models import DecisionLetter, Particulars
from dms.appeals.permissions import can_edit_particulars, can_forward, require
from dms.appeals.selectors import is_complained_body, particulars_of, reports_to_forwarder
from dms.appeals.sstu import LARGEST_ATTACHMENT
from dms.db.transaction import Conflict, change
from dms.documents.card import as_text, sender_number_of
from dms.documents.models import Document
from dms.documents.permissions import can_set_results
from dms.documents.validation import EARLIEST_YEAR
from dms.documents.visibility import visible_to
from dms.files.actions.attachments import attach_file
from dms.files.models import Attachment
from dms.files.selectors import files_of
from dms.history.actions import Action
from dms.people.actions.directories import save_entry
from dms.people.models import Correspondent, User

SOURCE_SET = Action("appeal.source_set", gettext_lazy("Source of the appeal recorded"))
REPLY_FILE_SET = Action("appeal.reply_file_set", gettext_lazy("File of the reply named"))


class Source(TypedDict, total=False):
    """Only what is given changes. A body that is not saved yet is added to the directory."""

    forwarder: Correspondent | None
    forwarder_number: str
    forwarder_date: date | None
    report_expected: bool
    complained_of: Correspondent | None


@change()
def set_source(actor: User, appeal: Document, **source: Unpack[Source]) -> None:
    require(can_edit_particulars, actor, appeal)
    particulars = particulars_of(appeal)
    before = _in_words(particulars)
    for name, value in source.items():
        is_new = isinstance(value, Correspondent) and value.pk is None
        setattr(particulars, name, save_entry(actor, value) if is_new else value)  # type: ignore[type-var]
    particulars.forwarder_number = sender_number_of(particulars.forwarder_number)
    _validate(appeal, particulars)
    if (after := _in_words(particulars)) == before:
        return
    particulars.save()
    unsent = DecisionLetter.objects.filter(decision__document=appeal, letter__dispatched_at=None)
    if any(row.body and is_complained_body(appeal, row.body) for row in unsent):
        raise ValidationError({"complained_of": _("The appeal is being forwarded there. Call that off first.")})
    SOURCE_SET.record(actor, appeal.pk, note=after)


def _in_words(particulars: Particulars) -> str:
    fields = [field for field in Particulars._meta.fields if field.name in Source.__annotations__]
    values = {field.verbose_name: getattr(particulars, field.name) for field in fields}
    return "; ".join(str(name) if one is True else f"{name}: {as_text(one)}" for name, one in values.items() if one)


def _validate(appeal: Document, particulars: Particulars) -> None:
    day, forwarder = particulars.forwarder_date, particulars.forwarder
    if forwarder is None and (day or particulars.forwarder_number or particulars.report_expected):
        raise ValidationError({"forwarder": _("Name the body that forwarded the appeal.")})
    if forwarder and forwarder == appeal.correspondent:
        raise ValidationError({"forwarder": _("This is the card's correspondent. Put the citizen there instead.")})
    if day and day.year < EARLIEST_YEAR:
        raise ValidationError({"forwarder_date": _("This year cannot be right.")})
    if day and day > (appeal.received_on or timezone.localdate(appeal.registered_at)):
        raise ValidationError({"forwarder_date": _("A letter cannot be received before the date on it.")})


@change()
def prepare_report_to_forwarder(actor: User, appeal: Document) -> Document:
    """A draft that tells the forwarder the results; or the one already begun."""
    require(can_forward, actor, appeal)
    particulars = particulars_of(appeal)
    if particulars.forwarder is None:
        raise Conflict(_("This appeal came directly from the citizen."))
    begun = reports_to_forwarder(particulars).filter(state=Document.State.DRAFT, pk__in=visible_to(actor)).first()
    return begun or draft_letter(actor, appeal, letters.report_to_forwarder(appeal, particulars))


def upload_reply_file(actor: User, appeal: Document, file: UploadedFile) -> None:
    """Two changes, as storing a file takes no lock. A failure between them leaves the file on the card."""
    require(can_set_results, actor, appeal)
    _require_small(file.size or 0)
    set_reply_file(actor, appeal, attach_file(actor, appeal, file.name or "", file))


@change()
def set_reply_file(actor: User, appeal: Document, file: Attachment) -> None:
    """Name one of the appeal's own files as the copy of its reply that goes into the federal report."""
    require(can_set_results, actor, appeal)
    if not files_of(appeal).filter(pk=file.pk).exists():
        raise ValidationError({"file": _("This file is not on the appeal's card.")})
    _require_small(file.content.size)
    Particulars.objects.update_or_create({"reply_file": file}, document=appeal)
    REPLY_FILE_SET.record(actor, appeal.pk, file=file.pk)


def _require_small(size: int) -> None:
    if size >= LARGEST_ATTACHMENT:
        raise ValidationError({"file": _("The portal takes files under 10 MB, which is 7.5 MB before encoding.")})
