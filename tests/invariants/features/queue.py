"""Draft resolutions and the manager's queue."""

from dms.documents.models import Document
from dms.history.selectors import latest_cursor
from dms.resolutions.actions.assignments import Item
from dms.resolutions.actions.drafts import approve_draft, prepare_draft
from dms.resolutions.drafts import prepared_draft
from dms.resolutions.models import Task
from dms.resolutions.permissions import TaskPermissions
from dms.resolutions.selectors import to_resolve
from tests.invariants.simulation import invariant, step


def _idle_document(office):
    now = office.now
    return office.pick(one for one in now.all(Document, state="open") if not now.live_work(document_id=one.pk))


@step(2)
def draft_a_resolution(office):
    document, item = _idle_document(office), Item(office.some(office.now.staff(), 1, 2))
    office.do(office.someone(office.now.clerks(document), document), prepare_draft, document, item)


@step(3)
def approve_a_draft(office):
    """Now and then from a screen that has gone stale."""
    document = _idle_document(office)
    draft, seen = prepared_draft(document), latest_cursor(document.pk) - office.chance(0.15)
    item = draft.item if draft else Item(office.some(office.now.staff(), 1, 1))
    office.do(office.someone(office.now.managers(document), document), approve_draft, document, item, seen)


@invariant
def an_approval_gives_work_to_those_shown_and_no_others(office):
    if office.did(approve_draft):
        document, item, _seen = office.deed.arguments
        assert {new.appointed_id for old, new in office.changes(Task) if not old} == {one.pk for one in item.executors}
        assert prepared_draft(document) is None


@invariant
def a_queue_holds_only_what_its_owner_can_resolve(office):
    if office.deed.actor and office.chance(0.1):
        permissions = TaskPermissions(office.deed.actor)
        assert all(map(permissions.principal, to_resolve(permissions)))
