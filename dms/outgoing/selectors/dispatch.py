"""What waits to be dispatched, to whom, and what its dispatch will do."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from dms.control.worklists import Viewer
from dms.desk.actions.replies import answered_by
from dms.documents.models import Access, Delivery, Document, Journal, Link
from dms.documents.next_step import NextStep
from dms.documents.permissions import can_manage, can_set_results
from dms.documents.visibility import can_see, kept_journals, visible_to
from dms.files.models import Attachment
from dms.files.selectors import files_of
from dms.outgoing.models import Dispatch
from dms.people.models import Correspondent, Role, User
from dms.resolutions.actions.closing import is_completed_by_letter
from dms.resolutions.models import Task
from dms.resolutions.selectors import awaiting_dispatch

Method, State = Dispatch.Method, Dispatch.State

MOST_EMAIL_MEGABYTES = 20
# Width and height in millimetres.
ENVELOPE_SIZES = {"dl": (220, 110), "c5": (229, 162), "c4": (324, 229)}


@dataclass(frozen=True)
class Sending:
    """How a clerk wants one copy to go. An address left out is the recipient's usual one."""

    correspondent: Correspondent | None = None
    method: str = ""
    address: str = ""
    on: date | None = None
    tracking_number: str = ""
    # The clerk knows that an earlier e-mail may have gone.
    again: bool = False

    def __str__(self) -> str:
        name, method = self.correspondent and self.correspondent.name, self.method and Method(self.method).label
        return ", ".join(str(one) for one in (name, method, self.address) if one)


def can_dispatch(user: User, document: Document) -> bool:
    is_waiting = document.journal.type == Journal.Type.OUTGOING and document.in_force and not document.dispatched_at
    return is_waiting and can_manage(user, document)


def to_dispatch(user: User) -> QuerySet[Document]:
    """In this clerk's journals. A letter whose e-mail is stuck is here even if its card was closed meanwhile."""
    begun = Dispatch.objects.filter(state__in=[*Dispatch.ON_ITS_WAY, *Dispatch.STUCK]).values("document")
    waiting = awaiting_dispatch(Document.objects.all()).values("pk")
    letters = visible_to(user).filter(pk__in=waiting.union(begun.order_by()), journal__in=kept_journals(user))
    return letters.exclude(state=Document.State.ANNULLED)


def _works_from_list(user: User) -> bool:
    """A custodian also watches restricted letters of journals that they do not keep."""
    return user.role == Role.CLERK and (user.keeps_every_journal or not user.is_custodian)


def letters_on_start_page(viewer: Viewer) -> QuerySet[Document]:
    user = viewer.permissions.user
    return to_dispatch(user) if _works_from_list(user) else awaiting_dispatch(viewer.documents)


def start_page_link(user: User) -> str:
    return reverse("outgoing:to-dispatch") if _works_from_list(user) else ""


def visible_dispatches(user: User) -> QuerySet[Dispatch]:
    return Dispatch.objects.filter(Exists(visible_to(user).filter(pk=OuterRef("document"))))


def dispatches_of(letter: Document) -> list[Dispatch]:
    return list(letter.dispatches.select_related("correspondent__merged_into"))


def recipients_of(letter: Document) -> list[Correspondent]:
    return [one for one in (letter.correspondent, *letter.co_applicants.order_by("id")) if one]


def unserved_recipients(letter: Document) -> list[Correspondent | None]:
    """Those on the card whose copy is neither gone nor on its way. A letter that names nobody still goes once."""
    served = [one.recipient for one in dispatches_of(letter) if one.state not in Dispatch.STUCK]
    if named := recipients_of(letter):
        return [one for one in named if one not in served]
    return [] if served else [None]


def emailed_letter(letter: Document) -> Attachment | None:
    return files_of(letter).filter(pk__in=letter.dispatches.values("letter_file")).first()


def email_obstacle(letter: Document) -> str:
    """Why Dyak cannot e-mail this letter, if it cannot."""
    if letter.access != Access.ORDINARY:
        return str(Dispatch.Problem.RESTRICTED.label)
    if not settings.EMAIL_HOST:
        return _("No mail server is set up, so Dyak cannot send e-mail.")
    sizes = list(files_of(letter).filter(current=True).values_list("content__size", flat=True))
    if not (sizes or letter.body.text):
        return _("This letter has no text and no file to e-mail.")
    if sum(sizes) > MOST_EMAIL_MEGABYTES * 2**20:
        return _("Its files come to more than %(most)d MB, too much for an e-mail.") % {"most": MOST_EMAIL_MEGABYTES}
    return ""


def letters_answered(letter: Document, recipient: Correspondent | None) -> QuerySet[Document]:
    """What this recipient wrote, of the documents that the letter is a reply to."""
    targets = letter.links.filter(type__in=Link.REPLIES).values("target")
    return Document.objects.filter(pk__in=targets, correspondent=recipient).order_by("id")


def usual_address(letter: Document, recipient: Correspondent | None, method: str) -> str:
    if method in Dispatch.BY_EMAIL:
        asked = letters_answered(letter, recipient).exclude(sender_email="").first()
        return asked.sender_email if asked else recipient.email if recipient else ""
    return recipient.address if recipient and method in (*Dispatch.BY_POST, Method.COURIER) else ""


def usual_sending(letter: Document, recipient: Correspondent | None) -> Sending:
    """By e-mail to someone who wrote that way or has no postal address; otherwise by post."""
    wrote_online = Q(delivery__in=[Delivery.EMAIL, Delivery.SYSTEM])
    email, postal = (usual_address(letter, recipient, method) for method in (Method.EMAIL, Method.POST))
    prefers_email = email and (not postal or letters_answered(letter, recipient).filter(wrote_online).exists())
    if prefers_email and not email_obstacle(letter):
        return Sending(recipient, Method.EMAIL, email)
    return Sending(recipient, Method.POST, postal)


def usual_sendings(letter: Document) -> list[Sending]:
    return [usual_sending(letter, one) for one in unserved_recipients(letter)]


@dataclass
class DispatchOutcome:
    """What sending a letter will do to a document that it is linked to as a reply."""

    document: Document
    to_sender: bool
    completes: bool
    unfinished: list[Task]


def dispatch_outcomes(user: User, letter: Document) -> Iterator[DispatchOutcome]:
    answered, linked = answered_by(letter), letter.links.filter(type=Link.Type.REPLY).values("target")
    for document in visible_to(user).filter(pk__in=linked, state=Document.State.OPEN):
        to_sender = document in answered
        unfinished = list(document.tasks.filter(Task.LIVE_WORK).select_related("appointed"))
        yield DispatchOutcome(document, to_sender, to_sender and is_completed_by_letter(document), unfinished)


def dispatch_steps(user: User, document: Document) -> list[NextStep]:
    if document.journal.type != Journal.Type.OUTGOING or document.dispatched_at or not document.in_force:
        return []
    states = set(document.dispatches.values_list("state", flat=True))
    if states.intersection(Dispatch.STUCK):
        return [NextStep(_("An e-mail needs attention"), [None])]
    return [NextStep(str(State.QUEUED.label), [None])] if states.intersection(Dispatch.ON_ITS_WAY) else []


def answered_appeals(user: User, letter: Document) -> list[Document]:
    """Those whose results this user records as the letter goes."""
    return [one for one in answered_by(letter) if one.in_force and can_set_results(user, one) and can_see(user, one)]
