"""Steps of leaving that move work. The caller checks permission.

An administrator moves confidential work without seeing it, so nothing here names it in a refusal.
"""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.documents.card import add_participants
from dms.documents.models import Access, Document, Participant
from dms.documents.visibility import can_see, visible_to
from dms.history.changes import Action
from dms.notices.sending import notify
from dms.people.models import Party, User, operator
from dms.people.roles import own_parties
from dms.resolutions.assigning import hand_over_task
from dms.resolutions.models import Task
from dms.resolutions.tree import visible_tasks

PASSED_ON = Action("staffing.passed_on", gettext_lazy("Passed on by an administrator when an employee left"))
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
    carried_on = []
    for task in held_tasks(operator(), employee):
        if task.pk not in seen:
            carried_on.append(_hand_over_unseen(actor, task, _needed(successor)))
            continue
        receiver = chosen.get(task.pk) or _needed(successor)
        try:
            carried_on.append(hand_over_task(actor, task, receiver))
        except ValidationError as refusal:
            raise ValidationError({task_field(task.pk): refusal.messages}) from None
    return [task.pk for task in carried_on]


def _hand_over_unseen(actor: User, task: Task, successor: Party) -> Task:
    """To the successor or, when the complaint is about them, back to those who gave the task."""
    admin = own_parties(actor)
    for receiver in (successor, task.author, task.document.registrar, task.appointed.manager):
        if receiver is None or receiver.pk in admin:
            continue
        try:
            new = hand_over_task(operator(), task, receiver)
        except ValidationError:
            continue
        PASSED_ON.record(actor, task.document_id, note=receiver.name)
        return new
    raise ValidationError({"successor": _("This successor cannot take all the work. Choose another.")})


def pass_on_documents(actor: User, employee: Party, successor: Party | None) -> list[int]:
    """Let the successor into the documents that would otherwise wait for the leaver. Returns their ids."""
    tasks = Task.objects.filter(document=OuterRef("pk"))
    parts = Participant.objects.filter(party=employee)
    waiting = Q(Exists(tasks.filter(author=employee, state__in=Task.UNFINISHED)))
    waiting |= Q(pk__in=parts.filter(reason=Participant.Reason.ADDRESSEE).values("document")) & Q(
        ~Exists(tasks), state=Document.State.OPEN
    )
    written = parts.filter(reason=Participant.Reason.REGISTRAR).values("document")
    # Clerks see ordinary cards and drafts in any case.
    waiting |= Q(pk__in=written) & ~Q(access=Access.ORDINARY)
    documents = visible_to(operator()).filter(waiting, state__in=[Document.State.OPEN, Document.State.DRAFT])
    opened = []
    for document in documents:
        receiver = _needed(successor)
        if document.subject_id != receiver.pk and not document.participants.filter(party=receiver).exists():
            add_participants(document, [receiver], Participant.Reason.GRANTED)
            notify([receiver.pk], PASSED_ON.record(actor, document.pk, note=receiver.name))
            opened.append(document.pk)
    return opened


def take_back(actor: User, employee: Party, successor: Party | None, tasks: list[int], documents: list[int]) -> None:
    """Undo the two steps above. Work that has been finished or reassigned since stays where it is."""
    for task in Task.objects.filter(pk__in=tasks, state__in=HELD).select_related("document"):
        if can_see(actor, task.document):
            hand_over_task(actor, task, employee)
        else:
            hand_over_task(operator(), task, employee)
            TAKEN_BACK.record(actor, task.document_id, note=employee.name)
    Participant.objects.filter(document__in=documents, party=successor, reason=Participant.Reason.GRANTED).delete()
    if documents:
        TAKEN_BACK.record_each(actor, Document.objects.filter(pk__in=documents))
