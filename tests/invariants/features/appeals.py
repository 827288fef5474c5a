"""Forwarding an appeal's questions, and leaving them without a reply."""

from dms.appeals.actions.decisions import call_off_decision, forward_appeal, leave_unanswered
from dms.appeals.actions.particulars import set_source
from dms.appeals.models import Decision, DecisionLetter, Ground, Particulars
from dms.desk.actions.cards import close_card
from dms.documents.models import Document, Filing, Rubric
from dms.people.models import Correspondent
from dms.resolutions.models import Task
from tests.invariants.features.importing import is_import
from tests.invariants.features.replies import _is_answered
from tests.invariants.simulation import invariant, step
from tests.invariants.snapshot import watch

watch(Decision, DecisionLetter, Particulars, Filing, Rubric, Correspondent, Ground)


def _case(office):
    appeal = office.pick(office.now.documents("appeals", state="open"))
    rubrics = [office.now[Rubric][one.rubric_id] for one in office.now.all(Filing, document_id=appeal.pk)]
    user = office.someone(office.now.clerks(appeal) + office.now.managers(appeal), appeal)
    return user, appeal, office.some(rubrics, 1, 2) if office.chance(0.7) else None


def _body(office):
    return office.pick(office.now.all(Correspondent, is_citizen=False))


@step(1.5)
def forward(office):
    user, appeal, rubrics = _case(office)
    office.do(user, forward_appeal, appeal, [_body(office)], rubrics)


@step(0.7)
def give_no_reply(office):
    user, appeal, rubrics = _case(office)
    office.do(user, leave_unanswered, appeal, office.pick(office.now.all(Ground)), rubrics, office.words())


@step(0.3)
def call_off(office):
    decision = office.pick(office.now.all(Decision))
    appeal = office.now[Document][decision.document_id]
    office.do(office.someone(office.now.clerks(appeal), appeal), call_off_decision, appeal, decision.pk)


@step(0.3)
def mark_as_complaint(office):
    user, appeal, _rubrics = _case(office)
    office.do(user, set_source, appeal, complained_of=_body(office))


@invariant
def a_decision_counts_just_when_all_its_letters_are_sent(office):
    for decision in office.now.all(Decision):
        letters = [
            office.now[Document][one.letter_id] for one in office.now.all(DecisionLetter, decision_id=decision.pk)
        ]
        assert bool(decision.done_at) == all(letter.dispatched_at for letter in letters)
        assert all(letter.state != "annulled" for letter in letters)


@invariant
def an_appeal_with_decisions_ends_only_when_every_question_has_an_outcome(office):
    for old, appeal in office.changes(Document):
        decisions = office.now.all(Decision, document_id=appeal.pk)
        if decisions and old and old.state != appeal.state == "completed":
            if office.did(close_card) or is_import(office):
                continue
            assert all(one.done_at for one in decisions)
            results = {one.result for one in office.now.all(Filing, document_id=appeal.pk)}
            assert _is_answered(office.now, appeal) or results <= {"forwarded", "unanswered"}
            office.reached["appeal decided"] += 1


@invariant
def a_complaint_is_never_on_its_way_to_the_body_complained_of(office):
    for row in office.now.all(DecisionLetter):
        appeal, letter = office.now[Decision][row.decision_id].document_id, office.now[Document][row.letter_id]
        if row.body_id and not letter.dispatched_at:
            assert not office.now.all(Particulars, document_id=appeal, complained_of_id=letter.correspondent_id)


@invariant
def drafting_a_forwarding_leaves_terms_and_tasks_alone(office):
    if office.did(forward_appeal):
        assert not office.changes(Task)
        assert all(old is None for old, _new in office.changes(Document))
