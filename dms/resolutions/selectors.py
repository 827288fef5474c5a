"""Reading the task tree, and what waits on a user's desk."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from dms.documents.models import Document
from dms.people.models import Party, Role, User
from dms.resolutions.models import Extension, Resolution, Task
from dms.resolutions.permissions import TaskPermissions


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


def holders(tasks: Sequence[Task]) -> dict[int, Party | None]:
    """Who must act next, by task. A report or a return is with the author, who may be unknown."""
    work = [task for task in tasks if task.unfinished and task.is_work]
    passed_on = {task.parent_id for task in work}
    return {
        task.pk: task.appointed if task.state == Task.State.OPEN else task.author
        for task in work
        if task.state != Task.State.OPEN or task.pk not in passed_on
    }


def visible_tasks(user: User) -> QuerySet[Task]:
    return Task.objects.filter(TaskPermissions(user).sees())


def visible_resolutions(user: User) -> QuerySet[Resolution]:
    return Resolution.objects.filter(TaskPermissions(user).sees())


def visible_extensions(user: User) -> QuerySet[Extension]:
    return Extension.objects.filter(TaskPermissions(user).sees())


def tasks_of(standing: TaskPermissions) -> QuerySet[Task]:
    """The open tasks on this user's desk: their own, those they stand in for, and for a clerk the unattended."""
    return Task.objects.filter(standing.sees(), standing.works(), state=Task.State.OPEN)


def awaiting_decision(standing: TaskPermissions) -> QuerySet[Task]:
    """Reports to accept and returned tasks to reassign."""
    return Task.objects.filter(
        standing.sees(), standing.decides(), state__in=[Task.State.REPORTED, Task.State.RETURNED]
    )


def requests_awaiting(standing: TaskPermissions) -> QuerySet[Extension]:
    """Requests for more time that this user can decide."""
    mine = Q(Exists(Task.objects.filter(standing.decides(), pk=OuterRef("task"))))
    directed = Q(document__in=Resolution.objects.filter(author__in=standing.substituted).values("document"))
    mine |= (
        Q(task=None) & ~Q(document__subject=standing.party) & (Q() if standing.user.role == Role.MANAGER else directed)
    )
    return Extension.objects.filter(standing.sees(), mine, state=Extension.State.ASKED).exclude(asked_by=standing.party)


def notices_to_send(standing: TaskPermissions) -> QuerySet[Extension]:
    """Extensions of open appeals of which the citizen has not yet been told."""
    if standing.user.role != Role.CLERK:
        return Extension.objects.none()
    granted = Extension.objects.filter(standing.sees(), statutory=True, state=Extension.State.GRANTED)
    return granted.filter(
        document__state=Document.State.OPEN, notice__isnull=False, notice__dispatched_at__isnull=True
    ).exclude(notice__state=Document.State.ANNULLED)


def searchable_texts(ids: Sequence[int]) -> Iterator[tuple[int, str]]:
    tasks = Task.objects.filter(document__in=ids).values_list("document", "appointed__name", "text", "resolution__text")
    return ((pk, text) for pk, *texts in tasks for text in texts if text)
