"""Who may do what to a task. The change functions, the card's buttons and the lists all ask here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from dms.db.transaction import Conflict
from dms.documents.models import Access, Document, Participant
from dms.documents.visibility import is_journal_clerk, kept_journals, visible_to
from dms.history.actions import Action
from dms.history.models import Event
from dms.people.models import Party, Role, User
from dms.people.permissions import own_parties, present_parties, substituted_parties
from dms.resolutions.models import Extension, Report, Task

NOTHING, EVERYTHING = Q(pk__isnull=True), Q(pk__isnull=False)


def attended() -> QuerySet[Party]:
    """Those whose tasks reach somebody's screen: they have a login, or are a unit whose head has one."""
    logins = User.objects.filter(is_active=True).values("party")
    return present_parties().filter(Q(pk__in=logins) | Q(is_unit=True, manager__in=logins))


def managing() -> QuerySet[User]:
    return User.objects.filter(is_active=True, role=Role.MANAGER)


class TaskPermissions:
    """Whom a user acts as. The conditions on tasks presume documents that the user can see."""

    def __init__(self, user: User) -> None:
        self.user = user
        self.party = None if user.is_operator else user.party

    @cached_property
    def own(self) -> set[int]:
        return own_parties(self.user)

    @cached_property
    def substituted(self) -> set[int]:
        return substituted_parties(self.user)

    @cached_property
    def documents(self) -> QuerySet[Document]:
        return visible_to(self.user)

    def sees(self) -> Exists:
        """A condition that looks up each row's document, which beats listing all that the user sees."""
        return Exists(self.documents.filter(pk=OuterRef("document")))

    def _as_substitute(self, field: str) -> Q:
        if not self.substituted:
            return NOTHING
        return Q(**{f"{field}__in": self.substituted}, document__access=Access.ORDINARY) & self._impartial()

    def _impartial(self) -> Q:
        return ~Q(document__subject=self.party)

    def _as_clerk(self) -> Q:
        return EVERYTHING if self.user.keeps_every_journal else Q(document__journal__in=kept_journals(self.user))

    def _above(self) -> Q:
        closed_addressee = Q(reason=Participant.Reason.ADDRESSEE) & ~Q(document__access=Access.ORDINARY)
        let_in = Participant.objects.filter(Q(reason=Participant.Reason.GRANTED) | closed_addressee)
        inside = Q(Exists(let_in.filter(document=OuterRef("document"), party__in=self.own)))
        return Q(appointed__manager__in=self.own) | Q(appointed__unit__in=self.own) | inside

    def appointed(self) -> Q:
        return Q(appointed__in=self.own) | self._as_substitute("appointed")

    def unattended(self) -> Q:
        """Work that reaches nobody else stays on the clerk's list."""
        if self.user.role != Role.CLERK:
            return NOTHING
        return self._as_clerk() & ~Q(appointed__in=attended()) & self._impartial()

    def works(self) -> Q:
        return EVERYTHING if self.user.is_operator else self.appointed() | self.unattended()

    def decides(self) -> Q:
        """The author or their substitute. Nobody else judges their own work.

        A clerk of the journal or the appointee's manager stands in for an author who is missing or out of
        reach, and for a clerk who only named the first executor. A closed document may have neither inside it,
        so there its addressee stands in too, and anywhere a manager who was let in: a successor, for one.
        """
        if self.user.is_operator:
            return EVERYTHING
        deputy = NOTHING
        if self.substituted:
            reported = Report.objects.filter(author=self.party, state=Report.State.SUBMITTED).values("task")
            deputy = self._as_substitute("author") & ~Q(pk__in=reported)
        if self.user.role in (Role.CLERK, Role.MANAGER):
            first_only = Q(parent=None) & ~Q(author__in=managing().values("party"))
            vacant = Q(author=None) | ~Q(author__in=attended()) | first_only
            deputy |= vacant & self._impartial() & (self._as_clerk() if self.user.role == Role.CLERK else self._above())
        return Q(author__in=self.own) | (deputy & ~Q(appointed__in=self.own))

    def principal(self, document: Document) -> Party | None:
        """The manager in whose name the user directs this document: themselves, or one they stand in for."""
        if self.party is None or document.subject_id == self.party.pk:
            return None
        is_manager = self.user.role == Role.MANAGER
        if self.substituted and document.access == Access.ORDINARY:
            taking_part = {one.party_id for one in document.participants.all()}
            absent = managing().filter(party__in=self.substituted & taking_part - {document.subject_id}).first()
            if absent and not (is_manager and self.own & taking_part):
                return absent.party
        return self.party if is_manager else None

    def manages(self, document: Document) -> bool:
        return self.user.is_operator or self.principal(document) is not None

    def directs(self, document: Document) -> bool:
        """Whether the user may write a resolution."""
        return self.manages(document) or is_journal_clerk(self.user, document.journal_id)

    def acting_for(self, party: Party | None) -> Party | None:
        """`party`, if the user acts in its place rather than as it."""
        return party if party and self.party and party.pk not in self.own else None

    def record(self, action: Action, document_id: int, party: Party | None, **details: Any) -> Event:
        """Record what the user did as `party`."""
        if absent := self.acting_for(party):
            details["on_behalf_of"] = absent.name
        return action.record(self.user, document_id, **details)


@dataclass(frozen=True)
class Step:
    """Something done to a task: by its executor (`works`) or its author (`decides`), and in which states."""

    name: str
    label: StrOrPromise
    side: str
    states: tuple[str, ...] = (Task.State.OPEN,)
    roles: tuple[str, ...] = (Task.Role.LEAD, Task.Role.CO)
    needs_term: bool = False

    def fits(self, task: Task) -> bool:
        return task.state in self.states and task.role in self.roles and (bool(task.due_on) or not self.needs_term)

    def begin(self, actor: User, task: Task) -> TaskPermissions:
        """Bring `task` up to date, and refuse unless the actor may take this step now."""
        standing = TaskPermissions(actor)
        task.refresh_from_db(from_queryset=Task.objects.select_related("document__journal", "appointed", "author"))
        allowed = Task.objects.filter(getattr(standing, self.side)(), pk=task.pk)
        if not allowed.filter(standing.sees()).exists():
            raise PermissionDenied(_("This is not yours to do."))
        if not self.fits(task):
            message = _("This cannot be done to the task as it now stands (%(role)s, %(state)s).")
            raise Conflict(message % {"role": task.get_role_display(), "state": task.get_state_display()})
        return standing


_IN_HAND, _ANY_ROLE = (Task.State.OPEN, Task.State.RETURNED), tuple(Task.Role.values)

REPORT = Step("report", gettext_lazy("Report back"), "works")
ACKNOWLEDGE = Step("acknowledge", gettext_lazy("I have read it"), "works", roles=(Task.Role.INFORMATION,))
DELEGATE = Step("delegate", gettext_lazy("Pass on"), "works")
ASK = Step("ask", gettext_lazy("Ask for time"), "works", needs_term=True)
RETURN = Step("return", gettext_lazy("Not ours"), "works")
ACCEPT = Step("accept", gettext_lazy("Accept the report"), "decides", (Task.State.REPORTED,))
REWORK = Step("rework", gettext_lazy("Send for rework"), "decides", (Task.State.REPORTED,))
REASSIGN = Step("reassign", gettext_lazy("Reassign"), "decides", _IN_HAND)
EXTEND = Step("extend", gettext_lazy("Extend"), "decides", Task.UNFINISHED, needs_term=True)
CANCEL = Step("cancel", gettext_lazy("Cancel the task"), "decides", Task.UNFINISHED, _ANY_ROLE)
STEPS = (REPORT, ACKNOWLEDGE, DELEGATE, ASK, RETURN, ACCEPT, REWORK, REASSIGN, EXTEND, CANCEL)


def steps_offered(standing: TaskPermissions, tasks: Sequence[Task]) -> dict[int, list[Step]]:
    """By task. Whoever can extend a term has no need to ask for that."""
    unfinished = Task.objects.filter(pk__in=[task.pk for task in tasks if task.unfinished]).values_list("pk", flat=True)
    sides = ("works", "decides") if any(task.unfinished for task in tasks) else ()
    allowed = {(side, pk) for side in sides for pk in unfinished.filter(getattr(standing, side)())}
    offered = {
        task.pk: [step for step in STEPS if (step.side, task.pk) in allowed and step.fits(task)] for task in tasks
    }
    return {pk: [step for step in steps if step is not ASK or EXTEND not in steps] for pk, steps in offered.items()}


def may_decide(standing: TaskPermissions, extension: Extension) -> bool:
    """Nobody grants their own request. For a task, `EXTEND` must be allowed as well."""
    if standing.party and extension.asked_by_id == standing.party.pk:
        return False
    return extension.task_id is not None or standing.manages(extension.document)


def to_tell_above(task: Task) -> list[int | None]:
    """Who should hear that a task waits for a decision."""
    if task.author_id and attended().filter(pk=task.author_id).exists():
        return [task.author_id]
    ordinary = task.document.access == Access.ORDINARY
    return [task.document.registrar_id, task.appointed.manager_id if ordinary else None]
