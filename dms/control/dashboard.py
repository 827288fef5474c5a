"""What each role's start page holds."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Window
from django.urls import reverse
from django.utils.translation import gettext as _

from dms.control.tables import worklist_table
from dms.control.worklists import LISTS, Viewer, Worklist
from dms.documents.models import Rubric
from dms.people.models import Office, Party, Role, User
from dms.web.paging import ordered
from dms.web.tables import Table

PREVIEW_ROWS = 5

OWN_WORK = ["tasks/my-overdue", "tasks/my-due-soon", "tasks/my-other"]
DECISIONS = ["tasks/to-review", "documents/asking-for-time", "tasks/returned-to-me"]

# Always shown, even when empty. Anyone may be given work or pass it on, so those lists appear once they hold something.
USUAL: dict[str, list[str]] = {
    Role.CLERK: [
        *("documents/unassigned", "tasks/returned", "tasks/ownerless", "documents/drafts"),
        *("documents/overdue", "tasks/overdue", "documents/due-soon"),
    ],
    Role.MANAGER: ["documents/awaiting-resolution", *DECISIONS, "tasks/overdue", "tasks/due-soon"],
    Role.EXECUTOR: OWN_WORK,
    Role.ADMIN: ["tasks/ownerless", "documents/unassigned", "documents/overdue", "tasks/overdue"],
}
OCCASIONAL = [
    *(*OWN_WORK, "tasks/my-rework", "tasks/my-reported", *DECISIONS, "tasks/to-read"),
    *("documents/awaiting-resolution", "documents/to-answer", "documents/extension-untold", "documents/drafts"),
]
# For clerks, and for custodians, since a restricted card may have no clerk left among its participants.
NOBODY_AT_WORK = [
    *("documents/unassigned", "documents/awaiting-reply", "documents/to-dispatch"),
    *("tasks/returned", "tasks/ownerless"),
]


# The tabs of “My tasks”, by their name in its address.
MY_TABS = {
    "mine": "tasks/mine",
    "rework": "tasks/my-rework",
    "reported": "tasks/my-reported",
    "reports": "tasks/to-review",
    "returned": "tasks/returned-to-me",
    "requests": "documents/asking-for-time",
    "given": "tasks/given",
}
CLERKS_TABS = {"unattended": "tasks/ownerless", "notices": "documents/extension-untold"}


@dataclass
class Panel:
    """A worklist as a tile or a tab."""

    kind: str
    name: str
    slug: str = ""
    count: int = 0
    # The most pressing few.
    table: Table | None = None
    own_page: str = ""

    @property
    def worklist(self) -> Worklist[Any]:
        return LISTS[self.kind][self.name]

    @property
    def table_class(self) -> type[Table]:
        return worklist_table(self.kind, self.name)

    @property
    def url(self) -> str:
        if self.name == "awaiting-resolution":
            return reverse("resolutions:queue") + "?tab=resolution"
        return self.own_page or reverse(f"control:{self.kind}", args=[self.name])


def worklists_for(user: User) -> list[str]:
    """The lists that may appear on this user's start page."""
    idle = NOBODY_AT_WORK if user.role == Role.CLERK or user.is_custodian else []
    return list(dict.fromkeys([*USUAL[user.role], *OCCASIONAL, *idle]))


def panels_for(user: User) -> list[Panel]:
    viewer, usual, panels = Viewer(user), USUAL[user.role], []
    for key in worklists_for(user):
        kind, name = key.split("/")
        panel = Panel(kind, name)
        rows, panel.own_page = panel.worklist.rows(viewer), panel.worklist.own_page(user)
        # Only ids are sorted and counted; the few rows shown are read afterwards.
        # "+ 0" keeps PostgreSQL from walking the whole table in the order of its ids.
        by = "position" if panel.worklist.order == "id" else panel.worklist.order
        first = list(
            ordered(rows.alias(position=F("id") + 0), by).values_list("id", Window(Count("id")))[:PREVIEW_ROWS]
        )
        if first:
            shown = ordered(rows.model.objects.filter(pk__in=[pk for pk, _size in first]), panel.worklist.order)
            panel.count, panel.table = first[0][1], panel.table_class(shown)
        if first or key in usual:
            panels.append(panel)
    return panels


def tabs_for(viewer: Viewer) -> list[Panel]:
    keys = MY_TABS | (CLERKS_TABS if viewer.permissions.user.role == Role.CLERK else {})
    tabs = [Panel(kind, name, slug) for slug, key in keys.items() for kind, name in [key.split("/")]]
    for tab in tabs:
        tab.count = tab.worklist.rows(viewer).count()
    return tabs


def first_steps(user: User) -> list[tuple[str, str, bool]]:
    """(what to do, where, whether it is done), until the office has a clerk and a document."""
    if user.role != Role.ADMIN:
        return []
    has_clerk = User.objects.filter(role=Role.CLERK).exists()
    has_documents = Viewer(user).documents.exists()
    if has_clerk and has_documents:
        return []
    has_staff = Party.objects.filter(is_unit=True).exists()
    return [
        (
            _("Fill in the office's name and details"),
            reverse("admin:people_office_changelist"),
            Office.objects.exists(),
        ),
        (_("Import the old journal, if there is one"), reverse("exchange:import"), has_documents),
        (_("Add units and employees"), reverse("admin:people_party_changelist"), has_staff),
        (_("Add a login for a clerk, who will register documents"), reverse("admin:people_user_add"), has_clerk),
        (_("Check the journals and their number patterns"), reverse("admin:documents_journal_changelist"), False),
        (_("Check and confirm the production calendar"), reverse("admin:resolutions_calendaryear_changelist"), False),
        (_("Add rubrics"), reverse("admin:documents_rubric_changelist"), Rubric.objects.exists()),
    ]
