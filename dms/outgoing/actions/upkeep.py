"""What approval does when something else happens: a draft changes or is registered, or an employee leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, before_commit
from dms.documents.models import Access, Document, Journal, Link, Participant
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.outgoing.actions.reports import accept_reply, recheck_reports
from dms.outgoing.actions.revisions import keep_revision
from dms.outgoing.actions.rounds import admit_readers, end_round, start_round
from dms.outgoing.models import FrozenLetter, Revision, Round, Signature, Visa
from dms.outgoing.permissions import require_impartial_to_reply
from dms.outgoing.selectors.approval import answered_documents, round_under_way
from dms.outgoing.selectors.routes import Route, barred_from, default_route_for, needs_clerk, route_of
from dms.outgoing.validators import is_finished, require_no_blanks, route_errors
from dms.people.models import Party, User
from dms.resolutions.permissions import head_of

RESTARTED = Action("approval.restarted", gettext_lazy("The draft was changed, so its approval starts again"))
STOPPED = Action("approval.stopped", gettext_lazy("Approval has stopped: the draft must be sent again"))
HANDED_OVER = Action("approval.handed_over", gettext_lazy("A visa passed to another employee"))


@dataclass(frozen=True)
class _Review:
    """One for each login, so that a text and its files saved together make one revision."""

    login: str
    actor: User = field(compare=False)

    def __call__(self, ids: Sequence[int]) -> None:
        drafts = Document.objects.filter(
            state=Document.State.DRAFT, journal__type__in=Journal.OWN_TYPES, signed_at=None
        )
        for draft in drafts.filter(pk__in=ids):
            _review(self.actor, draft)


def _readmit(ids: Sequence[int]) -> None:
    admit_readers(Document.objects.filter(pk__in=ids))


def on_draft_changed(sender: Any, actor: User, draft: Document, **signal: Any) -> None:
    require_impartial_to_reply(actor, draft)
    before_commit(_Review(actor.username, actor), [draft.pk])
    if round := draft.rounds.last():
        recheck_reports(draft)
        if round.under_way and not draft.journal.is_own:
            raise Conflict(_("Recall the draft from approval first."))
        # Its link may go, or the draft itself, and with them the approvers' sight of what it answers.
        before_commit(_readmit, [one.pk for one in answered_documents(draft)])


def _review(actor: User, draft: Document) -> None:
    """Keep the new revision, and send it along the route of a round that it has overtaken."""
    revision, round = keep_revision(actor, draft), round_under_way(draft)
    # Restricted meanwhile, it might be signed with no clerk left to register it.
    if round is None or (round.revision_id == revision.pk and not needs_clerk(draft)):
        return
    route = route_of(round)
    end_round(round, Round.State.SUPERSEDED)
    if is_finished(draft) and not needs_clerk(draft) and not any(route_errors(draft, route, {round.author})):
        notify([round.author_id], RESTARTED.record(actor, draft.pk, round=round.number))
        start_round(actor, revision, round.author, route)
    else:
        notify([round.author_id], STOPPED.record(actor, draft.pk, round=round.number))


def _stop(actor: User, round: Round) -> None:
    end_round(round, Round.State.RECALLED)
    notify([round.author_id], STOPPED.record(actor, round.document_id, round=round.number))


def on_subject_changed(sender: Any, actor: User, document: Document, **signal: Any) -> None:
    replies = document.backlinks.filter(type__in=Link.REPLIES).values("source")
    _stop_unfit(actor, Round.objects.filter(document__in=replies))


def on_parties_merged(sender: Any, actor: User, **signal: Any) -> None:
    _stop_unfit(actor, Round.objects.all())


def _stop_unfit(actor: User, rounds: QuerySet[Round]) -> None:
    """Those in which someone turns out to be the author, or the official complained of."""
    for round in rounds.filter(state__in=Round.UNDER_WAY):
        barred, author = barred_from(round.document), head_of(round.author)
        visas = round.visas.select_related("party")
        if any(one.party_id in barred or (not one.signs and head_of(one.party) == author) for one in visas):
            _stop(actor, round)


def on_draft_registering(sender: Any, actor: User, draft: Document, **signal: Any) -> None:
    if draft.signed_at:
        accept_reply(actor, draft)
        return
    if round_under_way(draft):
        raise Conflict(_("This draft is on its route, and is registered once it is signed."))
    if draft.journal.is_own:
        if default_route_for(draft):
            raise Conflict(_("Such a document must be approved and signed before it is registered."))
        require_no_blanks(draft.body.text)
        keep_revision(actor, draft)


def on_card_reregistered(sender: Any, former: Document, successor: Document, **signal: Any) -> None:
    for model in (Revision, Round, Signature, FrozenLetter):
        model.objects.filter(document=former).update(document=successor)
    admit_readers([former])


def on_employee_left(sender: Any, actor: User, employee: Party, successor: Party | None, **signal: Any) -> None:
    for visa in _undecided().filter(party=employee):
        _hand_over(actor, visa, successor, replaces=employee)


def on_leaving_undone(sender: Any, actor: User, employee: Party, **signal: Any) -> None:
    for visa in _undecided().filter(replaces=employee):
        _hand_over(actor, visa, employee, replaces=None)


def _undecided() -> QuerySet[Visa]:
    return Visa.objects.filter(round__state__in=Round.UNDER_WAY, decision="")


def _hand_over(actor: User, visa: Visa, receiver: Party | None, replaces: Party | None) -> None:
    """Where the receiver may not have it, the draft goes back to its author. An admin lets nobody into a closed one."""
    round = Round.objects.get(pk=visa.round_id)
    if not round.under_way:
        return
    draft = round.document
    if receiver and _may_take(receiver, visa, round, returning=replaces is None):
        visa.party, visa.replaces = receiver, replaces
        visa.save(update_fields=["party", "replaces"])
        admit_readers([draft, *answered_documents(draft)])
        event = HANDED_OVER.record(actor, draft.pk, note=receiver.name)
        notify([round.author_id, receiver.pk if visa.waiting else None], event)
    else:
        _stop(actor, round)


def _may_take(receiver: Party, visa: Visa, round: Round, *, returning: bool) -> bool:
    draft = round.document
    inside = draft.participants.filter(party=receiver).exclude(reason=Participant.Reason.ADDRESSEE)
    if not (returning or draft.access == Access.ORDINARY or inside.exists()):
        return False
    if receiver == round.author or (not visa.signs and round.visas.filter(party=receiver, signs=False).exists()):
        return False
    alone = Route([] if visa.signs else [[receiver]], receiver)
    return not any(route_errors(draft, alone, {round.author}))
