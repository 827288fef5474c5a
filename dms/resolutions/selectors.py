"""Reading the task tree, where an open document waits, and what is on a user's desk."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from dms.db.compiled import compiled
from dms.db.prepared import prepared
from dms.documents.models import Access, Document, Journal, Link, Participant
from dms.people.models import Party, Role, User
from dms.people.permissions import own_parties, substitutions_on, superiors
from dms.resolutions.models import Extension, Resolution, Task
from dms.resolutions.permissions import TaskPermissions, complained_of, head_of, manager_logins, reachable_parties


def depth_first(tasks: Iterable[Task], below: Task | None = None) -> Iterator[Task]:
    """The tree in reading order, or only the descendants of `below`."""
    children = defaultdict(list)
    for task in tasks:
        children[task.parent_id].append(task)
    waiting = children[below.pk if below else None][::-1]
    while waiting:
        task = waiting.pop()
        yield task
        waiting.extend(children[task.pk][::-1])


def unfinished_below(task: Task) -> list[Task]:
    return [one for one in depth_first(task.document.tasks.all(), task) if one.unfinished]


def item_tasks(task: Task) -> QuerySet[Task]:
    """All the tasks of this one's item, at every level."""
    return Task.objects.filter(resolution=task.resolution_id, item=task.item)


def lead_of(task: Task) -> Task | None:
    """Whom a co-executor assists: the lead named with them, or whoever has replaced that one."""
    if task.role != Task.Role.CO:
        return None
    leads = item_tasks(task).filter(parent=task.parent_id, role=Task.Role.LEAD, due_on__isnull=False)
    return leads.exclude(state__in=Task.WITHDRAWN).order_by("due_on").last()


def holders(tasks: Sequence[Task]) -> dict[int, Party | None]:
    """Who must act next, by task. A report or a return is with the author, who may be unknown."""
    work = [task for task in tasks if task.unfinished and task.is_work]
    passed_on = {task.parent_id for task in work}
    return {
        task.pk: task.appointed if task.state == Task.State.OPEN else task.author
        for task in work
        if task.state != Task.State.OPEN or task.pk not in passed_on
    }


def parties_at_work(tasks: QuerySet[Task]) -> set[int | None]:
    """The appointees and authors of the unfinished ones among these tasks."""
    unfinished = tasks.filter(state__in=Task.UNFINISHED)
    return {party for pair in unfinished.values_list("appointed", "author") for party in pair}


def reviewers_to_notify(task: Task) -> list[int | None]:
    """Who should hear that a task waits for a decision."""
    author = reachable_parties().filter(pk=task.author_id or 0).first()
    if author and author.pk not in complained_of(task.document) and head_of(author) != head_of(task.appointed):
        return [author.pk]
    ordinary = task.document.access == Access.ORDINARY
    return [task.document.registrar_id, task.appointed.manager_id if ordinary else None]


def replies_to_sender() -> QuerySet[Link]:
    """Only a letter to whoever wrote a document answers it. One to a third party does not, however it is linked."""
    to_sender = Q(source__correspondent=F("target__correspondent"))
    to_sender |= Q(source__correspondent=None, target__correspondent=None)
    to_sender |= Q(source__correspondent=F("target__co_applicants"))
    return Link.objects.filter(to_sender, type=Link.Type.REPLY)


def is_answered(document: Document) -> bool:
    sent = replies_to_sender().filter(target=document, source__dispatched_at__isnull=False)
    return sent.exclude(source__state=Document.State.ANNULLED).exists()


def _has_task(*conditions: Q, **fields: object) -> Q:
    return Q(Exists(Task.objects.filter(*conditions, document=OuterRef("pk"), **fields)))


def _has_journal(journal_type: str) -> Q:
    return Q(journal__in=Journal.objects.filter(type=journal_type))


def _needs_dispatch() -> Q:
    return _has_journal(Journal.Type.OUTGOING) & Q(dispatched_at=None)


def _needs_reply() -> Q:
    worked_on = _has_task(parent=None, role=Task.Role.LEAD, state__in=[Task.State.DONE, Task.State.CLOSED])
    return _has_journal(Journal.Type.APPEALS) & worked_on


def _needs_resolution() -> Q:
    only_read = _has_task(state=Task.State.OPEN) & ~_has_task(Task.WORK) & ~_has_journal(Journal.Type.APPEALS)
    return ~(_needs_dispatch() | _needs_reply() | only_read)


@compiled(Document)
def _idle(needs: Callable[[], Q]) -> Q:
    """With nobody at work, an open document waits for exactly one thing: dispatch, a reply or a resolution."""
    return ~_has_task(Task.LIVE_WORK) & needs()


def awaiting_dispatch(documents: QuerySet[Document]) -> QuerySet[Document]:
    return documents.filter(_idle(_needs_dispatch), state=Document.State.OPEN)


def awaiting_reply(documents: QuerySet[Document]) -> QuerySet[Document]:
    return documents.filter(_idle(_needs_reply), state=Document.State.OPEN)


def awaiting_resolution(documents: QuerySet[Document]) -> QuerySet[Document]:
    """These need work given out, or else to be closed. A paper that is only being read is with its readers."""
    return documents.filter(_idle(_needs_resolution), state=Document.State.OPEN)


def _directed_by(parties: Q) -> Q:
    """Documents that are addressed to these parties, or bear their resolution. `parties` is a condition on `party`."""
    addressed = Participant.objects.filter(parties, document=OuterRef("pk"), reason=Participant.Reason.ADDRESSEE)
    resolved = Resolution.objects.annotate(party=F("author")).filter(parties, document=OuterRef("pk"))
    return Q(Exists(addressed)) | Q(Exists(resolved))


def waiting_for(employee: Party, documents: QuerySet[Document]) -> QuerySet[Document]:
    """The open documents in which the next word may be this employee's."""
    inherited = _directed_by(_leavers()) & Exists(Participant.objects.filter(party=employee, document=OuterRef("pk")))
    theirs = ~_has_task(Task.LIVE_WORK) & (_directed_by(Q(party=employee.pk)) | inherited)
    return documents.filter(theirs | _has_task(author=employee, state__in=Task.UNFINISHED), state=Document.State.OPEN)


def _leavers() -> Q:
    return Q(party__in=Party.objects.filter(left_on__lte=timezone.localdate()))


def to_resolve(permissions: TaskPermissions) -> QuerySet[Document]:
    """What waits for this user as a manager, or as a manager's substitute.

    What waited for a leaver passes to the managers who take part in it.
    """
    own = permissions.own if permissions.user.role == Role.MANAGER else set()
    mine = [_directed_to(frozenset(own))] if own else []
    for manager in manager_logins().filter(party__in=permissions.substituted) if permissions.substituted else ():
        absent = own_parties(manager)
        mine.append(_directed_to(frozenset(absent)) & Q(access=Access.ORDINARY) & ~Q(subject__in=absent))
    if not mine:
        return Document.objects.none()
    return awaiting_resolution(permissions.documents).filter(reduce(or_, mine)).exclude(subject__in=permissions.own)


@compiled(Document)
def _directed_to(parties: frozenset[int]) -> Q:
    taking_part = Participant.objects.filter(party__in=parties, document=OuterRef("pk"))
    return _directed_by(Q(party__in=parties) | _leavers()) & Q(Exists(taking_part))


def awaits_resolution(document: Document) -> bool:
    return awaiting_resolution(Document.objects.filter(pk=document.pk)).exists()


def resolvers_of(document: Document) -> list[Party]:
    """The managers in whose queue the document stands."""
    taking_part = document.participants.values("party")
    heads = Party.objects.filter(pk__in=taking_part, is_unit=True).values("manager")
    managers = manager_logins().filter(Q(party__in=taking_part) | Q(party__in=heads)).order_by("party")
    waiting = (one.party for one in managers if to_resolve(TaskPermissions(one)).filter(pk=document.pk).exists())
    return list(dict.fromkeys(waiting))


def to_answer(permissions: TaskPermissions) -> QuerySet[Document]:
    """Appeals that wait for a reply from this user: one who led the work on them, or gave it out."""
    return awaiting_reply(permissions.documents).filter(_led_by(permissions))


@compiled(Document)
def _led_by(permissions: TaskPermissions) -> Q:
    mine = permissions.is_one_of("appointed") | permissions.is_one_of("author")
    led = _has_task(mine, ~Q(state__in=Task.WITHDRAWN), parent=None, role=Task.Role.LEAD)
    return led & ~Q(subject__in=permissions.own)


def visible_tasks(user: User) -> QuerySet[Task]:
    return Task.objects.filter(TaskPermissions(user).sees())


def visible_resolutions(user: User) -> QuerySet[Resolution]:
    return Resolution.objects.filter(TaskPermissions(user).sees())


def visible_extensions(user: User) -> QuerySet[Extension]:
    return Extension.objects.filter(TaskPermissions(user).sees())


def tasks_of(permissions: TaskPermissions) -> QuerySet[Task]:
    """The open tasks on this user's desk: their own, those they stand in for, and for a clerk the unreachable."""
    return Task.objects.filter(permissions.sees(), permissions.executes(), state=Task.State.OPEN)


def reports_to_review(permissions: TaskPermissions) -> QuerySet[Task]:
    return Task.objects.filter(permissions.sees(), permissions.reviews(), state=Task.State.REPORTED)


def returned_to(permissions: TaskPermissions) -> QuerySet[Task]:
    return Task.objects.filter(permissions.sees(), permissions.controls(), state=Task.State.RETURNED)


def requests_awaiting(permissions: TaskPermissions) -> QuerySet[Extension]:
    """Requests for more time that this user can decide."""
    return Extension.objects.filter(permissions.sees(), _decided_by(permissions), state=Extension.State.ASKED)


@compiled(Extension)
def _decided_by(permissions: TaskPermissions) -> Q:
    at_work = Task.objects.filter(permissions.appointed(), Task.LIVE_WORK, document=OuterRef("document"))
    for_document = Q(task=None) & permissions.impartial() & ~Q(Exists(at_work))
    if permissions.user.role != Role.MANAGER:
        for_document &= Q(document__in=Resolution.objects.filter(author__in=permissions.substituted).values("document"))
    for_task = Exists(Task.objects.filter(permissions.reviews(), pk=OuterRef("task")))
    return (for_document | for_task) & ~Q(asked_by=permissions.party)


def _logins_near(document: Document) -> list[User]:
    """All who may have a say in the document, those who take part in it first."""
    inside = set(document.participants.values_list("party", flat=True))
    near = inside | superiors(inside)
    near |= set(substitutions_on().filter(absent__in=near).values_list("substitute", flat=True))
    logins = User.objects.filter(Q(party__in=near) | Q(role=Role.CLERK) | Q(is_custodian=True), is_active=True)
    return sorted(logins.order_by("id"), key=lambda login: login.party_id not in inside)


def decider_of(request: Extension) -> User | None:
    """Someone on whose list the request stands."""
    logins = _logins_near(request.document)
    return next((one for one in logins if requests_awaiting(TaskPermissions(one)).filter(pk=request.pk).exists()), None)


def has_reviewer(task: Task) -> bool:
    """Whether the report stands on anybody's list."""
    return any(
        reports_to_review(TaskPermissions(one)).filter(pk=task.pk).exists() for one in _logins_near(task.document)
    )


def notices_to_send(permissions: TaskPermissions) -> QuerySet[Extension]:
    """Extensions of open appeals of which the citizen has not yet been told."""
    if permissions.user.role != Role.CLERK:
        return Extension.objects.none()
    granted = Extension.objects.filter(permissions.sees(), statutory=True, state=Extension.State.GRANTED)
    return granted.filter(
        document__state=Document.State.OPEN, notice__isnull=False, notice__dispatched_at__isnull=True
    ).exclude(notice__state=Document.State.ANNULLED)


@prepared
def _task_texts(ids: Sequence[int]) -> QuerySet[Task, Any]:
    return Task.objects.filter(document__in=ids).values_list("document", "appointed__name", "text", "resolution__text")


def searchable_texts(ids: Sequence[int]) -> Iterator[tuple[int, str]]:
    return ((pk, text) for pk, *texts in _task_texts(ids) for text in texts if text)
