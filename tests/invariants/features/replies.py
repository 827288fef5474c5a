"""Replies, from the draft to dispatch."""

from dms.appeals.models import Decision
from dms.desk.actions.cards import annul_card, close_card, register_and_assign
from dms.desk.actions.replies import link, prepare_reply, unlink
from dms.documents.actions.registration import delete_draft, save_draft
from dms.documents.models import Document, Link
from dms.outgoing.actions.dispatch import dispatch
from dms.people.models import Correspondent
from tests.invariants.features.importing import import_path
from tests.invariants.simulation import invariant, step
from tests.invariants.snapshot import watch

watch(Link, Decision)


def _clerk_and_letter(office, **wanted):
    letter = office.pick(office.now.documents("outgoing", **wanted))
    return office.someone(office.now.clerks(letter), letter), letter


@step(3)
def draft_reply(office):
    document = office.pick(office.now.documents("appeals", "incoming", state="open"))
    office.do(
        office.someone(office.now.involved(document), document), prepare_reply, document, interim=office.chance(0.15)
    )


@step(1)
def readdress_draft(office):
    clerk, draft = _clerk_and_letter(office, state="draft")
    office.do(clerk, save_draft, {"correspondent": office.pick(office.now.all(Correspondent))}, draft=draft)


@step(0.5)
def discard_draft(office):
    clerk, draft = _clerk_and_letter(office, state="draft")
    office.do(clerk, delete_draft, draft)


@step(5)
def register_letter(office):
    clerk, draft = _clerk_and_letter(office, state="draft")
    office.do(clerk, register_and_assign, {}, draft=draft)


@step(6)
def send(office):
    clerk, letter = _clerk_and_letter(office, state="open", dispatched_at=None)
    office.do(clerk, dispatch, letter, office.words())


@step(1)
def annul_sent_letter(office):
    clerk, letter = _clerk_and_letter(office, state="completed")
    office.do(clerk, annul_card, letter, office.words())


@step(1)
def link_as_reply(office):
    clerk, letter = _clerk_and_letter(office, state=("open", "completed"))
    office.do(clerk, link, letter, "reply", office.pick(office.now.documents("appeals", "incoming", state="open")))


@step(0.5)
def remove_link(office):
    existing = office.pick(office.now.all(Link))
    office.do(office.someone(office.now.clerks(office.now[Document][existing.source_id])), unlink, existing)


def _is_answered(snapshot, document):
    replies = [snapshot[Document][one.source_id] for one in snapshot.all(Link, target_id=document.pk, type="reply")]
    sent = [letter for letter in replies if letter.dispatched_at and letter.state != "annulled"]
    return any(document.correspondent_id in (None, letter.correspondent_id) for letter in sent)


@invariant
def only_a_reply_to_the_applicant_ends_an_appeal(office):
    for old, appeal in office.changes(Document):
        ended = old and old.state != appeal.state == "completed" and office.now.journal_type(appeal) == "appeals"
        # One with decided questions is checked in appeals.py.
        if ended and not office.now.all(Decision, document_id=appeal.pk) and not office.did(close_card, import_path):
            assert _is_answered(office.now, appeal), f"Document {appeal.pk} has no reply"
            office.reached["appeal answered"] += 1


@invariant
def a_second_click_prepares_no_second_reply(office):
    if office.did(prepare_reply) and office.deed.repeated:
        assert not office.changes(Link)


@invariant
def an_appeal_that_loses_its_reply_is_open_again(office):
    if office.did(annul_card, unlink):
        for appeal in office.now.documents("appeals", state="completed"):
            assert _is_answered(office.now, appeal) or not _is_answered(office.before, appeal)
