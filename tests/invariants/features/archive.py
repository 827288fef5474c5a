"""Case files, holds and destruction."""

from datetime import date

from dms.archive.actions.cases import close_case, reopen_case, save_case
from dms.archive.actions.destruction import approve_act, destroy_batch, prepare_act
from dms.archive.actions.filing import file_document, lift_hold, place_hold, unfile_document
from dms.archive.models import Act, CaseFile, Hold, Placement
from dms.db.transaction import change
from dms.documents.models import Document
from dms.resolutions.models import Task
from tests.invariants.features.cards import keeper_and_card
from tests.invariants.simulation import invariant, step
from tests.invariants.snapshot import watch

watch(CaseFile, Placement, Hold, Act)


def _keeper(office):
    return office.someone(office.now.users(role="clerk"))


@change()
def file_in_new_case(actor, document, index):
    file_document(actor, document, save_case(actor, None, year=document.year, index=index, title="Дело", years=1))


@step(2)
def file_away(office):
    clerk, document = keeper_and_card(office, state=("completed", "archived", "annulled"))
    if (cases := office.now.all(CaseFile)) and office.chance(0.5):
        office.do(clerk, file_document, document, office.pick(cases))
    else:
        office.do(clerk, file_in_new_case, document, f"01-{len(office.log)}")


@step(0.3)
def take_out(office):
    placed = office.pick(office.now.all(Placement))
    office.do(_keeper(office), unfile_document, office.now[Document][placed.document_id])


@step(0.5)
def hold_or_release(office):
    if (holds := office.now.all(Hold)) and office.chance(0.4):
        office.do(_keeper(office), lift_hold, office.pick(holds))
    else:
        placed = office.pick(office.now.all(Placement))
        target = office.pick([office.now[Document][placed.document_id], office.now[CaseFile][placed.case_id]])
        office.do(_keeper(office), place_hold, target, office.words())


@step(0.2)
def open_again(office):
    office.do(_keeper(office), reopen_case, office.pick(office.now.all(CaseFile)))


@change()
def close_and_put_on_act(actor, case):
    """A run is weeks long, so the years of retention are skipped."""
    close_case(actor, case)
    CaseFile.objects.filter(pk=case.pk).update(closed_on=date(2020, 12, 31))
    return prepare_act(actor, [case])


def carry_out(actor, act):
    while destroy_batch(act):
        pass


@step(3)
def move_towards_destruction(office):
    if approved := office.now.all(Act, state="approved"):
        office.do(None, carry_out, approved[0])
    elif (drafts := office.now.all(Act, state="draft")) and office.chance(0.8):
        office.do(office.someone(office.now.users(role="admin")), approve_act, office.pick(drafts))
    else:
        office.do(_keeper(office), close_and_put_on_act, office.pick(office.now.all(CaseFile, closed_on=None)))


@invariant
def only_an_approved_act_destroys_and_never_what_is_open_or_held(office):
    for old, document in office.changes(Document):
        if old and document.destroyed_at and not old.destroyed_at:
            cases = tuple(one.case_id for one in office.before.all(Placement, document_id=document.pk))
            assert office.did(carry_out)
            assert old.state != "open"
            assert not office.before.all(Hold, document_id=document.pk) + office.before.all(Hold, case_id=cases)
            office.reached["document destroyed"] += 1
    for act in office.now.all(Act, state=("approved", "done")):
        assert act.approved_by_id != act.prepared_by_id


@invariant
def a_destroyed_card_stays_empty_and_closed(office):
    for document in office.now.all(Document):
        if document.destroyed_at:
            assert document.number
            assert not (document.summary or document.correspondent_id or document.state == "open")
            assert not any(task.text for task in office.now.all(Task, document_id=document.pk))
