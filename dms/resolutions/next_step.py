"""The card's line on what happens next, for an open document."""

from collections import defaultdict
from collections.abc import Iterable

from django.utils.translation import gettext as _

from dms.documents.models import Document
from dms.documents.next_step import NextStep
from dms.people.models import Party, User
from dms.people.selectors import attach_parties
from dms.resolutions.models import Task
from dms.resolutions.permissions import complained_of, out_of_reach
from dms.resolutions.selectors import awaiting_dispatch, awaiting_reply, awaiting_resolution, holders, resolvers_of


def open_document_steps(user: User, document: Document) -> list[NextStep]:
    if document.state != Document.State.OPEN:
        return []
    tasks = list(document.tasks.all())
    attach_parties(tasks)
    return _work(document, tasks) or [_wait(document, tasks)]


def _work(document: Document, tasks: list[Task]) -> list[NextStep]:
    holding, by_state = holders(tasks), defaultdict(list)
    for task in tasks:
        if task.pk in holding:
            by_state[task.state].append(task)
    if by_state.keys() - {Task.State.OPEN}:
        vacant = document.tasks.filter(out_of_reach("author"), state__in=[Task.State.REPORTED, Task.State.RETURNED])
        holding |= dict.fromkeys(vacant.values_list("id", flat=True))
    wording = {
        Task.State.OPEN: _("Being carried out"),
        Task.State.REPORTED: _("A report awaits review"),
        Task.State.RETURNED: _("A returned task awaits another executor"),
    }
    steps = []
    for state, what in wording.items():
        if some := by_state[state]:
            dates = [task.due_on for task in some if task.due_on and state == Task.State.OPEN]
            steps.append(
                NextStep(what, list(dict.fromkeys(holding[task.pk] for task in some)), min(dates, default=None))
            )
    return steps


def _wait(document: Document, tasks: list[Task]) -> NextStep:
    """With nobody at work, it is on exactly one list."""
    itself = Document.objects.filter(pk=document.pk)
    if awaiting_resolution(itself).exists():
        return NextStep(_("Awaits a resolution"), _able(document, resolvers_of(document)))
    if awaiting_dispatch(itself).exists():
        return NextStep(_("Awaits dispatch"), [None])
    if awaiting_reply(itself).exists():
        leads = (one for one in tasks if one.parent_id is None and one.role == Task.Role.LEAD)
        who = _able(document, (task.appointed for task in leads if task.state not in Task.WITHDRAWN))
        return NextStep(_("The applicant awaits a reply"), who, document.due_on)
    readers = (task.appointed for task in tasks if task.state == Task.State.OPEN)
    return NextStep(_("Given to be read"), _able(document, readers))


def _able(document: Document, parties: Iterable[Party]) -> list[Party | None]:
    """What nobody named can do stays with the registry office."""
    barred = complained_of(document)
    return [party for party in dict.fromkeys(parties) if not party.has_left and party.pk not in barred] or [None]
