"""Orders whose items repeat."""

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Document, Journal, Kind
from dms.outgoing.actions.orders import OrderItem, assign_items, due_repeats, issue_repeats, stop_repeats
from dms.outgoing.models import RepeatingItem
from dms.resolutions.models import Task
from tests.invariants.simulation import invariant, step
from tests.invariants.snapshot import watch

watch(RepeatingItem)


def work_the_repeats(_nobody):
    issue_repeats()


def register_order(clerk, summary):
    kind = Kind.objects.get_or_create(name="Протокол")[0]
    journal = Journal.objects.filter(type="internal").earliest("id")
    return register_and_assign(clerk, {"journal": journal, "kind": kind, "summary": summary})


@step(0.5)
def register_minutes(office):
    office.do(office.pick(office.now.users(role="clerk")), register_order, office.words())


@step(1)
def give_a_repeating_item(office):
    order = office.pick(Document.objects.filter(kind__name="Протокол", state="open", due_on=None).order_by("id"))
    item = OrderItem(office.some(office.now.staff(), 1, 2), office.words(), office.day(0, 4), "weekly")
    office.do(office.someone(office.now.clerks(order), order), assign_items, order, [item])


@step(3)
def issue_what_is_due(office):
    office.pick(due_repeats())
    office.do(None, work_the_repeats)


@step(0.3)
def stop_an_item(office):
    item = office.pick(office.now.all(RepeatingItem, ending=""))
    order = office.now[Document][office.now[Task][item.task_id].document_id]
    office.do(office.someone(office.now.clerks(order), order), stop_repeats, item)


@invariant
def each_repeat_is_issued_once(office):
    if office.did(work_the_repeats):
        leads = [task for old, task in office.changes(Task) if not old and task.role == "lead"]
        assert len(leads) == sum(new.issued - old.issued for old, new in office.changes(RepeatingItem))
        assert all(office.now[Document][task.document_id].state == "open" for task in leads)
        assert not due_repeats()
