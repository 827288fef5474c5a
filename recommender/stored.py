"""Questions about a stored document."""

from dataclasses import replace

from dms.documents.models import Document
from dms.resolutions.models import Task
from recommender.archive import case_of
from recommender.learning.cases import Case, Chain


def choice_on(document: Document, parent: Task | None = None) -> tuple[Case, set[int]]:
    """The card as a question about who works under `parent`, and who must not be offered."""
    tasks = {task.pk: task for task in document.tasks.only("document", "parent", "appointed", "state")}
    above: Chain = ()
    step = parent
    while step:
        above, step = (step.appointed_id, *above), tasks.get(step.parent_id or 0)
    declined = (Task.State.RETURNED, Task.State.REPLACED)
    barred = {
        document.subject_id,
        *above[-1:],
        *(task.appointed_id for task in tasks.values() if task.state in declined),
    }
    return replace(case_of(document), chains=(above,) if above else ()), {pk for pk in barred if pk}
