"""Starting a reply from an earlier one."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from dms.db.transaction import Conflict, change
from dms.desk.actions.replies import prepare_reply
from dms.documents.actions.registration import save_draft
from dms.documents.models import Document, Journal
from dms.files.selectors import files_of
from dms.outgoing.actions.revisions import keep_revision
from dms.outgoing.permissions import require_writer
from dms.outgoing.precedents.adapting import Particulars, adapt
from dms.outgoing.precedents.finding import usable_replies
from dms.outgoing.selectors.approval import visible_answered
from dms.people.models import Correspondent, User

# How much of a letter is read for its proper words.
READ_LENGTH = 20_000
LONGEST_PRECEDENT = 20_000


def _particulars(document: Document) -> Particulars:
    sender = document.correspondent or Correspondent()
    scans = (file.content.text(READ_LENGTH) for file in files_of(document).filter(current=True)[:3])
    return Particulars(
        name=sender.name,
        is_citizen=sender.is_citizen or document.journal.type == Journal.Type.APPEALS,
        address=sender.address,
        email=document.sender_email or sender.email,
        phone=document.sender_phone or sender.phone,
        other_names=[document.sender_signer, *(one.name for one in document.co_applicants.all())],
        number=document.number,
        registered_on=timezone.localdate(document.registered_at),
        sender_number=document.sender_number,
        sender_date=document.sender_date,
        text="\n".join([document.summary, document.body.text[:READ_LENGTH], *scans]),
    )


def _adapted_text(user: User, document: Document, reply: int) -> str:
    """The text of the earlier `reply`, made over for `document`."""
    link = usable_replies(user).filter(source=reply).exclude(target=document).order_by("id").first()
    if link is None:
        raise ValidationError({"precedent": _("This is not a sent reply that you can start from.")})
    if len(link.source.body.text) > LONGEST_PRECEDENT:
        raise ValidationError({"precedent": _("This reply is too long to start from.")})
    # The blanks stand in a letter, which is in the office's language.
    with translation.override(settings.LANGUAGE_CODE):
        return adapt(link.source.body.text, _particulars(link.target), _particulars(document))


@change()
def take_precedent(actor: User, draft: Document, precedent: int) -> Document:
    """Give a draft reply the text of the earlier reply `precedent`. What it said before stays among its revisions."""
    require_writer(actor, draft)
    answered = visible_answered(actor, draft)
    if not answered:
        raise Conflict(_("This draft is not a reply."))
    if draft.body.text:
        keep_revision(actor, draft)
    return save_draft(actor, {"text": _adapted_text(actor, answered[0], precedent)}, draft=draft)


@change()
def reply_from_precedent(actor: User, document: Document, precedent: int) -> Document:
    """`take_precedent` for the actor's reply to `document`, begun now or before."""
    return take_precedent(actor, prepare_reply(actor, document), precedent)
