"""Giving out work: resolutions, delegation, reassignment and handover."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.actions.completion import mark_reopened
from dms.documents.card import add_participants
from dms.documents.models import Document, Participant, Urgency
from dms.documents.search.index import reindex
from dms.documents.visibility import can_see
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import Party, Role, User
from dms.people.permissions import own_parties, present_parties, require_role, subordinates
from dms.resolutions import permissions
from dms.resolutions.actions.closing import close
from dms.resolutions.models import Extension, Report, Resolution, Task
from dms.resolutions.notes import note
from dms.resolutions.selectors import unfinished_below
from dms.resolutions.terms import Purpose, Rules, dotted, is_appeal, require_near, set_document_term

RESOLVED = Action("resolution.written", gettext_lazy("Resolution written"))
DELEGATED = Action("task.delegated", gettext_lazy("Task passed on"))
REASSIGNED = Action("task.reassigned", gettext_lazy("Task reassigned"))
HANDED_OVER = Action("task.handed_over", gettext_lazy("Task handed over"))

MOST_ITEMS = 50
MOST_EXECUTORS = 200
UNRESOLVABLE = (Document.State.DRAFT, Document.State.ANNULLED)


@dataclass(frozen=True)
class Item:
    """One instruction. The first executor leads; the others are co-executors."""

    executors: Sequence[Party]
    text: str = ""
    # Left out, it comes from `forwarding` or `urgency`, or else is the term of what stands above.
    due_on: date | None = None
    urgency: Urgency | None = None
    co_due_on: date | None = None
    for_information: bool = False
    # The appeal is to be sent on to the competent body.
    forwarding: bool = False
    # Those to whom the lead's task is passed down at once, each under the one before.
    route: Sequence[Party] = ()


class ItemRefused(ValidationError):
    """A refusal of the item at `index`, by field."""

    def __init__(self, index: int, refusal: ValidationError) -> None:
        super().__init__(refusal.message_dict)
        self.index = index


def require_resolver(actor: User, document: Document) -> permissions.TaskPermissions:
    standing = permissions.TaskPermissions(actor)
    if not (can_see(actor, document) and standing.directs(document)):
        raise PermissionDenied(_("This is not yours to do."))
    if document.state in UNRESOLVABLE:
        raise Conflict(_("A draft or an annulled document takes no resolution."))
    return standing


@change()
def write_resolution(actor: User, document: Document, items: Sequence[Item], text: str = "") -> Resolution:
    document.refresh_from_db(fields=["state", "due_on", "access", "subject", "completed_at", "version"])
    standing = require_resolver(actor, document)
    if not 0 < len(items) <= MOST_ITEMS:
        raise ValidationError({"items": _("A resolution has from 1 to %(most)d items.") % {"most": MOST_ITEMS}})

    author = standing.principal(document) or standing.party
    written_by = standing.party if author != standing.party else None
    resolution = document.resolutions.create(
        author=author, written_by=written_by, text=note(text, "text", required=False)
    )
    giving, tasks = _Giving(standing, document, resolution.pk, author), []
    for index, item in enumerate(items):
        try:
            tasks += giving.give(item, None, index + 1)
        except ValidationError as refusal:
            raise ItemRefused(index, refusal) from None
    if document.state != Document.State.OPEN and any(task.is_work for task in tasks):
        _reopen(standing, document, tasks)
    _announce(standing, RESOLVED, document, author, tasks, resolution=resolution.pk)
    return resolution


def _reopen(standing: permissions.TaskPermissions, document: Document, tasks: Sequence[Task]) -> None:
    """New work on a closed card must not make it overdue at once. An appeal's term is the law's, and stays."""
    mark_reopened(standing.user, document)
    latest = max((task.due_on for task in tasks if task.due_on), default=None)
    if latest and document.due_on and latest > document.due_on and not is_appeal(document):
        document.extensions.create(
            state=Extension.State.GRANTED,
            reason=_("A new resolution"),
            old_due_on=document.due_on,
            new_due_on=latest,
            asked_by=standing.party,
            decided_by=standing.party,
            decided_at=timezone.now(),
        )
        set_document_term(document, latest)


@change()
def delegate_task(actor: User, task: Task, item: Item) -> list[Task]:
    """Pass work down. The task stays with its appointee, who answers for it. Returns the new tasks, the lead first."""
    standing = permissions.DELEGATE.begin(actor, task)
    children = _Giving(standing, task.document, task.resolution_id, task.appointed).give(item, task, task.item)
    _announce(standing, DELEGATED, task.document, task.appointed, children, task=task.pk)
    return children


@change()
def reassign_task(actor: User, task: Task, executor: Party) -> Task:
    """Correct the executor. The term stays; what the wrong one had passed on is cancelled."""
    standing = permissions.REASSIGN.begin(actor, task)
    _require_fit(task.document, [executor], "executor")
    if executor == task.appointed and task.state == Task.State.OPEN:
        raise ValidationError({"executor": _("%(name)s already has this task.") % {"name": executor.name}})
    displaced = [task] if task.state == Task.State.OPEN else []
    displaced += (below := unfinished_below(task))
    close(below, Task.State.CANCELLED)
    given_by = standing.party if standing.acting_for(task.author) else None
    new = _copy_for(task, executor, state=Task.State.OPEN, given_by=given_by)
    close([task], Task.State.REPLACED)
    _announce(standing, REASSIGNED, task.document, task.author, [new], displaced, task=new.pk)
    return new


@change()
def hand_over_task(actor: User, task: Task, successor: Party) -> Task:
    """Give a leaver's task to a successor as it stands: its term, its subtree, and what awaits a decision.

    Nobody opens to another a document that is closed to themselves: such work moves only among its participants.
    Returns the task that carries the work on. A returned task is with its author already, and stays as it is.
    """
    require_role(actor, Role.ADMIN, Role.MANAGER)
    task.refresh_from_db()
    if actor.role != Role.ADMIN and task.appointed_id not in subordinates(own_parties(actor)):
        raise PermissionDenied(_("This is not yours to do."))
    if not (can_see(actor, task.document) or task.document.participants.filter(party=successor).exists()):
        message = _("Work on a document that is closed to you can go only to someone who already takes part in it.")
        raise ValidationError({"successor": message})
    if not task.unfinished:
        raise Conflict(_("This task is no longer open."))
    if task.state == Task.State.RETURNED:
        return task
    _require_fit(task.document, [successor], "successor")
    if successor == task.appointed:
        raise ValidationError({"successor": _("%(name)s already has this task.") % {"name": successor.name}})
    new = _copy_for(task, successor, state=task.state, executor=task.executor, given_by=task.given_by)
    task.children.update(parent=new, author=successor)
    task.reports.filter(state=Report.State.SUBMITTED).update(task=new)
    task.extensions.filter(state=Extension.State.ASKED).update(task=new)
    close([task], Task.State.REPLACED)
    _announce(permissions.TaskPermissions(actor), HANDED_OVER, task.document, None, [new], task=new.pk)
    return new


def _copy_for(task: Task, appointed: Party, **differences: Any) -> Task:
    kept = ("document", "resolution_id", "parent_id", "level", "item", "role", "text", "author", "due_on", "urgency_id")
    same = {name: getattr(task, name) for name in kept}
    return Task.objects.create(appointed=appointed, replaces=task, **same, **differences)


def _announce(
    standing: permissions.TaskPermissions,
    action: Action,
    document: Document,
    author: Party | None,
    tasks: Sequence[Task],
    displaced: Sequence[Task] = (),
    **details: Any,
) -> None:
    """Let the new executors in, and tell each person once however many items name them."""
    appointed = list(dict.fromkeys(task.appointed for task in tasks))
    add_participants(document, [*appointed, author], Participant.Reason.WORK)
    reindex([document.pk])
    event = standing.record(action, document.pk, author, note="; ".join(one.name for one in appointed), **details)
    notify([task.appointed_id for task in (*tasks, *displaced)], event)


def _require_fit(document: Document, parties: Sequence[Party], field: str) -> None:
    if len(parties) > MOST_EXECUTORS:
        raise ValidationError({field: _("Name at most %(most)d executors.") % {"most": MOST_EXECUTORS}})
    present = present_parties().in_bulk([party.pk for party in parties])
    for party in parties:
        if party.pk not in present:
            raise ValidationError({field: _("%(name)s no longer works here.") % {"name": party.name}})
        # A unit's task goes to its head.
        if document.subject and document.subject_id in (party.pk, party.is_unit and present[party.pk].manager_id):
            message = _("The complaint is about %(name)s, so it cannot go to them or to a unit that they head.")
            raise ValidationError({field: message % {"name": document.subject.name}})


class _Giving:
    """Turns the items of one author into tasks."""

    def __init__(
        self, standing: permissions.TaskPermissions, document: Document, resolution: int, author: Party | None
    ) -> None:
        self.party, self.document, self.resolution, self.author = standing.party, document, resolution, author
        self.rules, self.today = Rules(document), timezone.localdate()

    def give(self, item: Item, parent: Task | None, number: int) -> list[Task]:
        executors = list(dict.fromkeys(item.executors))
        self._check(item, executors, parent)
        text = note(item.text, "text", required=False) or (parent.text if parent and not item.for_information else "")
        common = {"item": number, "text": text, "urgency": item.urgency}
        if item.for_information:
            tasks = [self._task(one, parent, role=Task.Role.INFORMATION, **common) for one in executors]
            return Task.objects.bulk_create(tasks)

        due_on = self._lead_due(item, parent)
        tasks = [self._task(executors[0], parent, due_on=due_on, **common)]
        if executors[1:]:
            late = _("A co-executor cannot be due after the lead (%(day)s).")
            co_due_on = self._typed(item.co_due_on, due_on, "co_due_on", late)
            co_due_on = co_due_on or self.rules.co_executor_due(self.today, due_on)
            tasks += [self._task(one, parent, role=Task.Role.CO, due_on=co_due_on, **common) for one in executors[1:]]
        above = Task.objects.bulk_create(tasks)[0]
        for party in item.route:
            above = self._task(party, above, due_on=due_on, **common)
            above.save()
            tasks.append(above)
        return tasks

    def _task(self, appointed: Party, parent: Task | None, **fields: Any) -> Task:
        author = parent.appointed if parent else self.author
        return Task(
            document=self.document,
            resolution_id=self.resolution,
            parent=parent,
            level=parent.level + 1 if parent else 1,
            author=author,
            given_by=self.party if self.party != author else None,
            appointed=appointed,
            **fields,
        )

    def _check(self, item: Item, executors: Sequence[Party], parent: Task | None) -> None:
        if not executors:
            raise ValidationError({"executors": _("Choose at least one executor.")})
        _require_fit(self.document, executors, "executors")
        _require_fit(self.document, item.route, "route")
        if parent and parent.appointed in executors:
            message = _("%(name)s already has this task.") % {"name": parent.appointed.name}
            raise ValidationError({"executors": message})
        if len({executors[0], *item.route}) <= len(item.route):
            raise ValidationError({"route": _("A route names each executor once.")})
        if item.forwarding and not is_appeal(self.document):
            raise ValidationError({"forwarding": _("Only an appeal is forwarded to the competent body.")})
        for field in ("due_on", "co_due_on", "urgency", "forwarding", "route"):
            if item.for_information and getattr(item, field):
                raise ValidationError({field: _("What is sent for information has no term and is not passed down.")})

    def _lead_due(self, item: Item, parent: Task | None) -> date | None:
        usual = limit = parent.due_on if parent else self.document.due_on
        if parent is None and limit and limit < self.today:
            # A term that has run out bounds no new item. It is inherited only while the document is still open.
            usual, limit = (limit if self.document.state == Document.State.OPEN else None), None
        late = _("The task above is due on %(day)s.") if parent else _("The document is due on %(day)s.")
        if item.due_on and item.due_on == usual:
            return usual
        if item.due_on:
            return self._typed(item.due_on, limit, "due_on", late)
        by_rule = None
        if item.forwarding and (forwarding := self.rules.legal(Purpose.APPEAL_FORWARDING)):
            by_rule = forwarding.due_on
        elif item.urgency or usual is None:
            by_rule = self.rules.work_due(self.today, item.urgency)
        return min(by_rule, limit or by_rule) if by_rule else usual

    def _typed(self, day: date | None, limit: date | None, field: str, too_late: str) -> date | None:
        if day and day != limit:
            require_near(day, field)
            if limit and day > limit:
                raise ValidationError({field: too_late % {"day": dotted(limit)}})
            if day < self.today:
                raise ValidationError({field: _("This day has passed.")})
        return day
