"""Registering, correcting, closing and annulling cards."""

from django.core.files.base import ContentFile

from dms.desk.actions.cards import annul_card, close_card, correct_card, register_and_assign, reopen_card
from dms.desk.actions.replies import prepare_reply
from dms.desk.actions.reregistration import reregister_card
from dms.documents.actions.corrections import set_results
from dms.documents.models import Body, Document, Filing, Journal, Rubric, Urgency
from dms.files.actions.attachments import attach_file
from dms.files.models import Attachment
from dms.people.models import Correspondent, Party
from dms.resolutions.models import Task
from tests.invariants.simulation import NotNow, invariant, step
from tests.invariants.snapshot import watch

watch(Body, Filing, Correspondent, Attachment)

ACCESS = ["ordinary", "confidential", "restricted"]
IN_FORCE = ("open", "completed")


def _field(office, name):
    now = office.now
    return {
        "summary": office.words,
        "access": lambda: office.pick(ACCESS),
        "due_on": lambda: office.day(1, 25),
        "urgency": lambda: office.pick(Urgency.objects.order_by("id")),
        "subject": lambda: now[Party][office.pick(now.users(role=("manager", "clerk", "executor"))).party_id],
        "correspondent": lambda: office.pick(now.all(Correspondent)),
        "rubrics": lambda: office.some(list(Rubric.objects.order_by("id")), 0, 2),
        "addressees": lambda: [now[Party][office.pick(now.users(role="manager")).party_id]],
    }[name]()


@step(5)
def register(office):
    now, journal_type = office.now, office.pick(["appeals", "appeals", "incoming", "incoming", "internal"])
    # A few documents with long lives find more than many untouched ones.
    if len(now.documents("appeals", "incoming", "internal", state="open")) > 3:
        raise NotNow
    names = ["summary", "correspondent", "rubrics", "addressees"]
    names += [name for name in ("access", "due_on", "urgency") if office.chance(0.3)]
    names += ["subject"] if journal_type == "appeals" and office.chance(0.4) else []
    card = {"journal": now.all(Journal, type=journal_type)[0]} | {name: _field(office, name) for name in names}
    executors = office.some(now.staff(), 1, 2) if office.chance(0.4) else []
    clerks = [one for one in now.users(role="clerk") if one.keeps_every_journal or journal_type == "appeals"]
    office.do(office.someone(clerks), register_and_assign, card, executors)


def keeper_and_card(office, **wanted):
    document = office.pick(office.now.all(Document, **wanted))
    return office.someone(office.now.clerks(document), document), document


@step(5)
def correct(office):
    clerk, document = keeper_and_card(office, state=IN_FORCE)
    names = ["summary", "access", "access", "due_on", "due_on", "urgency", "correspondent", "rubrics", "addressees"]
    name = office.pick(names + ["subject"] * 3 * (office.now.journal_type(document) == "appeals"))
    office.do(clerk, correct_card, document, {name: _field(office, name)}, document.version)


@step(1)
def annul(office):
    clerk, document = keeper_and_card(office, state=IN_FORCE)
    office.do(clerk, annul_card, document, office.words())


@step(1)
def move_to_another_journal(office):
    clerk, document = keeper_and_card(office, state="open")
    office.do(clerk, reregister_card, document, office.pick(office.now.all(Journal, type=("incoming", "appeals"))))


@step(1)
def put_away(office):
    clerk, document = keeper_and_card(office, state="open")
    office.do(clerk, close_card, document, office.words())


@step(1)
def take_back_into_work(office):
    clerk, document = keeper_and_card(office, state=("completed", "archived"))
    office.do(clerk, reopen_card, document, office.words())


@step(2)
def record_result(office):
    appeal = office.pick(office.now.documents("appeals", state=IN_FORCE))
    question = office.pick(office.now.all(Filing, document_id=appeal.pk))
    actor = office.someone(office.now.clerks(appeal) + office.now.managers(appeal), appeal)
    office.do(actor, set_results, appeal, {question.rubric: office.pick(["supported", "explained", "declined"])})


@step(2)
def attach(office):
    clerk, document = keeper_and_card(office, state=("draft", *IN_FORCE))
    office.do(clerk, attach_file, document, "scan.txt", ContentFile(f"Страница {len(office.log)}".encode()))


@invariant
def a_number_is_used_once_and_never_changes(office):
    numbers = [(one.journal_id, one.year, one.number) for one in office.now.all(Document) if one.state != "draft"]
    assert len(set(numbers)) == len(numbers)
    assert all(bool(one.number) == (one.state != "draft") for one in office.now.all(Document))
    for old in office.before.all(Document):
        if old.number:
            new = office.now[Document][old.pk]
            assert (new.journal_id, new.year, new.number) == (old.journal_id, old.year, old.number)


@invariant
def nobody_works_on_a_document_that_has_ended(office):
    for task in office.now.live_work():
        assert office.now[Document][task.document_id].state == "open", f"{task} is live"


@invariant
def an_attached_file_is_kept_and_a_dispatched_letter_is_frozen(office):
    assert office.changes(Attachment) or not office.did(attach_file) or office.deed.repeated
    for _old, file in office.changes(Attachment):
        letter = office.before[Document].get(file.document_id)
        assert not (letter and letter.dispatched_at)


@invariant
def nobody_handles_a_complaint_about_themselves(office):
    now, actor = office.now, office.deed.actor
    for task in now.live_work():
        if subject := now[Document][task.document_id].subject_id:
            assert task.state == "returned" or task.appointed_id not in now.with_units(subject), f"{task} is theirs"
            office.reached["work on a complaint"] += 1
    if actor is None or actor.role == "admin":
        return
    touched = {row.document_id for model in (Task, Filing) for _old, row in office.changes(model)}
    touched |= {new.pk for old, new in office.changes(Document) if old}
    for document in office.before.all(Document, subject_id=actor.party_id):
        assert not office.did(prepare_reply) or office.deed.arguments[0] != document
        assert document.pk not in touched, f"Document {document.pk} is about {actor.username}"
