"""Giving out work: resolutions and delegation."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.actions.completion import mark_reopened
from dms.documents.card import add_participants
from dms.documents.models import Document, Participant, Urgency
from dms.documents.search.index import reindex
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import Party, User
from dms.resolutions.deadlines import DeadlineRules, Purpose, dotted, is_appeal, require_near, set_deadline
from dms.resolutions.models import MOST_TASK_LEVELS, MOST_TASKS, DraftResolution, Extension, Resolution, Task
from dms.resolutions.permissions import WORK, TaskPermissions, require_resolver
from dms.resolutions.validators import clean_note, validate_downwards, validate_executors, validate_new_to_item

RESOLVED = Action("resolution.written", gettext_lazy("Resolution written"))
DELEGATED = Action("task.delegated", gettext_lazy("Task passed on"))

MOST_ITEMS = 50


@dataclass(frozen=True)
class Item:
    """One instruction. The first executor leads; the others are co-executors."""

    executors: Sequence[Party]
    text: str = ""
    # Left out, it comes from `forwarding` or `urgency`, or else is the deadline of what stands above.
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


@change()
def write_resolution(
    actor: User, document: Document, items: Sequence[Item], text: str = "", *, signer: Party | None = None
) -> Resolution:
    """Items that a clerk copies from an order are its `signer`'s."""
    document.refresh_from_db(fields=["state", "due_on", "access", "subject", "completed_at", "destroyed_at", "version"])
    permissions = require_resolver(actor, document)
    if not 0 < len(items) <= MOST_ITEMS:
        raise ValidationError({"items": _("A resolution has from 1 to %(most)d items.") % {"most": MOST_ITEMS}})
    author = permissions.principal(document) or signer or permissions.party
    return record_resolution(permissions, document, author, items, text)


def record_resolution(
    permissions: TaskPermissions, document: Document, author: Party | None, items: Sequence[Item], text: str = ""
) -> Resolution:
    """A step of other changes. The caller checks permission."""
    written_by = permissions.party if author != permissions.party else None
    resolution = document.resolutions.create(
        author=author, written_by=written_by, text=clean_note(text, "text", required=False)
    )
    builder, tasks = _TaskBuilder(permissions, document, resolution.pk, author), []
    for index, item in enumerate(items):
        try:
            tasks += builder.build(item, None, index + 1)
        except ValidationError as refusal:
            raise ItemRefused(index, refusal) from None
    DraftResolution.objects.filter(document=document).delete()
    if document.state != Document.State.OPEN and any(task.is_work for task in tasks):
        _reopen(permissions, document, tasks)
    announce_tasks(permissions, RESOLVED, document, author, tasks, resolution=resolution.pk)
    return resolution


def validate_item(permissions: TaskPermissions, document: Document, item: Item) -> None:
    """Refuse what a resolution would be refused for."""
    _TaskBuilder(permissions, document, 0, None).check(item)


def _reopen(permissions: TaskPermissions, document: Document, tasks: Sequence[Task]) -> None:
    """New work on a closed card must not make it overdue at once. An appeal's deadline is the law's, and stays."""
    mark_reopened(permissions.user, document)
    latest = max((task.due_on for task in tasks if task.due_on), default=None)
    if latest and document.due_on and latest > document.due_on and not is_appeal(document):
        document.extensions.create(
            state=Extension.State.GRANTED,
            reason=_("A new resolution"),
            old_due_on=document.due_on,
            new_due_on=latest,
            asked_by=permissions.party,
            decided_by=permissions.party,
            decided_at=timezone.now(),
        )
        set_deadline(document, latest)


@change()
def delegate_task(actor: User, task: Task, item: Item) -> Task:
    """Pass work down. The task stays with its appointee, who answers for it. Returns the new lead's task."""
    permissions = WORK.check(actor, task)
    children = _TaskBuilder(permissions, task.document, task.resolution_id, task.appointed).build(item, task, task.item)
    announce_tasks(permissions, DELEGATED, task.document, task.appointed, children, task=task.pk)
    return children[0]


def announce_tasks(
    permissions: TaskPermissions,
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
    event = permissions.record(action, document.pk, author, note="; ".join(one.name for one in appointed), **details)
    notify([task.appointed_id for task in (*tasks, *displaced)], event)


class _TaskBuilder:
    """Turns the items of one author into tasks."""

    def __init__(self, permissions: TaskPermissions, document: Document, resolution: int, author: Party | None) -> None:
        self.party, self.document, self.resolution, self.author = permissions.party, document, resolution, author
        self.rules, self.today = DeadlineRules(document), timezone.localdate()

    def build(self, item: Item, parent: Task | None, number: int) -> list[Task]:
        executors = list(dict.fromkeys(item.executors))
        self._validate(item, executors, parent)
        text = clean_note(item.text, "text", required=False) or (
            parent.text if parent and not item.for_information else ""
        )
        common = {"item": number, "text": text, "urgency": item.urgency}
        if item.for_information:
            tasks = [self._task(one, parent, role=Task.Role.INFORMATION, **common) for one in executors]
            return Task.objects.bulk_create(tasks)

        due_on = self._lead_deadline(item, parent)
        tasks = [self._task(executors[0], parent, due_on=due_on, **common)]
        if executors[1:]:
            late = _("A co-executor cannot be due after the lead (%(day)s).")
            co_due_on = self._typed(item.co_due_on, due_on, "co_due_on", late)
            co_due_on = co_due_on or self.rules.co_executor_deadline(self.today, due_on)
            tasks += [self._task(one, parent, role=Task.Role.CO, due_on=co_due_on, **common) for one in executors[1:]]
        above = Task.objects.bulk_create(tasks)[0]
        for party in item.route:
            validate_downwards(above, [party], "route")
            above = self._task(party, above, due_on=due_on, **common)
            above.save()
            tasks.append(above)
        return tasks

    def check(self, item: Item) -> None:
        self._validate(item, list(dict.fromkeys(item.executors)), None)
        self._lead_deadline(item, None)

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

    def _validate(self, item: Item, executors: Sequence[Party], parent: Task | None) -> None:
        if not executors:
            raise ValidationError({"executors": _("Choose at least one executor.")})
        for field, parties in (("executors", executors), ("route", item.route)):
            validate_executors(self.document, parties, field)
            if parent:
                validate_new_to_item(parent, parties, field, for_information=item.for_information)
        if not item.for_information:
            validate_downwards(parent, executors, "executors")
        if len({*executors, *item.route}) < len(executors) + len(item.route):
            raise ValidationError({"route": _("A route names each executor once.")})
        if (parent.level if parent else 0) + len(item.route) >= MOST_TASK_LEVELS:
            raise ValidationError(
                {"executors": _("Work goes down at most %(most)d levels.") % {"most": MOST_TASK_LEVELS}}
            )
        if self.document.tasks.count() + len(executors) + len(item.route) > MOST_TASKS:
            raise ValidationError({"executors": _("A document has at most %(most)d tasks.") % {"most": MOST_TASKS}})
        if item.forwarding and not is_appeal(self.document):
            raise ValidationError({"forwarding": _("Only an appeal is forwarded to the competent body.")})
        for field in ("due_on", "co_due_on", "urgency", "forwarding", "route"):
            if item.for_information and getattr(item, field):
                raise ValidationError(
                    {field: _("What is sent for information has no deadline and is not passed down.")}
                )

    def _lead_deadline(self, item: Item, parent: Task | None) -> date | None:
        usual = limit = parent.due_on if parent else self.document.due_on
        if parent is None and limit and limit < self.today:
            # A deadline that has run out bounds no new item. It is inherited only while the document is still open.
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
            by_rule = self.rules.work_deadline(self.today, item.urgency)
        return min(by_rule, limit or by_rule) if by_rule else usual

    def _typed(self, day: date | None, limit: date | None, field: str, too_late: str) -> date | None:
        if day and day != limit:
            require_near(day, field)
            if limit and day > limit:
                raise ValidationError({field: too_late % {"day": dotted(limit)}})
            if day < self.today:
                raise ValidationError({field: _("This day has passed.")})
            self.rules.require_working_day(day, field)
        return day
