"""Sending a draft on its route, deciding on it, and taking it back."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.card import add_participants
from dms.documents.models import Document, Participant
from dms.documents.visibility import can_see
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.outgoing.actions.reports import accept_reply, report_reply
from dms.outgoing.actions.revisions import keep_revision
from dms.outgoing.actions.rounds import end_round, fill_visa, open_next_stage, start_round
from dms.outgoing.actions.signing import record_signature
from dms.outgoing.models import Decision, Round, Signature
from dms.outgoing.permissions import decidable_visas, require_own_draft, require_writer
from dms.outgoing.selectors.approval import answered_documents, round_under_way
from dms.outgoing.selectors.routes import Route, default_route_for, journal_clerks, needs_clerk, route_by_rule
from dms.outgoing.validators import require_finished, require_revision, validate_route
from dms.people.models import Party, User
from dms.resolutions.permissions import manager_logins
from dms.resolutions.validators import clean_note

RECALLED = Action("approval.recalled", gettext_lazy("Recalled from approval"))
DECIDED: dict[str, Action] = {
    Decision.APPROVE: Action("approval.approved", Decision.APPROVE.label),
    Decision.REMARK: Action("approval.remarked", Decision.REMARK.label),
    Decision.REJECT: Action("approval.rejected", Decision.REJECT.label),
}


@change()
def send_for_approval(actor: User, draft: Document, route: Route, clerk: Party | None = None) -> Round:
    """`clerk` is let into a restricted draft that no clerk takes part in yet, so as to register it."""
    require_writer(actor, draft)
    if round_under_way(draft):
        raise Conflict(_("This draft is on its route already. Recall it to choose another."))
    for answered in answered_documents(draft):
        # Sending lets the approvers into it, which only someone who is inside may do.
        if not can_see(actor, answered):
            raise PermissionDenied(_("You no longer see the document that this draft answers."))
    require_finished(draft)
    author = draft.registrar or actor.party
    validate_route(draft, route, {author, actor.party})
    _require_within_rule(actor, draft, route, author)
    if needs_clerk(draft):
        if clerk is None or not journal_clerks(draft).filter(pk=clerk.pk).exists():
            raise ValidationError({"clerk": _("The draft is restricted. Name the clerk who will register it.")})
        add_participants(draft, [clerk], Participant.Reason.WORK)
    round = start_round(actor, keep_revision(actor, draft), author, route)
    report_reply(actor, round)
    return round


def _require_within_rule(actor: User, draft: Document, route: Route, author: Party) -> None:
    """An author may choose other people than the office's route has, but may not do without them."""
    if not route.stages and route_by_rule(draft, author).stages:
        raise ValidationError({"stages": _("The office's rules require approval of such a document.")})
    default = default_route_for(draft)
    signs_instead = default and default.signer not in (None, route.signer) and route.signer in (author, actor.party)
    if signs_instead and not manager_logins().filter(party=route.signer).exists():
        raise ValidationError({"signer": _("By the office's rules, someone else signs such a document.")})


@change()
def decide(actor: User, draft: Document, decision: str, comment: str = "", revision: int | None = None) -> Round:
    """Give every visa of the current stage that is the actor's to give. `revision` is the one that they read."""
    require_own_draft(draft)
    round = round_under_way(draft)
    if round is None:
        raise Conflict(_("This draft does not await a decision."))
    visas = list(decidable_visas(actor).filter(round=round))
    if not visas:
        if round.visas.filter(party=actor.party_id).exists():
            raise Conflict(_("It is not your turn, or you have decided already."))
        raise PermissionDenied(_("This draft does not await your decision."))
    require_revision(round.revision.number, revision)
    if decision not in decisions_for(round):
        message = (
            _("Sign it or return it.") if visas[0].signs else _("Approve it, with remarks or without, or return it.")
        )
        raise ValidationError({"decision": message})
    comment = clean_note(comment, "comment", required=decision in (Decision.REMARK, Decision.REJECT))
    for visa in visas:
        fill_visa(visa, actor.party, decision, comment)

    if decision == Decision.SIGN:
        record_signature(actor, round.revision, Signature.Method.RECORDED, actor.party, visas[0])
        round.refresh_from_db()
        return round
    absent = "; ".join(visa.on_behalf_of for visa in visas if visa.on_behalf_of)
    event = DECIDED[decision].record(actor, draft.pk, note=comment, round=round.number, on_behalf_of=absent)
    if decision != Decision.APPROVE:
        notify([round.author_id], event)
    if decision == Decision.REJECT:
        end_round(round, Round.State.RETURNED)
    else:
        open_next_stage(actor, round)
        accept_reply(actor, draft)
    return round


def decisions_for(round: Round) -> tuple[str, ...]:
    if round.state == Round.State.SIGNING:
        return Decision.SIGN, Decision.REJECT
    return Decision.APPROVE, Decision.REMARK, Decision.REJECT


@change()
def recall(actor: User, draft: Document) -> None:
    require_writer(actor, draft)
    round = round_under_way(draft)
    if round is None:
        raise Conflict(_("This draft is not on its route."))
    end_round(round, Round.State.RECALLED)
    notify([round.author_id], RECALLED.record(actor, draft.pk, round=round.number))
