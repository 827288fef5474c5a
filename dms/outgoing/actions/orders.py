"""Giving out the items of an order or of minutes, and issuing those that repeat."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.actions.completion import mark_reopened
from dms.documents.models import Access, Document, Participant
from dms.history.actions import Action
from dms.jobs.kinds import Progress, unwatched
from dms.notices.actions import notify
from dms.outgoing.models import RepeatingItem
from dms.outgoing.selectors.approval import signature_of
from dms.outgoing.selectors.orders import is_cancelled, is_order, repeats_of
from dms.people.models import Party, User, operator
from dms.resolutions.actions.assignments import Item, ItemRefused, record_resolution, write_resolution
from dms.resolutions.deadlines import DeadlineRules, Purpose, require_near
from dms.resolutions.models import Period, Resolution, Task
from dms.resolutions.permissions import TaskPermissions, require, require_resolver
from dms.resolutions.selectors import item_tasks
from dms.resolutions.workdays import DAY
from dms.staffing.models import Departure

REPEATS = Action("item.repeats", gettext_lazy("An item will repeat"))
ENDED = Action("item.repeats_ended", gettext_lazy("An item no longer repeats"))

Ending = RepeatingItem.Ending


@dataclass(frozen=True)
class OrderItem:
    executors: Sequence[Party]
    text: str = ""
    # Of a repeating item, the first deadline. It may be a day off, as the later ones are counted from it.
    due_on: date | None = None
    repeat: str = ""
    until: date | None = None


@change()
def assign_items(actor: User, order: Document, items: Sequence[OrderItem]) -> Resolution:
    order.refresh_from_db()
    require_resolver(actor, order)
    if not is_order(order):
        raise Conflict(_("Only an order or minutes has such items. Write a resolution."))
    if is_cancelled(order):
        raise Conflict(_("This document has been cancelled."))
    plain = []
    for index, item in enumerate(items):
        try:
            plain.append(Item(item.executors, item.text, _first_deadline(order, item)))
        except ValidationError as refusal:
            raise ItemRefused(index, refusal) from None
    signature = signature_of(order)
    signer = _in_office(signature.signer, order) if signature else None
    resolution = write_resolution(actor, order, plain, signer=signer)
    for item, lead in zip(items, resolution.tasks.filter(role=Task.Role.LEAD).order_by("item"), strict=True):
        if item.repeat and item.due_on:
            repeating = RepeatingItem(task=lead, period=item.repeat, first_due_on=item.due_on, until=item.until)
            repeating.schedule()
            repeating.save()
            REPEATS.record(actor, order.pk, note=str(repeating), period=item.repeat, until=item.until)
    return resolution


def _first_deadline(order: Document, item: OrderItem) -> date | None:
    if not item.repeat:
        if item.until:
            raise ValidationError({"until": _("Only a repeating item has a last day.")})
        return item.due_on
    if item.due_on is None or item.due_on < timezone.localdate():
        raise ValidationError({"due_on": _("Give the first deadline, from today on. The rest are counted from it.")})
    require_near(item.due_on, "due_on")
    if item.until and item.until < item.due_on:
        raise ValidationError({"until": _("This is before the first deadline.")})
    if order.due_on and not (item.until and item.until <= order.due_on):
        message = _("The document is due on %(day)s, so its repeats must end by then.")
        raise ValidationError({"until": message % {"day": f"{order.due_on:%d.%m.%Y}"}})
    return _working_day(order, item.due_on)


def _working_day(order: Document, day: date) -> date:
    rules = DeadlineRules(order)
    rule = rules.rule(Purpose.WORK)
    return rules.calendar.moved(day, rule.shift if rule else Period.Shift.BACK, timezone.localdate())


def due_repeats() -> QuerySet[RepeatingItem]:
    return RepeatingItem.objects.filter(next_on__lte=timezone.localdate())


def issue_repeats(progress: Progress = unwatched) -> None:
    """Also those that were missed while Dyak was stopped."""
    while _issue_next():
        pass


@change()
def _issue_next() -> bool:
    """The tasks and the count of repeats are one change, so each is issued once whatever is interrupted."""
    repeating = due_repeats().order_by("next_on", "id").first()
    if repeating is None:
        return False
    order, executors = repeating.task.document, _next_executors(repeating.task)
    if is_cancelled(order):
        _end(operator(), repeating, Ending.CANCELLED)
    elif not executors:
        _hand_back(repeating, Ending.NOBODY)
    else:
        try:
            _issue(repeating, order, executors)
        except ValidationError as refusal:
            _hand_back(repeating, Ending.STOPPED, " ".join(refusal.messages))
    return True


@change()
def _issue(repeating: RepeatingItem, order: Document, executors: list[Party]) -> None:
    today, latest = timezone.localdate(), repeating.task
    # Nobody is overdue with a repeat that came late.
    due_on = _working_day(order, max(repeating.due_on(repeating.issued), today + DAY))
    if order.due_on and order.due_on >= today:
        due_on = min(due_on, order.due_on)
    author = latest.author and (_in_office(latest.author, order) or latest.author)
    resolution = record_resolution(TaskPermissions(operator()), order, author, [Item(executors, latest.text, due_on)])
    repeating.task, repeating.issued = resolution.tasks.get(role=Task.Role.LEAD), repeating.issued + 1
    repeating.schedule()
    repeating.save()


def on_report_accepted(sender: Any, task: Task, **signal: Any) -> None:
    """An order that still has repeats is not complete. When its work runs out, the nearest one is issued early."""
    order = task.document
    if not is_order(order) or order.tasks.filter(Task.LIVE_WORK).exists() or is_cancelled(order):
        return
    for repeating in repeats_of(order).exclude(next_on=None).order_by("next_on", "id"):
        # One that cannot be issued is handed back on its own day.
        with suppress(ValidationError):
            _issue(repeating, order, _next_executors(repeating.task))
            break


def _next_executors(latest: Task) -> list[Party]:
    """Those who held the latest repeat in the end, or their successors. Nobody, if the lead has none."""
    tasks = item_tasks(latest).filter(Task.WORK, parent=None).exclude(state=Task.State.REPLACED).order_by("-role", "id")
    parties = [_in_office(task.appointed, latest.document) for task in tasks]
    return [one for one in parties if one] if parties and parties[0] else []


def _in_office(party: Party, order: Document) -> Party | None:
    """A leaver's successor gets a restricted order only if already let into it."""
    current, passed = party, set()
    while current.has_left:
        passed.add(current)
        departure = Departure.objects.filter(employee=current).first()
        if departure is None or departure.successor is None or departure.successor in passed:
            return None
        current = departure.successor
    is_shut_out = order.access != Access.ORDINARY and not Participant.objects.filter(document=order, party=current)
    return None if is_shut_out else current


def _hand_back(repeating: RepeatingItem, ending: Ending, reason: str = "") -> None:
    """The order is open again, so that it waits in plain sight for a new resolution."""
    _end(operator(), repeating, ending, reason)
    if (order := Document.objects.get(pk=repeating.task.document_id)).state != Document.State.OPEN:
        mark_reopened(operator(), order)


def _end(actor: User, repeating: RepeatingItem, ending: Ending, reason: str = "") -> None:
    repeating.end(ending)
    repeating.save()
    task = repeating.task
    event = ENDED.record(actor, task.document_id, note=f"{repeating} ({reason or ending.label})", ending=ending)
    notify([task.author_id, task.appointed_id, task.document.registrar_id], event)


def can_stop_repeats(user: User, repeating: RepeatingItem) -> bool:
    """Whoever directs the order, but not the item's own executor."""
    permissions, task = TaskPermissions(user), repeating.task
    executors = item_tasks(task).filter(Task.WORK, parent=None).exclude(state=Task.State.REPLACED)
    own = executors.filter(appointed__in=permissions.own | permissions.substituted).exclude(author__in=permissions.own)
    return permissions.can_resolve(task.document) and not own.exists()


@change()
def stop_repeats(actor: User, repeating: RepeatingItem) -> None:
    """The tasks that have been issued stay."""
    repeating = RepeatingItem.objects.get(pk=repeating.pk)
    require_resolver(actor, repeating.task.document)
    require(can_stop_repeats(actor, repeating))
    if repeating.next_on is None:
        raise Conflict(_("This item no longer repeats."))
    _end(actor, repeating, Ending.STOPPED)


def on_card_closed(sender: Any, actor: User, document: Document, **signal: Any) -> None:
    for repeating in repeats_of(document).exclude(next_on=None):
        _end(actor, repeating, Ending.STOPPED)
