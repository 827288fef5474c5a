"""Forwarding an appeal's questions, and leaving them without a reply."""

from collections.abc import Sequence
from datetime import datetime

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.appeals import letters
from dms.appeals.actions.drafts import draft_letter
from dms.appeals.models import Decision, Ground
from dms.appeals.permissions import can_call_off, can_forward, require, require_open, usable_grounds
from dms.appeals.selectors import has_every_outcome, is_complained_body, is_own_office, open_questions, sent_replies
from dms.db.transaction import Conflict, change
from dms.documents.actions.completion import mark_reopened
from dms.documents.actions.corrections import RESULT_SET
from dms.documents.actions.registration import delete_draft
from dms.documents.models import Document, Filing, Link, Rubric
from dms.documents.permissions import can_edit_draft, can_set_results
from dms.documents.visibility import visible_to
from dms.files.selectors import files_of
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import Correspondent, Role, User
from dms.resolutions.actions.closing import complete_document
from dms.text.names import clean, fold

FORWARDING = Action("appeal.forwarding", gettext_lazy("Letters drafted to forward the appeal"))
NO_REPLY = Action("appeal.no_reply", gettext_lazy("Decided to give no reply on the merits"))
CALLED_OFF = Action("appeal.decision_called_off", gettext_lazy("Decision called off"))

MOST_BODIES = 20


@change()
def forward_appeal(
    actor: User, appeal: Document, to: Sequence[Correspondent], rubrics: Sequence[Rubric] | None = None
) -> Decision:
    """Draft a cover letter to each body and a notice to the citizen. Without `rubrics`, all that is still open goes.

    A body that is not saved yet is added to the directory.
    """
    require(can_forward, actor, appeal)
    bodies = list({body.pk or fold(body.name): body for body in to}.values())
    if not 0 < len(bodies) <= MOST_BODIES:
        raise ValidationError({"to": _("Name from 1 to %(most)d bodies.") % {"most": MOST_BODIES}})
    for body in bodies:
        _validate_body(appeal, body)
    decision, named = _decide(actor, appeal, rubrics)
    # What executors attach is the office's own working material.
    from_registry = files_of(appeal).filter(Q(added_by=None) | Q(added_by__role=Role.CLERK), current=True)
    files = [(one.name, one.content) for one in from_registry]
    for body in bodies:
        card = letters.cover_letter(appeal, named, body, quoting=not files)
        cover = draft_letter(actor, appeal, card, files, Link.Type.COVER_LETTER)
        decision.letters.create(letter=cover, body=cover.correspondent)
    if _has_applicant(appeal):
        decision.letters.create(letter=draft_letter(actor, appeal, letters.forwarding_notice(appeal, named, bodies)))
    event = FORWARDING.record(actor, appeal.pk, note="; ".join(body.name for body in bodies), decision=decision.pk)
    notify([appeal.registrar_id], event)
    return decision


def _validate_body(appeal: Document, body: Correspondent) -> None:
    name = {"name": body.name}
    if is_complained_body(appeal, body):
        raise ValidationError({"to": _("The complaint is about “%(name)s”, so it cannot be sent there.") % name})
    if is_own_office(body) or body == appeal.correspondent or body in appeal.co_applicants.all():
        raise ValidationError({"to": _("“%(name)s” is the applicant or the office itself.") % name})


@change()
def leave_unanswered(
    actor: User, appeal: Document, ground: Ground, rubrics: Sequence[Rubric] | None = None, note: str = ""
) -> Decision:
    """Where the ground has the citizen told, this drafts the notice and takes effect when that is sent."""
    require(can_set_results, actor, appeal)
    if ground not in usable_grounds(actor):
        raise PermissionDenied(_("Only a manager ends a correspondence."))
    if ground.only_anonymous and letters.return_address(appeal) and _has_applicant(appeal):
        raise ValidationError({"ground": _("This appeal has both a name and a return address.")})
    if ground.ends_correspondence and not clean(note):
        raise ValidationError({"note": _("Name the earlier replies to this question.")})
    decision, named = _decide(actor, appeal, rubrics, ground, clean(note))
    words = ". ".join(filter(None, [str(ground), decision.note]))
    notify([appeal.registrar_id], NO_REPLY.record(actor, appeal.pk, note=words, decision=decision.pk))
    if ground.notice and _has_applicant(appeal):
        decision.letters.create(letter=draft_letter(actor, appeal, letters.no_reply_notice(appeal, named, ground)))
    finish_if_sent(actor, decision)
    return decision


def _has_applicant(appeal: Document) -> bool:
    return appeal.correspondent_id is not None or appeal.co_applicants.exists()


def _decide(
    actor: User, appeal: Document, rubrics: Sequence[Rubric] | None, ground: Ground | None = None, note: str = ""
) -> tuple[Decision, list[Rubric]]:
    """The decision, and the questions that its letters name: none when it is about the whole appeal."""
    require_open(appeal)
    available = [filing.rubric for filing in open_questions(appeal)]
    chosen = available if rubrics is None else list(dict.fromkeys(rubrics))
    is_first = not appeal.appeal_decisions.exists()
    if not (available or is_first):
        raise Conflict(_("Every question of this appeal has been decided already."))
    if available and not chosen:
        raise ValidationError({"rubrics": _("Choose at least one question.")})
    for rubric in chosen:
        if rubric not in available:
            message = _("“%(name)s” is not an open question of this appeal.")
            raise ValidationError({"rubrics": message % {"name": rubric.name}})
    whole = is_first and len(chosen) == len(available)
    author = None if actor.is_operator else actor.party
    decision = appeal.appeal_decisions.create(whole=whole, ground=ground, note=note, author=author)
    decision.rubrics.set(chosen)
    return decision, [] if whole else chosen


def finish_if_sent(actor: User, decision: Decision) -> None:
    """A step of other changes: once no letter is left to send, give the questions their result."""
    sent = list(decision.letters.values_list("letter__dispatched_at", flat=True))
    if decision.done_at or None in sent:
        return
    decision.done_at = max(filter(None, sent), default=timezone.now())
    decision.save(update_fields=["done_at"])
    _set_result(actor, decision, decision.result)
    appeal = Document.objects.get(pk=decision.document_id)
    if appeal.state == Document.State.OPEN and has_every_outcome(appeal):
        complete_document(actor, appeal, _last_outcome_at(appeal), str(decision))


def _last_outcome_at(appeal: Document) -> datetime:
    replied = sent_replies().filter(target=appeal).values_list("source__dispatched_at", flat=True)
    return max(at for at in [*appeal.appeal_decisions.values_list("done_at", flat=True), *replied] if at)


def _set_result(actor: User, decision: Decision, result: str) -> None:
    for filing in Filing.objects.filter(document=decision.document_id).exclude(result=result).select_related("rubric"):
        if decision.covers(filing.rubric_id):
            filing.result = result
            filing.save(update_fields=["result"])
            RESULT_SET.record(
                actor, filing.document_id, note=filing.rubric.name, rubric=filing.rubric_id, result=result
            )


@change()
def call_off_decision(actor: User, appeal: Document, decision_id: int) -> None:
    """Undo a decision of which nothing has left the office."""
    appeal.refresh_from_db()
    decision = appeal.appeal_decisions.filter(pk=decision_id).first()
    if decision is None:
        raise Conflict(_("This decision has been called off already."))
    require(lambda user, document: can_call_off(user, document, decision), actor, appeal)
    for letter in Document.objects.filter(decision_letter__decision=decision):
        if letter.state != Document.State.DRAFT or letter.signed_at:
            raise Conflict(_("One of its letters is signed or registered. Annulling that letter calls it off."))
    drop_decision(actor, decision)


def drop_decision(actor: User, decision: Decision) -> None:
    """A step of other changes: its questions are open again, and its drafts go where the actor may delete them."""
    appeal = Document.objects.get(pk=decision.document_id)
    drafts = list(
        visible_to(actor).filter(decision_letter__decision=decision, state=Document.State.DRAFT, signed_at=None)
    )
    event = CALLED_OFF.record(actor, appeal.pk, note=str(decision), decision=decision.pk)
    notify([decision.author_id, appeal.registrar_id], event)
    if decision.done_at and appeal.in_force:
        _set_result(actor, decision, "")
        if appeal.state == Document.State.COMPLETED:
            mark_reopened(actor, appeal)
    decision.delete()
    for draft in drafts:
        if can_edit_draft(actor, draft):
            delete_draft(actor, draft)
