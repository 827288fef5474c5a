"""What the card says of tasks and deadlines, for one user."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date

from django.utils import timezone

from dms.db.prepared import prepared, set_prefetched
from dms.documents.models import Document
from dms.documents.permissions import can_manage
from dms.people.selectors import attach_parties
from dms.resolutions.deadlines import DeadlineRules, Purpose
from dms.resolutions.drafts import Draft, prepared_draft
from dms.resolutions.models import Extension, Report, Resolution, Task, Term
from dms.resolutions.permissions import GIVE_TIME, TaskPermissions, takes_resolutions
from dms.resolutions.selectors import awaits_resolution, depth_first, holders
from dms.resolutions.steps import Step, offered_steps

DEEPEST_INDENT = 9


@dataclass
class Node:
    task: Task
    steps: list[Step]
    # Whether the next move on the document is here.
    holds: bool
    # The first task of a numbered item, which shows the item's words.
    opens_item: bool
    shows_text: bool
    # Given in one go with the task above, by whoever laid out the route.
    routed: bool
    reports: list[Report]
    extensions: list[tuple[Extension, bool]]

    @property
    def indent(self) -> int:
        return min(self.task.level, DEEPEST_INDENT)


@dataclass
class Tree:
    can_resolve: bool
    resolutions: list[tuple[Resolution, list[Node]]] = field(default_factory=list)
    # While the document waits for a resolution, and only for those who can write one.
    draft: Draft | None = None
    can_draft: bool = False


_tasks = prepared(
    lambda pk: Task.objects.filter(document=pk).select_related("resolution").order_by("resolution", "item", "id")
)
_reports = prepared(lambda tasks: Report.objects.filter(task__in=tasks))
_all_extensions = prepared(lambda pk: Extension.objects.filter(document=pk))


def tree_of(document: Document, permissions: TaskPermissions) -> Tree:
    tree = Tree(can_resolve=takes_resolutions(document) and permissions.can_resolve(document))
    tasks = _tasks(document.pk)
    for task in tasks:
        task.document = document
    at_work = any(task.unfinished and task.is_work for task in tasks)
    if tree.can_resolve and document.state == Document.State.OPEN and not at_work and awaits_resolution(document):
        tree.draft, tree.can_draft = prepared_draft(document), can_manage(permissions.user, document)
    if not tasks:
        return tree
    reports, extensions = defaultdict(list), defaultdict(list)
    all_reports = _reports([task.pk for task in tasks])
    all_extensions = [one for one in _extensions(document) if one.task_id]
    resolutions = {task.resolution_id: task.resolution for task in tasks}
    attach_parties([*tasks, *all_reports, *all_extensions, *resolutions.values()])
    for report in all_reports:
        reports[report.task_id].append(report)
    for extension in all_extensions:
        extensions[extension.task_id].append(extension)

    offered, holding = offered_steps(permissions, tasks), holders(tasks)
    by_id = {task.pk: task for task in tasks}
    nodes: dict[int, list[Node]] = defaultdict(list)
    last_item = None
    for task in depth_first(tasks):
        item, last_item = last_item, (task.resolution_id, task.item)
        steps, opens_item = offered[task.pk], item != last_item
        gives_time = any(step.rule is GIVE_TIME for step in steps)
        decidable = [(one, gives_time and _can_decide(permissions, one)) for one in extensions[task.pk]]
        above = by_id[task.parent_id] if task.parent_id else None
        shows_text = above is not None and task.text != above.text
        routed = above is not None and task.given_by_id == (above.given_by_id or above.author_id)
        node = Node(task, steps, task.pk in holding, opens_item, shows_text, routed, reports[task.pk], decidable)
        nodes[task.resolution_id].append(node)
    tree.resolutions = [(resolutions[pk], its_nodes) for pk, its_nodes in nodes.items()]
    return tree


def _can_decide(permissions: TaskPermissions, extension: Extension) -> bool:
    return extension.state == Extension.State.ASKED and permissions.can_decide(extension)


def _extensions(document: Document) -> list[Extension]:
    """Read once for both panels."""
    if "extensions" not in getattr(document, "_prefetched_objects_cache", ()):
        set_prefetched(document, "extensions", _all_extensions(document.pk))
    return list(document.extensions.all())


@dataclass
class Calculation:
    """A document's deadline, and how it came about."""

    due_on: date | None
    # None when the deadline was typed or imported.
    counted: Term | None
    extensions: list[Extension]
    registration: Term | None
    registered_late: bool
    forwarding: Term | None
    unconfirmed_years: list[int]


def calculation_of(document: Document) -> Calculation:
    rules, running = DeadlineRules(document), document.state == Document.State.OPEN
    counted, registration = Term.objects.filter(document=document).first(), rules.registration()
    extensions = [one for one in _extensions(document) if one.task_id is None]
    attach_parties(extensions)
    years = []
    if counted and running:
        last = max(counted.ends_on, document.due_on or counted.due_on)
        years = rules.calendar.unconfirmed_years(counted.starts_on, last)
    return Calculation(
        due_on=document.due_on,
        counted=counted,
        extensions=extensions,
        registration=registration,
        registered_late=bool(registration and timezone.localdate(document.registered_at) > registration.due_on),
        forwarding=rules.legal(Purpose.APPEAL_FORWARDING) if running else None,
        unconfirmed_years=years,
    )


@dataclass
class DeadlinePanel:
    calculation: Calculation
    extensions: list[tuple[Extension, bool]]
    can_extend: bool
    can_ask: bool
    # Only while there is still time to forward the appeal.
    forwarding: Term | None


def deadline_panel(document: Document, permissions: TaskPermissions) -> DeadlinePanel:
    calculation = calculation_of(document)
    used_up = any(one.statutory or one.state == Extension.State.ASKED for one in calculation.extensions)
    today, forwarding = timezone.localdate(), calculation.forwarding
    legal = DeadlineRules(document).legal() if document.overdue else None
    extensible = document.state == Document.State.OPEN and not used_up and not (legal and legal.due_on < today)
    can_extend = extensible and permissions.can_extend(document)
    return DeadlinePanel(
        calculation,
        [(one, _can_decide(permissions, one)) for one in calculation.extensions],
        can_extend,
        can_ask=extensible and not can_extend and permissions.can_ask_to_extend(document),
        forwarding=forwarding if forwarding and today <= forwarding.due_on else None,
    )
