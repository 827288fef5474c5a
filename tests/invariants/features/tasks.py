"""Resolutions, the tree of tasks, and how a document comes to be completed."""

from collections import Counter

from dms.appeals.actions.decisions import leave_unanswered
from dms.desk.actions.cards import close_card, register_and_assign
from dms.desk.actions.replies import link
from dms.documents.models import Document, Urgency
from dms.outgoing.actions.approval import decide
from dms.outgoing.actions.dispatch import dispatch
from dms.resolutions.actions.assignments import Item, delegate_task, write_resolution
from dms.resolutions.actions.closing import cancel_task
from dms.resolutions.actions.reassignment import reassign_task
from dms.resolutions.actions.reports import accept_report, acknowledge_task, return_task, send_for_rework, submit_report
from dms.resolutions.models import Report, Task
from tests.invariants.features.dispatch import work_the_mail
from tests.invariants.features.importing import is_import
from tests.invariants.simulation import NotNow, invariant, step
from tests.invariants.snapshot import LIVE, watch

watch(Report)

ACCEPTING_A_REPLY = (decide, register_and_assign)


def _item(office):
    executors = office.some(office.now.staff(), 1, office.pick([1, 2, 3]))
    if office.chance(0.15):
        return Item(executors, office.words(), for_information=True)
    extras = {
        "due_on": lambda: office.day(1, 10),
        "co_due_on": lambda: office.day(1, 5),
        "urgency": lambda: office.pick(Urgency.objects.order_by("id")),
        "route": lambda: office.some(office.now.staff(), 1, 2),
    }
    return Item(executors, office.words(), **{name: make() for name, make in extras.items() if office.chance(0.12)})


def executor_and_task(office, **wanted):
    task = office.pick(office.now.live_work(state="open", **wanted))
    document = office.now[Document][task.document_id]
    likely = office.now.users_for(task.appointed_id, document) or office.now.clerks(document)
    return office.someone(likely, document), task


def author_of(office, task):
    document = office.now[Document][task.document_id]
    executors = office.now.users_for(task.appointed_id, document)
    authors = [one for one in office.now.users_for(task.author_id, document) if one not in executors]
    # Whoever does the work is the one most tempted to decide on it.
    tempted = executors if office.chance(0.1) else []
    return office.someone(tempted or authors or office.now.clerks(document), document)


def author_and_task(office, **wanted):
    task = office.pick(office.now.live_work(**wanted))
    return author_of(office, task), task


@step(7)
def resolve(office):
    now = office.now
    document = office.pick(now.all(Document, state=("open", "completed") if office.chance(0.2) else "open"))
    if (now.live_work(document_id=document.pk) or now.journal_type(document) == "outgoing") and office.chance(0.85):
        raise NotNow
    items = [_item(office) for _ in range(office.pick([1, 1, 2]))]
    office.do(
        office.someone(now.managers(document) or now.clerks(document), document), write_resolution, document, items
    )


@step(6)
def delegate(office):
    executor, task = executor_and_task(office)
    office.do(executor, delegate_task, task, _item(office))


@step(10)
def report(office):
    executor, task = executor_and_task(office, **{"level": 1} if office.chance(0.5) else {})
    office.do(executor, submit_report, task, office.words())


@step(2)
def return_as_misrouted(office):
    executor, task = executor_and_task(office)
    office.do(executor, return_task, task, office.words())


@step(3)
def acknowledge(office):
    reader, task = executor_and_task(office, role="information")
    office.do(reader, acknowledge_task, task)


@step(12)
def accept(office):
    author, task = author_and_task(office, state="reported")
    office.do(author, accept_report, task, office.words())


@step(2)
def rework(office):
    author, task = author_and_task(office, state="reported")
    office.do(author, send_for_rework, task, office.words())


@step(4)
def reassign(office):
    author, task = author_and_task(office, state=office.pick(["open", "returned"]))
    office.do(author, reassign_task, task, office.pick(office.now.staff()))


@step(4)
def cancel(office):
    author, task = author_and_task(office, role=("lead", "co", "information"))
    office.do(author, cancel_task, task, office.words())


@invariant
def the_tree_is_sound(office):
    now = office.now
    for task in now.all(Task, state=LIVE):
        assert task.closed_at is None
    for task in now.live_work():
        if parent := now[Task].get(task.parent_id):
            assert parent.state in LIVE, f"{task} outlives the task above"
            assert task.author_id == parent.appointed_id, f"{task} answers to the wrong person"
    office.reached["third level"] += any(new.level > 2 for old, new in office.changes(Task) if not old)


@invariant
def nobody_gets_two_tasks_on_one_item(office):
    def held(snapshot):
        tasks = snapshot.live_work(state=("open", "reported"))
        return Counter((task.resolution_id, task.item, task.appointed_id) for task in tasks)

    # An imported chain may come back to the same person.
    if not is_import(office):
        before = held(office.before)
        assert [place for place, count in held(office.now).items() if count > max(1, before[place])] == []


@invariant
def work_is_never_passed_back_up(office):
    if office.did(delegate_task):
        above, task = set(), office.deed.arguments[0]
        while task:
            above.add(task.appointed_id)
            task = office.now[Task].get(task.parent_id)
        given = [new for old, new in office.changes(Task) if not old and new.role != "information"]
        assert not above & {task.appointed_id for task in given}


@invariant
def only_an_accepted_report_makes_work_done(office):
    for old, task in office.changes(Task):
        if old and old.state != task.state == "done" and task.role != "information":
            by_hand = office.did(accept_report) and office.deed.arguments[0] == task
            assert by_hand or office.did(*ACCEPTING_A_REPLY), f"{task} was not accepted"
            [accepted] = office.now.all(Report, task_id=task.pk, state="accepted")
            assert task.completed_at == accepted.made_at
            office.reached["accepted late" if task.done_late else "accepted in time"] += 1
        office.reached["closed from above"] += task.state == "closed"


@invariant
def nobody_accepts_their_own_work(office):
    if not office.did(accept_report, *ACCEPTING_A_REPLY):
        return
    actor = office.deed.actor
    for task in [old for old, new in office.changes(Task) if old and old.state != new.state == "done"]:
        assert task.appointed_id not in office.before.with_units(actor.party_id), "It is their task"
        assert task.executor_id != actor.party_id, "They did the work"


@invariant
def a_document_is_completed_only_by_accepted_work_a_reply_or_a_person(office):
    now = office.now
    for old, document in office.changes(Document):
        if not old or is_import(office) or not old.state != document.state == "completed":
            continue
        if office.did(accept_report, *ACCEPTING_A_REPLY):
            assert now.all(Task, document_id=document.pk, level=1, role="lead", state="done"), "No lead is done"
        elif office.did(acknowledge_task):
            assert now.journal_type(document) != "appeals"
            assert not now.all(Task, document_id=document.pk, role=("lead", "co")), "It was not only for information"
        else:
            assert office.did(close_card, leave_unanswered, dispatch, work_the_mail, link), (
                f"Document {document.pk} was completed"
            )
        office.reached[f"completed by {office.deed.action.__name__}"] += 1
