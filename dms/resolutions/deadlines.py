"""Which rule sets a deadline, and what it comes to."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.models import Document, Journal, Urgency
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import User
from dms.resolutions.models import Extension, Task, Term, TermRule
from dms.resolutions.permissions import TaskPermissions
from dms.resolutions.selectors import depth_first, lead_of
from dms.resolutions.workdays import DAY, FURTHEST_YEARS, Calendar, is_known

DEADLINE_REVISED = Action("term.revised", gettext_lazy("Deadline revised"))

Purpose = TermRule.Purpose


def dotted(day: date) -> str:
    return f"{day:%d.%m.%Y}"


def is_appeal(document: Document) -> bool:
    return document.journal.type == Journal.Type.APPEALS


def require_near(day: date, field: str) -> None:
    if day.year > timezone.localdate().year + FURTHEST_YEARS:
        raise ValidationError({field: _("This date is too far ahead.")})


class DeadlineRules:
    """The office's rules as they bear on one document. An administrator may delete any, hence the Nones."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.registered_on = timezone.localdate(document.registered_at)
        self.calendar = Calendar()

    @cached_property
    def _rules(self) -> list[TermRule]:
        return sorted(TermRule.objects.all(), key=lambda rule: [wanted is None for wanted in rule.conditions])

    def rule(self, purpose: str, urgency: Urgency | None = None) -> TermRule | None:
        """The most particular rule that fits. An item's `urgency` replaces the document's."""
        case = (urgency.pk if urgency else self.document.urgency_id, self.document.kind_id, self.document.journal_id)
        for rule in self._rules:
            fits = all(wanted in (None, given) for wanted, given in zip(rule.conditions, case, strict=True))
            if rule.purpose == purpose and fits:
                return rule
        return None

    def count(self, rule: TermRule | None, start: date) -> Term | None:
        if rule is None:
            return None
        end = self.calendar.end(rule, start)
        return Term(
            document_id=self.document.pk,
            rule=rule.name,
            length=rule.length,
            unit=rule.unit,
            first_day_counts=rule.first_day_counts,
            shift=rule.shift,
            starts_on=start,
            ends_on=end,
            due_on=self.calendar.moved(end, rule.shift, start),
        )

    def legal(self, purpose: str = Purpose.APPEAL_REPLY) -> Term | None:
        """What the law allows an appeal from its registration; None for any other document."""
        return self.count(self.rule(purpose), self.registered_on) if is_appeal(self.document) else None

    def registration(self) -> Term | None:
        """By when an appeal had to be registered."""
        received = self.document.received_on
        if received is None or not is_known(received.year) or not is_appeal(self.document):
            return None
        return self.count(self.rule(Purpose.APPEAL_REGISTRATION), received)

    def document_deadline(self) -> Term | None:
        if self.document.journal.type == Journal.Type.OUTGOING:
            return None
        rule, legal = self.rule(Purpose.WORK), self.legal()
        is_order = self.document.journal.is_own and self.document.kind and self.document.kind.gives_orders
        if is_order and not (rule and (rule.kind_id or rule.urgency_id)):
            return None
        if legal and not (rule and rule.urgency_id):
            return legal
        # Urgency may shorten an appeal's time, and never lengthens it.
        counted = [one for one in (legal, self.count(rule, self.registered_on)) if one]
        return min(counted, key=lambda one: one.due_on, default=None)

    def work_deadline(self, start: date, urgency: Urgency | None = None) -> date | None:
        rule = self.rule(Purpose.WORK, urgency)
        return self.calendar.due(rule, start) if rule else None

    def co_executor_deadline(self, start: date, lead_due: date | None) -> date | None:
        rule = self.rule(Purpose.CO_EXECUTOR)
        if rule is None or lead_due is None or lead_due <= start:
            return lead_due
        end = start + DAY * max(1, (lead_due - start).days * rule.length // 100)
        return min(lead_due, self.calendar.moved(end, rule.shift, start))

    def require_working_day(self, day: date, field: str) -> None:
        """Of a typed deadline, unless the office's rule leaves deadlines on days off."""
        rule = self.rule(Purpose.WORK)
        if rule and (nearest := self.calendar.moved(day, rule.shift, timezone.localdate())) != day:
            message = _("%(day)s is a day off. Choose a working day, such as %(nearest)s.")
            raise ValidationError({field: message % {"day": dotted(day), "nearest": dotted(nearest)}})


def statutory_extension(document: Document) -> Extension | None:
    return document.extensions.filter(statutory=True, state=Extension.State.GRANTED).first()


@change()
def apply_deadline(actor: User, document: Document) -> None:
    """A step of registration: check the deadline that was typed, or set one by the rules."""
    rules = DeadlineRules(document)
    if document.due_on:
        legal = rules.legal()
        _check_typed(document.due_on, legal.due_on if legal else None)
    else:
        _set_by_rules(document, rules)


@change()
def revise_deadline(actor: User, document: Document, previous_due_on: date | None) -> None:
    """A step of correction, after the card is saved. A deadline that the rules had set follows them again."""
    rules, typed = DeadlineRules(document), document.due_on
    extended, counted = statutory_extension(document), Term.objects.filter(document=document)
    if typed and typed != previous_due_on:
        latest = extended.new_due_on if extended else legal.due_on if (legal := rules.legal()) else None
        _check_typed(typed, latest)
        counted.delete()
    elif typed is None and extended:
        document.due_on = extended.new_due_on
        document.save(update_fields=["due_on"])
    elif typed is None or counted.filter(due_on=typed).exists():
        counted.delete()
        _set_by_rules(document, rules)

    if document.due_on is None or document.due_on == previous_due_on:
        return
    moved = move_tasks(document, None, previous_due_on, document.due_on, TaskPermissions(actor).held_tasks(document))
    record_corrections(document, moved)
    if moved or document.due_on != typed:
        event = DEADLINE_REVISED.record(actor, document.pk, note=dotted(document.due_on))
        notify([task.appointed_id for task, _old in moved], event)


def _check_typed(due_on: date, latest: date | None) -> None:
    require_near(due_on, "due_on")
    if latest and due_on > latest:
        message = _("This appeal must be answered by %(day)s. A later date takes an extension, given by a manager.")
        raise ValidationError({"due_on": message % {"day": dotted(latest)}})


def _set_by_rules(document: Document, rules: DeadlineRules) -> None:
    counted = rules.document_deadline()
    document.due_on = counted.due_on if counted else None
    document.save(update_fields=["due_on"])
    if counted:
        counted.save(force_insert=True)


def set_deadline(document: Document, due_on: date) -> None:
    # A form opened before this must not put the old deadline back unawares.
    document.due_on, document.version = due_on, document.version + 1
    document.save(update_fields=["due_on", "version"])


def move_tasks(
    document: Document, top: Task | None, old: date | None, new: date, actors_own: Iterable[Task] = ()
) -> list[tuple[Task, date]]:
    """After the deadline of `top`, or of the document, went from `old` to `new`: the tasks that moved, with old dates.

    Unfinished tasks that shared the deadline go on sharing it, but nobody gives their own task time this way.
    None stays due after the task above, nor a co-executor after the lead.
    """
    moved, limits = [], {top.pk if top else None: new}
    leads_first = document.tasks.filter(state__in=Task.UNFINISHED).order_by("-role", "id")
    for task in depth_first(leads_first, top):
        limit, lead = limits[task.parent_id], lead_of(task)
        if lead and lead.due_on:
            limit = min(limit, limits.get(lead.pk, lead.due_on))
        follows = task.due_on == old and task not in actors_own
        limits[task.pk] = due_on = limit if follows else min(task.due_on or limit, limit)
        if task.due_on and due_on != task.due_on:
            moved.append((task, task.due_on))
            task.due_on = due_on
    Task.objects.bulk_update([task for task, _old in moved], ["due_on"])
    return moved


def record_corrections(document: Document, moved: list[tuple[Task, date]]) -> None:
    """Every deadline that moves gets a row of its own, so that a report can tell what it was on any day."""
    for task, old in moved:
        document.extensions.create(
            task=task,
            state=Extension.State.GRANTED,
            correction=True,
            old_due_on=old,
            new_due_on=task.due_on or old,
            decided_at=timezone.now(),
        )
