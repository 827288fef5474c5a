"""Lists of what needs attention today. Start pages, the control pages, REST and the digest all read these."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from dms.db.compiled import compiled
from dms.documents.models import Access, Batch, Document
from dms.documents.models.deadlines import overdue_now
from dms.people.models import User
from dms.people.permissions import substitutions_on
from dms.resolutions import selectors
from dms.resolutions.models import Extension, Report, Task
from dms.resolutions.permissions import TaskPermissions, out_of_reach, reachable_parties

SOON = timedelta(days=7)

M = TypeVar("M", bound=Model)


class Viewer:
    """What one user can see, worked out once for all the lists on a page."""

    def __init__(self, user: User) -> None:
        self.permissions, self.today = TaskPermissions(user), timezone.localdate()
        self.documents, self.tasks = self.permissions.documents, Task.objects.filter(self.permissions.sees())
        self.open_tasks = self.tasks.filter(state=Task.State.OPEN).exclude(role=Task.Role.INFORMATION)
        self.open_documents = self.documents.filter(state=Document.State.OPEN)
        self.overdue, self.soon = overdue_now(), Q(due_on__range=(self.today, self.today + SOON))

    @cached_property
    def own_tasks(self) -> QuerySet[Task]:
        """Clerks and heads mostly have none, and then one query spares six."""
        own = Task.objects.filter(self.permissions.appointed(), state__in=Task.UNFINISHED)
        # Looking for just one, PostgreSQL would start with the oldest tasks, and these are the newest.
        return own.filter(self.permissions.sees()) if own.count() else Task.objects.none()


@dataclass(frozen=True)
class Worklist(Generic[M]):
    title: StrOrPromise
    rows: Callable[[Viewer], QuerySet[M]]
    # The nearest deadline first, or the row that has waited longest.
    order: str = "id"
    urgent: bool = False
    # The next move is somebody else's.
    only_watched: bool = False
    # Some rows have no deadline, and REST's cursor cannot page by that.
    has_undated: bool = False
    # The address of a page with the same rows on which this user can act on them, if there is one.
    own_page: Callable[[User], str] = lambda _user: ""


@compiled(Task)
def _reaches_nobody() -> Q:
    # Once a task has been passed on, the work is with whoever got it.
    passed_on = Task.objects.filter(Task.WORK, parent=OuterRef("pk"), state=Task.State.OPEN)
    # A substitute sees no closed card, and may be the one whom a complaint is about.
    substitutes = substitutions_on().filter(absent=OuterRef("appointed"), substitute__in=reachable_parties())
    covered = Q(Exists(substitutes), document__access=Access.ORDINARY, document__subject=None)
    return Q(state=Task.State.OPEN) & ~Q(Exists(passed_on)) & out_of_reach("appointed") & ~covered


def _ownerless(viewer: Viewer) -> QuerySet[Task]:
    return viewer.tasks.filter(_reaches_nobody(), state=Task.State.OPEN)


def _appointed(viewer: Viewer, state: str) -> QuerySet[Task]:
    return viewer.own_tasks.filter(state=state)


def _mine(viewer: Viewer) -> QuerySet[Task]:
    return _appointed(viewer, Task.State.OPEN).filter(Task.WORK)


def _for_rework(viewer: Viewer) -> QuerySet[Task]:
    return _mine(viewer).filter(Exists(Report.objects.filter(task=OuterRef("pk"), state=Report.State.RETURNED)))


def _documents_of(extensions: QuerySet[Extension]) -> QuerySet[Document]:
    return Document.objects.filter(pk__in=extensions.values("document"))


TASK_LISTS: dict[str, Worklist[Task]] = {
    "overdue": Worklist(_("Overdue tasks"), lambda v: v.open_tasks.filter(v.overdue), "due_on", urgent=True),
    "due-soon": Worklist(_("Tasks due within a week"), lambda v: v.open_tasks.filter(v.soon), "due_on"),
    "returned": Worklist(_("Returned tasks"), lambda v: v.tasks.filter(state=Task.State.RETURNED)),
    "ownerless": Worklist(_("Tasks that reach no login"), _ownerless, "created_at"),
    "my-overdue": Worklist(_("My overdue tasks"), lambda v: _mine(v).filter(v.overdue), "due_on", urgent=True),
    "my-due-soon": Worklist(_("My tasks due within a week"), lambda v: _mine(v).filter(v.soon), "due_on"),
    "my-other": Worklist(_("My other tasks"), lambda v: _mine(v).exclude(due_on__lte=v.today + SOON)),
    "mine": Worklist(_("To do"), lambda v: _appointed(v, Task.State.OPEN), "due_on", has_undated=True),
    "my-rework": Worklist(_("Back for rework"), _for_rework, urgent=True),
    "my-reported": Worklist(_("Under review"), lambda v: _appointed(v, Task.State.REPORTED), only_watched=True),
    "given": Worklist(
        _("Given by me"),
        lambda v: v.tasks.filter(author__in=v.permissions.own, state=Task.State.OPEN),
        "due_on",
        only_watched=True,
        has_undated=True,
    ),
    "to-read": Worklist(_("For my information"), lambda v: _appointed(v, Task.State.OPEN).exclude(Task.WORK)),
    "to-review": Worklist(_("Reports to review"), lambda v: selectors.reports_to_review(v.permissions)),
    "returned-to-me": Worklist(_("Returned to me"), lambda v: selectors.returned_to(v.permissions)),
}
DOCUMENT_LISTS: dict[str, Worklist[Document]] = {
    "overdue": Worklist(_("Overdue documents"), lambda v: v.open_documents.filter(v.overdue), "due_on", urgent=True),
    "due-soon": Worklist(_("Documents due within a week"), lambda v: v.open_documents.filter(v.soon), "due_on"),
    "drafts": Worklist(_("Drafts"), lambda v: v.documents.filter(state=Document.State.DRAFT)),
    "unassigned": Worklist(_("Documents with no executor"), lambda v: selectors.awaiting_resolution(v.documents)),
    "awaiting-resolution": Worklist(_("Awaiting my resolution"), lambda v: selectors.to_resolve(v.permissions)),
    "awaiting-reply": Worklist(_("Appeals awaiting a reply"), lambda v: selectors.awaiting_reply(v.documents)),
    "to-answer": Worklist(_("Awaiting my reply"), lambda v: selectors.to_answer(v.permissions)),
    "to-dispatch": Worklist(_("Letters to dispatch"), lambda v: selectors.awaiting_dispatch(v.documents)),
    "asking-for-time": Worklist(
        _("Requests for more time"), lambda v: _documents_of(selectors.requests_awaiting(v.permissions))
    ),
    "extension-untold": Worklist(
        _("Applicant not yet told of an extension"), lambda v: _documents_of(selectors.notices_to_send(v.permissions))
    ),
}
LISTS: dict[str, dict[str, Worklist[Any]]] = {"tasks": TASK_LISTS, "documents": DOCUMENT_LISTS}


def digest_sections(user: User) -> list[tuple[StrOrPromise, QuerySet[Document]]]:
    """What was overdue already when it was imported stays on the lists, but is not mailed every morning."""
    viewer, lists = Viewer(user), [TASK_LISTS[name] for name in ("my-overdue", "my-due-soon", "to-review")]
    imported_since = Batch.objects.filter(
        started_at__gt=OuterRef("created_at"), started_at__date__gt=OuterRef("due_on")
    )
    stale = Q(Exists(imported_since.filter(document=OuterRef("document"))), state=Task.State.OPEN)
    return [
        (one.title, Document.objects.filter(pk__in=one.rows(viewer).exclude(stale).values("document"))) for one in lists
    ]
