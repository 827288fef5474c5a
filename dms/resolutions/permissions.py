"""Who may do what to a task. The actions, the card's buttons and the lists all ask here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import BigIntegerField, Case, Exists, F, OuterRef, Q, QuerySet, When
from django.db.models.lookups import Exact
from django.utils.translation import gettext as _

from dms.db.compiled import compiled
from dms.db.transaction import Conflict
from dms.documents.models import Access, Document, Participant
from dms.documents.permissions import can_manage, is_complained_of, require_intact
from dms.documents.visibility import can_see, kept_journals, visible_to
from dms.history.actions import Action
from dms.history.models import Event
from dms.people.models import Party, Role, User
from dms.people.permissions import (
    own_parties,
    present_parties,
    substituted_parties,
    substitutions_on,
    with_headed_units,
)
from dms.resolutions.models import Extension, Report, Task

NOTHING, EVERYTHING = Q(pk__isnull=True), Q(pk__isnull=False)


def reachable_parties() -> QuerySet[Party]:
    """Those whose tasks reach somebody's screen: they have a login, or are a unit whose head has one."""
    logins = User.objects.filter(is_active=True).values("party")
    return present_parties().filter(Q(pk__in=logins) | Q(is_unit=True, manager__in=logins))


def manager_logins() -> QuerySet[User]:
    return User.objects.filter(is_active=True, role=Role.MANAGER)


def head_of(party: Party) -> int:
    """The person who answers for a party: a unit's head, or else the party itself."""
    return (party.is_unit and party.manager_id) or party.pk


def _head(field: str) -> Case:
    """`head_of` in a query."""
    headed = Q(**{f"{field}__is_unit": True, f"{field}__manager__isnull": False})
    return Case(When(headed, then=F(f"{field}__manager")), default=F(field), output_field=BigIntegerField())


def complained_of(document: Document) -> set[int]:
    """The official whom a complaint is about, and the units that they head."""
    return with_headed_units({head_of(document.subject)}) if document.subject else set()


def out_of_reach(field: str) -> Q:
    """The task's author or appointee cannot act: they are missing, have no login, or are complained of."""
    is_subject = Q(Exact(_head(field), _head("document__subject")), document__subject__isnull=False)
    return Q(**{field: None}) | ~Q(**{f"{field}__in": reachable_parties()}) | is_subject


def _author_does_the_work() -> Q:
    substitutes = substitutions_on().filter(absent=OuterRef("appointed"), substitute=OuterRef("author"))
    reported = Report.objects.filter(task=OuterRef("pk"), state=Report.State.SUBMITTED, author=OuterRef("author"))
    same_person = Q(Exact(_head("author"), _head("appointed"))) | Q(executor=F("author"))
    return same_person | Q(Exists(substitutes)) | Q(Exists(reported))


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
    def _identity(self) -> tuple[Any, ...]:
        """All that the conditions on tasks take from the user. Those marked `compiled` are kept under it."""
        user = self.user
        who = user.pk, user.is_operator, user.party_id, user.role, user.keeps_every_journal
        return *who, frozenset(self.own), frozenset(self.substituted)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TaskPermissions) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def documents(self) -> QuerySet[Document]:
        return visible_to(self.user)

    def sees(self) -> Exists:
        """A condition that looks up each row's document, which beats listing all that the user sees."""
        return Exists(self.documents.filter(pk=OuterRef("document")))

    def impartial(self) -> Q:
        """The row's document is no complaint about the user."""
        return ~Q(document__subject__in=self.own)

    def is_one_of(self, field: str) -> Q:
        """The user is the party in this field, heads it, or stands in for it on an ordinary document."""
        as_themselves = Q(**{f"{field}__in": self.own})
        if not self.substituted:
            return as_themselves
        return as_themselves | Q(**{f"{field}__in": self.substituted}, document__access=Access.ORDINARY)

    def _as_clerk(self) -> Q:
        return EVERYTHING if self.user.keeps_every_journal else Q(document__journal__in=kept_journals(self.user))

    def _as_superior(self) -> Q:
        closed_addressee = Q(reason=Participant.Reason.ADDRESSEE) & ~Q(document__access=Access.ORDINARY)
        let_in = Participant.objects.filter(Q(reason=Participant.Reason.GRANTED) | closed_addressee)
        inside = Q(Exists(let_in.filter(document=OuterRef("document"), party__in=self.own)))
        above_the_head = Q(appointed__is_unit=True, appointed__manager__manager__in=self.own)
        return Q(appointed__manager__in=self.own) | Q(appointed__unit__in=self.own) | above_the_head | inside

    def appointed(self) -> Q:
        return self.is_one_of("appointed") & self.impartial()

    def unreachable(self) -> Q:
        """Work that reaches nobody else stays on the clerk's list."""
        if self.user.role != Role.CLERK:
            return NOTHING
        return self._as_clerk() & out_of_reach("appointed") & self.impartial()

    @compiled(Task)
    def executes(self) -> Q:
        return EVERYTHING if self.user.is_operator else self.appointed() | self.unreachable()

    def _stands_in_for_author(self) -> Q:
        """A clerk of the journal or the appointee's manager stands in for an author who cannot act or does the
        work themselves, and for a clerk who only named the first executor. A closed document may have neither
        inside it, so there its addressee stands in too, and anywhere a manager who was let in: a successor, for one.
        """
        if self.user.role not in (Role.CLERK, Role.MANAGER):
            return NOTHING
        first_only = Q(parent=None) & ~Q(author__in=manager_logins().values("party"))
        vacant = out_of_reach("author") | first_only | _author_does_the_work()
        return vacant & (self._as_clerk() if self.user.role == Role.CLERK else self._as_superior())

    def _own_work(self) -> Q:
        reported = Report.objects.filter(task=OuterRef("pk"), state=Report.State.SUBMITTED, author=self.party)
        # A clerk who types in the report of someone without a login has not done their work.
        wrote_report = Q(Exists(reported), appointed__in=reachable_parties())
        return self.is_one_of("appointed") | Q(executor__in=self.own) | wrote_report

    @compiled(Task)
    def reviews(self) -> Q:
        """The author, or whoever stands in for them. Nobody judges their own work or gives themselves time."""
        if self.user.is_operator:
            return EVERYTHING
        return (self.is_one_of("author") | self._stands_in_for_author()) & ~self._own_work() & self.impartial()

    @compiled(Task)
    def controls(self) -> Q:
        """As `reviews`, and an author may also take back what they gave to themselves."""
        return self.reviews() | (Q(author__in=self.own) & self.impartial())

    def held_tasks(self, document: Document) -> QuerySet[Task]:
        """The user's unfinished work on this document."""
        return document.tasks.filter(self.appointed(), Task.LIVE_WORK)

    def principal(self, document: Document) -> Party | None:
        """The manager in whose name the user directs this document: themselves, or one they stand in for."""
        if self.party is None or is_complained_of(self.user, document):
            return None
        is_manager = self.user.role == Role.MANAGER
        if self.substituted and document.access == Access.ORDINARY:
            taking_part = {one.party_id for one in document.participants.all()}
            inside = Q(party__in=taking_part) | Q(party__managed__in=taking_part, party__managed__is_unit=True)
            absent = manager_logins().filter(inside, party__in=self.substituted - complained_of(document)).first()
            if absent and not (is_manager and self.own & taking_part):
                return absent.party
        return self.party if is_manager else None

    def _is_manager(self, document: Document) -> bool:
        return self.user.is_operator or self.principal(document) is not None

    def can_resolve(self, document: Document) -> bool:
        return self._is_manager(document) or can_manage(self.user, document)

    def can_extend(self, document: Document, *, clerk_too: bool = False) -> bool:
        """A manager extends a document's deadline, unless they work on it themselves."""
        entitled = self.can_resolve(document) if clerk_too else self._is_manager(document)
        return entitled and not self.held_tasks(document).exists()

    def can_ask_to_extend(self, document: Document) -> bool:
        return can_manage(self.user, document) or self.held_tasks(document).filter(state=Task.State.OPEN).exists()

    def can_decide(self, extension: Extension) -> bool:
        """Nobody grants their own request. For a task, `GIVE_TIME` must allow it as well."""
        if self.party and extension.asked_by_id == self.party.pk:
            return False
        return extension.task_id is not None or self.can_extend(extension.document)

    def acting_for(self, party: Party | None) -> Party | None:
        """`party`, if the user acts in its place rather than as it."""
        return party if party and self.party and party.pk not in self.own else None

    def record(self, action: Action, document_id: int, party: Party | None, **details: Any) -> Event:
        """Record what the user did as `party`."""
        if absent := self.acting_for(party):
            details["on_behalf_of"] = absent.name
        return action.record(self.user, document_id, **details)


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied(_("This is not yours to do."))


def require_resolver(actor: User, document: Document) -> TaskPermissions:
    permissions = TaskPermissions(actor)
    require(can_see(actor, document) and permissions.can_resolve(document))
    require_intact(document)
    if not takes_resolutions(document):
        raise Conflict(_("A draft or an annulled document takes no resolution."))
    return permissions


def require_approver(actor: User, document: Document) -> TaskPermissions:
    """A draft resolution is approved by a manager or their substitute, never by a clerk as such."""
    permissions = require_resolver(actor, document)
    require(permissions.principal(document) is not None)
    return permissions


def takes_resolutions(document: Document) -> bool:
    return document.in_force


@dataclass(frozen=True)
class TaskRule:
    """Who may act on a task, and in which of its states."""

    who: Callable[[TaskPermissions], Q]
    states: tuple[str, ...] = (Task.State.OPEN,)
    roles: tuple[str, ...] = (Task.Role.LEAD, Task.Role.CO)
    needs_deadline: bool = False

    def fits(self, task: Task) -> bool:
        return task.state in self.states and task.role in self.roles and (bool(task.due_on) or not self.needs_deadline)

    def check(self, actor: User, task: Task) -> TaskPermissions:
        """Bring `task` up to date, and refuse unless the rule allows the actor now."""
        permissions = TaskPermissions(actor)
        task.refresh_from_db(from_queryset=Task.objects.select_related("document__journal", "appointed", "author"))
        require(Task.objects.filter(self.who(permissions), permissions.sees(), pk=task.pk).exists())
        if not self.fits(task):
            message = _("This cannot be done to the task as it now stands (%(role)s, %(state)s).")
            raise Conflict(message % {"role": task.get_role_display(), "state": task.get_state_display()})
        return permissions


WORK = TaskRule(TaskPermissions.executes)
READ = TaskRule(TaskPermissions.executes, roles=(Task.Role.INFORMATION,))
ASK_FOR_TIME = TaskRule(TaskPermissions.executes, needs_deadline=True)
REVIEW = TaskRule(TaskPermissions.reviews, (Task.State.REPORTED,))
GIVE_TIME = TaskRule(TaskPermissions.reviews, Task.UNFINISHED, needs_deadline=True)
REASSIGN = TaskRule(TaskPermissions.controls, (Task.State.OPEN, Task.State.RETURNED))
CANCEL = TaskRule(TaskPermissions.controls, Task.UNFINISHED, tuple(Task.Role.values))
