"""Deadlines and their extension."""

from collections import Counter
from datetime import date, timedelta

from django.utils import timezone

from dms.documents.models import Body, Document
from dms.resolutions.actions.extensions import (
    MoreTime,
    ask_extension,
    extend_deadline,
    grant_extension,
    refuse_extension,
)
from dms.resolutions.models import Extension, Task
from tests.invariants.features.importing import is_import
from tests.invariants.features.tasks import author_and_task, author_of, executor_and_task
from tests.invariants.simulation import NotNow, invariant, step
from tests.invariants.snapshot import watch

watch(Extension)

# The weekdays off and the working Saturday from December 2026 to the end of 2027, as decreed.
SWAPPED = "01.01 04.01 05.01 06.01 07.01 08.01 20.02 22.02 23.02 08.03 03.05 10.05 14.06 04.11 05.11 31.12"


def is_working(day):
    assert date(2026, 12, 1) <= day <= date(2027, 12, 31)
    return (day.weekday() < 5) != (f"{day:%d.%m}" in SWAPPED.split())


def _more_time(office):
    if office.chance(0.7):
        return MoreTime(office.words(), days=office.pick([3, 7, 14, 30]))
    return MoreTime(office.words(), new_due_on=office.day(10, 50))


@step(7)
def ask_for_time(office):
    executor, task = executor_and_task(office)
    if not task.due_on or office.now.all(Extension, task_id=task.pk, state="asked"):
        raise NotNow
    subject = office.now[Document][task.document_id] if office.chance(0.2) else task
    office.do(executor, ask_extension, subject, _more_time(office))


@step(2)
def extend_task(office):
    author, task = author_and_task(office)
    office.do(author, extend_deadline, task, _more_time(office))


@step(2)
def extend_document(office):
    document = office.pick(one for one in office.now.all(Document, state="open") if one.due_on)
    office.do(office.someone(office.now.managers(document), document), extend_deadline, document, _more_time(office))


@step(15)
def decide_on_request(office):
    # A request that nobody may grant would otherwise take up the rest of the run.
    attempts = office.memory.setdefault("attempts to decide", Counter())
    request = office.pick(one for one in office.now.all(Extension, state="asked") if attempts[one.pk] < 3)
    attempts[request.pk] += 1
    document, task = office.now[Document][request.document_id], office.now[Task].get(request.task_id)
    actor = author_of(office, task) if task else office.someone(office.now.managers(document), document)
    office.do(actor, office.pick([grant_extension] * 3 + [refuse_extension]), request, office.words())


@invariant
def no_deadline_is_after_that_of_the_work_above(office):
    now = office.now
    for task in now.live_work():
        above = [now[Task][task.parent_id]] if task.parent_id else []
        if task.role == "co":
            above += now.live_work(
                resolution_id=task.resolution_id, item=task.item, parent_id=task.parent_id, role="lead"
            )
        for other in above:
            assert not other.due_on or task.due_on <= other.due_on, f"{task} is due after {other}"


@invariant
def a_new_deadline_is_a_working_day_after_its_start(office):
    if is_import(office):
        return
    # A date that a clerk copies from the letter stands as it is, and so does one that a task or a new card takes over.
    stated = {one["due_on"] for one in office.deed.arguments if isinstance(one, dict) and "due_on" in one}
    stated |= {one.due_on for one in office.deed.arguments if isinstance(one, Document)}
    for old, document in office.changes(Document):
        if document.due_on and document.due_on not in {old and old.due_on, *stated}:
            assert is_working(document.due_on), f"Document {document.pk} is due on {document.due_on}"
            assert document.due_on > timezone.localdate(document.registered_at)
    for old, task in office.changes(Task):
        inherited = {one.due_on for one in office.before.all(Task, document_id=task.document_id)}
        if task.due_on and task.due_on not in {office.now[Document][task.document_id].due_on, *inherited}:
            assert is_working(task.due_on), f"{task} is due on {task.due_on}"
            assert old or task.due_on > office.now.today, f"{task} is due on the day it was given"


@invariant
def reassignment_never_restarts_the_clock(office):
    for old, task in office.changes(Task):
        if not old and (replaced := office.before[Task].get(task.replaces_id)):
            assert task.due_on == replaced.due_on


@invariant
def nobody_gives_themselves_time(office):
    for old, task in office.changes(Task):
        if old and old.due_on and task.due_on > old.due_on and not is_import(office):
            theirs = office.before.acts_as(office.deed.actor, office.now[Document][task.document_id])
            assert task.appointed_id not in theirs, f"{task} is their own"
            office.reached["task extended"] += 1


@invariant
def an_appeal_is_extended_once_in_time_and_by_thirty_days_at_most(office):
    now = office.now
    for old, appeal in office.changes(Document):
        if not old or now.journal_type(appeal) != "appeals" or appeal.due_on == old.due_on or is_import(office):
            continue
        legal = timezone.localdate(appeal.registered_at) + timedelta(30)
        extensions = now.all(Extension, document_id=appeal.pk, statutory=True, state="granted")
        assert len(extensions) <= 1
        assert all(timezone.localdate(one.decided_at) <= legal for one in extensions)
        assert appeal.due_on <= legal + timedelta(30 * len(extensions))
        office.reached["appeal extended"] += len(extensions)


@invariant
def a_co_executors_request_moves_no_document_and_reaches_no_citizen(office):
    if office.did(grant_extension) and (task := office.now[Task].get(office.deed.arguments[0].task_id)):
        if task.role == "co":
            assert office.now[Document][task.document_id].due_on == office.before[Document][task.document_id].due_on
        assert not [body for _old, body in office.changes(Body) if office.deed.arguments[0].reason in body.text]
