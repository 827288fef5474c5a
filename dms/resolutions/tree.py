"""Reading the task tree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from django.db.models import QuerySet

from dms.documents.visibility import visible_to
from dms.people.models import User
from dms.people.roles import own_parties
from dms.resolutions.models import Task


def depth_first(tasks: Iterable[Task]) -> Iterator[Task]:
    children = defaultdict(list)
    for task in tasks:
        children[task.parent_id].append(task)
    waiting = children[None][::-1]
    while waiting:
        task = waiting.pop()
        yield task
        waiting.extend(children[task.pk][::-1])


def tasks_of(user: User) -> QuerySet[Task]:
    """The unfinished tasks that are on this user's desk."""
    mine = Task.objects.filter(appointed__in=own_parties(user), state=Task.State.OPEN)
    return mine.filter(document__in=visible_to(user))


def searchable_texts(ids: Sequence[int]) -> Iterator[tuple[int, str]]:
    for pk, name, text in Task.objects.filter(document__in=ids).values_list("document", "appointed__name", "text"):
        yield pk, f"{name} {text}"
