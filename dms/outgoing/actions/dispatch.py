"""Dispatching a letter. Every dispatch begins in `dispatch` and ends in `settle`."""

from collections.abc import Sequence
from datetime import date, datetime, time

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.desk.actions.replies import answered_by
from dms.documents.models import Access, Body, Document, Journal, Link
from dms.documents.permissions import require_clerk, require_impartial, require_in_force
from dms.history.actions import Action
from dms.jobs.queue import enqueue
from dms.outgoing.actions.letterheads import update_frozen_letter
from dms.outgoing.models import Dispatch
from dms.outgoing.selectors.dispatch import (
    Sending,
    dispatches_of,
    email_obstacle,
    recipients_of,
    unserved_recipients,
    usual_address,
    usual_sending,
)
from dms.outgoing.signals import letter_dispatched, letter_dispatching
from dms.people.models import User
from dms.resolutions.actions.closing import complete_by_letter
from dms.text.names import one_line

DISPATCHED = Action("document.dispatched", gettext_lazy("Dispatched"))
COPY_SENT = Action("dispatch.sent", gettext_lazy("Sent to a recipient"))
QUEUED = Action("dispatch.queued", gettext_lazy("E-mail queued"))
STOPPED = Action("dispatch.stopped", gettext_lazy("E-mail stopped"))
TRACKED = Action("dispatch.tracked", gettext_lazy("Tracking number recorded"))

SEND_EMAILS = "outgoing.send-emails"
MOST_RECIPIENTS = 100

Method, State = Dispatch.Method, Dispatch.State


@change()
def dispatch(
    actor: User, letter: Document, method: str = "", on: date | None = None, recipients: Sequence[Sending] | None = None
) -> None:
    """Record the copies that have gone, and queue those that Dyak is to e-mail.

    Without `recipients` it only records that the letter went to all of them, in the way that `method` words.
    """
    _require_dispatchable(actor, letter)
    _validate_day(letter, on)
    earlier = dispatches_of(letter)
    if recipients is None:
        if any(one.state in Dispatch.ON_ITS_WAY for one in earlier):
            raise Conflict(_("This letter is being e-mailed."))
        doubtful = [one.recipient for one in earlier if one.state == State.UNKNOWN]
        recipients = [Sending(one) for one in dict.fromkeys([*unserved_recipients(letter), *doubtful])]
    elif len(recipients) > MOST_RECIPIENTS or len({one.correspondent for one in recipients}) < len(recipients):
        message = _("Name each recipient once, and at most %(most)d of them.") % {"most": MOST_RECIPIENTS}
        raise ValidationError({"recipients": message})

    letter_dispatching.send(Document, actor=actor, letter=letter, recipients=[one.correspondent for one in recipients])
    copies = [_copy(actor, letter, one, on, earlier) for one in recipients]
    # A failed copy to someone who is not on the card is given up by leaving it out.
    given, named = [one.correspondent for one in recipients], recipients_of(letter)
    outdated = [
        one.pk
        for one in earlier
        if one.recipient in given or (one.state == State.FAILED and one.recipient not in named)
    ]
    if not (copies or outdated):
        raise ValidationError({"recipients": _("Choose how the letter goes to at least one recipient.")})
    Dispatch.objects.filter(pk__in=outdated).delete()
    for copy in Dispatch.objects.bulk_create(copies):
        if copy.state == State.QUEUED:
            QUEUED.record(actor, letter.pk, note=str(copy))
            enqueue(SEND_EMAILS)
        elif copy.method:
            COPY_SENT.record(actor, letter.pk, note=str(copy), tracking_number=copy.tracking_number)
    settle(actor, letter, one_line(method))


def planned_sendings(letter: Document, method: str = "") -> list[Sending]:
    """To all who lack a copy, by one method or else in the usual way of each."""
    return [
        Sending(one, method, usual_address(letter, one, method)) if method else usual_sending(letter, one)
        for one in unserved_recipients(letter)
    ]


@change()
def dispatch_to_all(actor: User, letter: Document, method: str = "", on: date | None = None) -> None:
    """For many letters at once. Nobody looks at each, so whatever needs a decision is refused."""
    _require_dispatchable(actor, letter)
    if letter.dispatches.filter(state__in=Dispatch.ON_ITS_WAY).exists():
        raise Conflict(_("This letter is being e-mailed."))
    if letter.dispatches.filter(state=State.UNKNOWN).exists():
        raise Conflict(_("An e-mail of this letter may have gone. Open the letter and decide there."))
    sendings = planned_sendings(letter, method)
    if not method and not all(one.address for one in sendings):
        raise ValidationError({"recipients": _("A recipient has no address to which this letter can go.")})
    dispatch(actor, letter, on=on, recipients=sendings)


def _require_dispatchable(actor: User, letter: Document) -> None:
    require_clerk(actor, letter)
    require_in_force(letter)
    if letter.journal.type != Journal.Type.OUTGOING:
        raise Conflict(_("Only an outgoing letter can be dispatched."))
    if letter.dispatched_at:
        raise Conflict(_("This letter has already been dispatched."))
    for link in letter.links.filter(type=Link.Type.REPLY):
        require_impartial(actor, link.target)


def _validate_day(letter: Document, on: date | None) -> None:
    if on and not timezone.localdate(letter.registered_at) <= on <= timezone.localdate():
        raise ValidationError({"on": _("Give a date from registration up to today.")})


def _copy(actor: User, letter: Document, sending: Sending, on: date | None, earlier: list[Dispatch]) -> Dispatch:
    recipient = sending.correspondent
    copy = Dispatch(
        document=letter,
        correspondent=recipient,
        name=recipient.name if recipient else "",
        method=sending.method,
        address=one_line(sending.address) or usual_address(letter, recipient, sending.method),
        tracking_number=one_line(sending.tracking_number),
        clerk=actor,
    )
    states = {one.state for one in earlier if one.recipient == recipient}
    if states.difference(Dispatch.STUCK):
        raise Conflict(_about(copy, _("This copy has gone already, or is on its way.")))
    if recipient is None and recipients_of(letter):
        raise ValidationError({"recipients": _("Name the recipient of each copy.")})
    if copy.method in Dispatch.BY_EMAIL and letter.access != Access.ORDINARY:
        raise ValidationError({"recipients": Dispatch.Problem.RESTRICTED.label})
    if copy.method != Method.EMAIL:
        _validate_day(letter, sending.on)
        copy.state, copy.sent_on = State.SENT, sending.on or on or timezone.localdate()
        return copy

    if obstacle := email_obstacle(letter):
        raise ValidationError({"recipients": obstacle})
    try:
        validate_email(copy.address)
    except ValidationError:
        raise ValidationError({"recipients": _about(copy, _("Give one valid e-mail address."))}) from None
    if State.UNKNOWN in states and not sending.again:
        raise Conflict(_about(copy, _("The earlier e-mail may have gone. Confirm that it is to be sent again.")))
    copy.state, copy.next_try_at = State.QUEUED, timezone.now()
    return copy


def _about(copy: Dispatch, message: str) -> str:
    return f"{copy.name}: {message}" if copy.name else message


def settle(actor: User, letter: Document, wording: str = "") -> None:
    """A step of every change to a letter's copies. Once all have gone, it completes what it answers."""
    copies = dispatches_of(letter)
    has_begun = any(one.state != State.FAILED for one in copies)
    letter.dispatch_started_at = (letter.dispatch_started_at or timezone.now()) if has_begun else None
    letter.save(update_fields=["dispatch_started_at"])
    update_frozen_letter(letter)
    is_whole = all(one.state == State.SENT for one in copies) and not unserved_recipients(letter)
    if letter.dispatched_at or not (is_whole and letter.in_force):
        return

    last_day = max(one.sent_on for one in copies if one.sent_on)
    letter.dispatched_at = min(timezone.make_aware(datetime.combine(last_day, time(23, 59, 59))), timezone.now())
    letter.save(update_fields=["dispatched_at"])
    with translation.override(settings.LANGUAGE_CODE):
        wording = wording or "; ".join(dict.fromkeys(one.get_method_display() for one in copies if one.method))
    Body.objects.filter(pk=letter.pk).update(dispatch_method=wording[:200])
    DISPATCHED.record(actor, letter.pk, note=wording)
    letter_dispatched.send(Document, actor=actor, letter=letter)
    for document in (letter, *answered_by(letter)):
        complete_by_letter(actor, document, letter.dispatched_at)


@change()
def stop_emails(actor: User, letter: Document) -> None:
    """Take back the e-mails that still wait, as when the mail server is down and the letter must go by post."""
    require_clerk(actor, letter)
    waiting = letter.dispatches.filter(state=State.QUEUED)
    if not waiting.update(state=State.FAILED, problem=Dispatch.Problem.STOPPED, server_reply="", next_try_at=None):
        raise Conflict(_("No e-mail of this letter is waiting."))
    STOPPED.record(actor, letter.pk)
    settle(actor, letter)


@change()
def set_tracking_number(actor: User, copy: Dispatch, tracking_number: str) -> None:
    """The post office gives it after the letter has left the desk."""
    require_clerk(actor, copy.document)
    copy.tracking_number = one_line(tracking_number)
    if not Dispatch.objects.filter(pk=copy.pk, state=State.SENT).update(tracking_number=copy.tracking_number):
        raise Conflict(_("This copy has not gone yet."))
    TRACKED.record(actor, copy.document_id, note=_about(copy, copy.tracking_number))
