"""Drafts on their routes, and what is signed."""

from django.core.files.base import ContentFile

from dms.documents.actions.registration import save_draft
from dms.documents.models import Body, Document, Link
from dms.documents.visibility import can_see
from dms.files.actions.attachments import attach_file
from dms.files.models import Attachment
from dms.outgoing.actions.approval import decide, recall, send_for_approval
from dms.outgoing.actions.drafts import GENRES, start_draft
from dms.outgoing.models import Revision, Round, Visa
from dms.outgoing.selectors.approval import to_approve, to_sign
from dms.outgoing.selectors.routes import Route
from dms.people.models import Party
from tests.invariants.simulation import invariant, step
from tests.invariants.snapshot import watch

watch(Body, Link, Attachment, Revision, Round, Visa)


def _author_and(office, drafts):
    draft = office.pick(drafts)
    return office.someone(office.now.users(party_id=draft.registrar_id), draft), draft


def _drafts(office):
    return office.now.documents("outgoing", "internal", state="draft")


@step(1.5)
def start_own_document(office):
    office.do(office.pick(office.now.users()), start_draft, office.pick(GENRES.values()), {"text": office.words()})


@step(2)
def rewrite_draft(office):
    author, draft = _author_and(office, _drafts(office))
    if office.chance(0.7):
        office.do(author, save_draft, {"text": office.words()}, draft=draft)
    else:
        office.do(author, attach_file, draft, "акт.txt", ContentFile(str(len(office.log)).encode()))


@step(5)
def send_on_route(office):
    busy = {one.document_id for one in office.now.all(Round, state=Round.UNDER_WAY)}
    ready = [
        one for one in _drafts(office) if one.pk not in busy and office.now[Body][one.pk].text and not one.signed_at
    ]
    author, draft = _author_and(office, ready)
    approvers = office.some(office.now.staff(), 0, 2)
    stages = [approvers] if approvers and office.chance(0.5) else [[one] for one in approvers]
    office.do(author, send_for_approval, draft, Route(stages, office.pick(office.now.staff(is_unit=False))))


@step(10)
def give_visa(office):
    visa = office.pick(office.now.all(Visa, waiting=True))
    draft = office.now[Document][office.now[Round][visa.round_id].document_id]
    decision = "reject" if office.chance(0.1) else "sign" if visa.signs else office.pick(["approve", "remark"])
    office.do(
        office.someone(office.now.users_for(visa.party_id, draft), draft), decide, draft, decision, office.words()
    )


@step(0.5)
def recall_draft(office):
    author, draft = _author_and(office, [office.now[Document][one.document_id] for one in office.now.all(Round)])
    office.do(author, recall, draft)


def _as_signed(snapshot, document):
    files = snapshot.all(Attachment, document_id=document.pk, current=True)
    if snapshot.journal_type(document) == "internal" and document.state != "draft":
        files = [one for one in files if one.added_at <= document.registered_at]
    files = [one.content_id for one in files]
    links = [one.pk for one in snapshot.all(Link, source_id=document.pk)]
    return document.signed_at, document.summary, snapshot[Body][document.pk].text, files, links


@invariant
def what_is_signed_never_changes(office):
    for old in office.before.all(Document):
        # An annulled card may have passed its files and links to one in another journal.
        if old.signed_at and (new := office.now[Document][old.pk]).state != "annulled":
            assert _as_signed(office.before, old) == _as_signed(office.now, new), f"Document {old.pk} has changed"


@invariant
def a_signature_follows_every_visa_on_the_very_text_signed(office):
    for _old, round in office.changes(Round):
        if round.state == "signed":
            assert {one.decision for one in office.now.all(Visa, round_id=round.pk)} <= {"approve", "remark", "sign"}
            assert office.now[Revision][round.revision_id].text == office.now[Body][round.document_id].text
            office.reached["signed"] += 1


@invariant
def nobody_approves_their_own_draft_or_a_reply_to_a_complaint_about_them(office):
    if office.did(decide):
        now, draft, own = office.now, office.deed.arguments[0], office.now.with_units(office.deed.actor.party_id)
        for _old, visa in office.changes(Visa):
            assert not visa.decision or visa.signs or now[Round][visa.round_id].author_id not in own
        assert not own & {now[Document][one.target_id].subject_id for one in now.all(Link, source_id=draft.pk)}


@invariant
def a_draft_on_its_route_waits_for_someone_who_works_here_and_sees_it(office):
    now = office.now
    if not now.differs(office.before, Round, Visa, Party):
        return
    for round in now.all(Round, state=Round.UNDER_WAY):
        draft, waiting = now[Document][round.document_id], now.all(Visa, round_id=round.pk, waiting=True)
        assert draft.state == "draft" and waiting
        for visa in waiting:
            assert not now[Party][visa.party_id].left_on
            for user in now.users_for(visa.party_id, draft):
                if draft in (to_sign if visa.signs else to_approve)(user):
                    assert can_see(user, draft)
                    office.reached["awaits a visa"] += 1
