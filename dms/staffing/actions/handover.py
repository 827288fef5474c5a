"""Steps of leaving that move work. The caller checks permission.

An administrator does not see confidential work, so nothing here lets anyone new into it or names it in a refusal.
"""

from collections.abc import Mapping
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.documents.card import add_participants
from dms.documents.models import Access, Document, Participant
from dms.documents.visibility import visible_to
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import Party, Role, User, operator
from dms.resolutions.actions.assignments import hand_over_task
from dms.resolutions.models import Task
from dms.resolutions.permissions import attended, to_tell_above
from dms.resolutions.selectors import visible_tasks

PASSED_ON = Action("staffing.passed_on", gettext_lazy("Passed on by an administrator when an employee left"))
LEFT_BEHIND = Action("staffing.left_behind", gettext_lazy("The executor has left: the task needs another"))
TAKEN_BACK = Action("staffing.taken_back", gettext_lazy("Given back: the leaving was undone"))

# A returned task is with its author already.
HELD = (Task.State.OPEN, Task.State.REPORTED)


def held_tasks(user: User, employee: Party) -> QuerySet[Task]:
    """The employee's unfinished tasks that this user can see."""
    return visible_tasks(user).filter(appointed=employee, state__in=HELD).select_related("document")


def task_field(task_id: int) -> str:
    """The name under which a refusal about one task is given."""
    return f"task_{task_id}"


def _needed(successor: Party | None) -> Party:
    if successor is None:
        raise ValidationError({"successor": _("There is work to pass on. Choose a successor.")})
    return successor


def hand_over_tasks(actor: User, employee: Party, successor: Party | None, chosen: Mapping[int, Party]) -> list[int]:
    """Returns the ids of the tasks that carry the work on."""
    seen = set(held_tasks(actor, employee).values_list("id", flat=True))
    if not chosen.keys() <= seen:
        raise ValidationError({"tasks": _("One of these tasks is not among the employee's unfinished ones.")})
    carried_on: list[Task | None] = []
    for task in held_tasks(operator(), employee):
        if task.pk not in seen:
            carried_on.append(_hand_over_unseen(actor, task, successor))
            continue
        receiver = chosen.get(task.pk) or _needed(successor)
        try:
            carried_on.append(hand_over_task(actor, task, receiver))
        except ValidationError as refusal:
            raise ValidationError({task_field(task.pk): refusal.messages}) from None
    return [task.pk for task in carried_on if task]


def _hand_over_unseen(actor: User, task: Task, successor: Party | None) -> Task | None:
    """To the successor if they are in the document already, or else back to the author, who can reassign it.

    Failing both it stays where it is, which puts it on the list of the clerk who registered the document.
    """
    for receiver in filter(None, (successor, attended().filter(pk=task.author_id or 0).first())):
        with suppress(ValidationError):
            return hand_over_task(actor, task, receiver)
    notify([*to_tell_above(task), task.document.registrar_id], LEFT_BEHIND.record(actor, task.document_id))
    return None


def pass_on_documents(actor: User, employee: Party, successor: Party | None) -> list[int]:
    """Let the successor into what waits for the leaver, as far as the actor sees it. Returns the documents' ids."""
    tasks = Task.objects.filter(document=OuterRef("pk"))
    addressed = Participant.objects.filter(party=employee, reason=Participant.Reason.ADDRESSEE).values("document")
    waiting = Q(Exists(tasks.filter(author=employee, state__in=Task.UNFINISHED)))
    waiting |= Q(~Exists(tasks), pk__in=addressed)
    documents = visible_to(actor).filter(waiting, state=Document.State.OPEN)
    opened = []
    for document in documents:
        receiver = _needed(successor)
        if document.subject_id != receiver.pk and not document.participants.filter(party=receiver).exists():
            add_participants(document, [receiver], Participant.Reason.GRANTED)
            notify([receiver.pk], PASSED_ON.record(actor, document.pk, note=receiver.name))
            opened.append(document.pk)
    return opened


def custodian_is_needed() -> bool:
    """Whether a closed document is in progress with no clerk or manager left who can see it and give it out."""
    logins = User.objects.filter(is_active=True)
    deciders = logins.filter(role__in=[Role.CLERK, Role.MANAGER]).values("party")
    is_decider = Q(party__in=deciders) | Q(party__is_unit=True, party__manager__in=deciders)
    inside = Participant.objects.filter(is_decider, document=OuterRef("pk"))
    closed = visible_to(operator()).filter(state=Document.State.OPEN).exclude(access=Access.ORDINARY)
    return not logins.filter(is_custodian=True).exists() and closed.exclude(Exists(inside)).exists()


def take_back(actor: User, employee: Party, successor: Party | None, tasks: list[int], documents: list[int]) -> None:
    """Undo the handover. Work that has been finished or reassigned since stays where it is."""
    for task in Task.objects.filter(pk__in=tasks, state__in=HELD).select_related("document"):
        hand_over_task(actor, task, employee)
    Participant.objects.filter(document__in=documents, party=successor, reason=Participant.Reason.GRANTED).delete()
    if documents:
        TAKEN_BACK.record_each(actor, Document.objects.filter(pk__in=documents))
