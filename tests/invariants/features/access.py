"""Confidential and restricted cards, and all that is made from them."""

from dms.desk.actions.cards import remove_access
from dms.documents.actions.access import grant_access
from dms.documents.models import Document, Link, Participant
from dms.documents.visibility import known_correspondents, learnable, visible_to
from dms.notices.selectors import notices_of
from dms.people.models import Correspondent, Party
from dms.resolutions.actions.reassignment import reassign_task
from dms.resolutions.models import Task
from tests.invariants.simulation import invariant, step

CLOSED = ("confidential", "restricted")


def _custodian_and_card(office):
    document = office.pick(office.now.all(Document, access=CLOSED, state=("open", "completed")))
    return office.someone(office.now.users(is_custodian=True), document), document


@step(1)
def let_in(office):
    custodian, document = _custodian_and_card(office)
    office.do(custodian, grant_access, document, office.pick(office.now.staff()))


@step(1)
def shut_out(office):
    custodian, document = _custodian_and_card(office)
    party = office.pick(office.now.all(Participant, document_id=document.pk)).party_id
    office.do(custodian, remove_access, document, office.now[Party][party])


def _ids(rows, field="id"):
    return set(rows.values_list(field, flat=True))


@invariant
def a_closed_card_shows_only_to_those_in_it(office):
    now = office.now
    if not (closed := now.all(Document, access=CLOSED)):
        return
    user = office.pick(now.users())
    inside = {one.document_id for one in now.all(Participant, party_id=tuple(now.with_units(user.party_id)))}
    hidden = set() if user.is_custodian else {one.pk for one in closed} - inside
    assert not hidden & _ids(visible_to(user, counting=office.chance(0.5))), f"{user.username} sees it"
    assert not hidden & _ids(notices_of(user), "document"), f"{user.username} has a notice of it"
    assert not {one.pk for one in closed} & _ids(learnable())
    for applicant in now.all(Correspondent, is_citizen=True):
        letters = {one.pk for one in now.all(Document, correspondent_id=applicant.pk)}
        if letters and letters <= hidden:
            assert applicant.pk not in _ids(known_correspondents(user)), f"{user.username} knows of {applicant}"
            office.reached["hidden applicant"] += 1


@invariant
def a_copy_is_no_more_open_than_the_card_it_was_made_from(office):
    now, copies = office.now, office.memory.setdefault("copies", [])
    # A link made together with its letter, which copies the card's words.
    copies += [one for _old, one in office.changes(Link) if one.source_id not in office.before[Document]]
    for one in copies:
        if one.pk in now[Link]:
            copy, card = now[Document][one.source_id], now[Document][one.target_id]
            if one.type not in ("reply", "interim_reply"):
                # Re-registration: the annulled card is the copy of the one in force.
                copy, card = card, copy
            assert copy.access in CLOSED or card.access not in CLOSED, f"Document {copy.pk} is open"
            office.reached["closed reply"] += card.access in CLOSED


@invariant
def a_wrongly_chosen_executor_loses_a_closed_card(office):
    if not office.did(reassign_task):
        return
    now, task = office.now, office.deed.arguments[0]
    document, party = now[Document][task.document_id], task.appointed_id
    other_tasks = [one for one in now.all(Task, document_id=document.pk) if one != task]
    still_in = any(party in (one.appointed_id, one.author_id, one.given_by_id, one.executor_id) for one in other_tasks)
    if document.access in CLOSED and not still_in:
        assert not now.all(Participant, document_id=document.pk, party_id=party, reason=Participant.Reason.WORK)
        office.reached["closed card reassigned"] += 1
