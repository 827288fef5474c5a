"""Steps of leaving that move work. The caller checks permission.

An administrator does not see confidential work, so nothing here lets anyone new into it or names it in a refusal.
"""

from collections.abc import Mapping
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.documents.card import add_participants
from dms.documents.models import Document, Participant
from dms.documents.visibility import visible_to
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import Party, User, operator
from dms.resolutions.actions.reassignment import hand_over_task, restore_task
from dms.resolutions.models import Task
from dms.resolutions.permissions import complained_of, reachable_parties
from dms.resolutions.selectors import item_tasks, reviewers_to_notify, waiting_for
from dms.staffing.selectors import HELD, held_tasks

PASSED_ON = Action("staffing.passed_on", gettext_lazy("Passed on by an administrator when an employee left"))
LEFT_BEHIND = Action("staffing.left_behind", gettext_lazy("The executor has left: the task needs another"))
TAKEN_BACK = Action("staffing.taken_back", gettext_lazy("Given back: the leaving was undone"))


def task_field(task_id: int) -> str:
    """The name under which a refusal about one task is given."""
    return f"task_{task_id}"


def _require_successor(successor: Party | None) -> Party:
    if successor is None:
        raise ValidationError({"successor": _("There is work to pass on. Choose a successor.")})
    return successor


def hand_over_tasks(actor: User, employee: Party, successor: Party | None, chosen: Mapping[int, Party]) -> list[int]:
    """Returns the ids of the tasks that this made or ended."""
    seen = set(held_tasks(actor, employee).values_list("id", flat=True))
    if not chosen.keys() <= seen:
        raise ValidationError({"tasks": _("One of these tasks is not among the employee's unfinished ones.")})
    changed: set[int] = set()
    for task in held_tasks(operator(), employee):
        before = _unfinished_on_item(task)
        try:
            if task.pk in seen:
                hand_over_task(actor, task, chosen.get(task.pk) or _require_successor(successor))
            else:
                _hand_over_unseen(actor, task, successor)
        except ValidationError as refusal:
            field = task_field(task.pk) if successor or task.pk in chosen else "successor"
            raise ValidationError({field: refusal.messages}) from None
        changed |= before ^ _unfinished_on_item(task)
    return sorted(changed)


def _unfinished_on_item(task: Task) -> set[int]:
    return set(item_tasks(task).filter(state__in=Task.UNFINISHED).values_list("id", flat=True))


def _hand_over_unseen(actor: User, task: Task, successor: Party | None) -> None:
    """To the successor if they are in the document already, or else back to the author, who can reassign it.

    Failing both it stays where it is, which puts it on the list of the clerk who registered the document.
    """
    for receiver in filter(None, (successor, reachable_parties().filter(pk=task.author_id or 0).first())):
        with suppress(ValidationError):
            hand_over_task(actor, task, receiver)
            return
    notify([*reviewers_to_notify(task), task.document.registrar_id], LEFT_BEHIND.record(actor, task.document_id))


def pass_on_documents(actor: User, employee: Party, successor: Party | None) -> list[int]:
    """Let the successor into what waits for the leaver, as far as the actor sees it. Returns the documents' ids."""
    opened = []
    for document in waiting_for(employee, visible_to(actor)):
        receiver = _require_successor(successor)
        if receiver.pk not in complained_of(document) and not document.participants.filter(party=receiver).exists():
            add_participants(document, [receiver], Participant.Reason.GRANTED)
            notify([receiver.pk], PASSED_ON.record(actor, document.pk, note=receiver.name))
            opened.append(document.pk)
    return opened


def take_back(actor: User, employee: Party, successor: Party | None, tasks: list[int], documents: list[int]) -> None:
    """Undo the handover. Work that has been finished or reassigned since stays where it is."""
    changed = Task.objects.filter(pk__in=tasks).select_related("document")
    merged = list(changed.filter(~Exists(Task.objects.filter(replaces=OuterRef("pk"))), state=Task.State.REPLACED))
    for task in changed.filter(state__in=HELD):
        with suppress(ValidationError):
            hand_over_task(actor, task, employee)
    for task in merged:
        with suppress(ValidationError):
            restore_task(actor, task)
    Participant.objects.filter(document__in=documents, party=successor, reason=Participant.Reason.GRANTED).delete()
    if documents:
        TAKEN_BACK.record_each(actor, Document.objects.filter(pk__in=documents))
