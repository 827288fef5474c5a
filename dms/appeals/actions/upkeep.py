"""What appeals do when something else happens to a card, a letter or a directory entry."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q
from django.utils.translation import gettext as _

from dms.appeals.actions.decisions import drop_decision, finish_if_sent
from dms.appeals.models import Decision, DecisionLetter, Particulars, Reception, SstuEntry
from dms.appeals.selectors import is_complained_body
from dms.db.transaction import Conflict, before_commit
from dms.documents.actions.refiling import Filed
from dms.documents.models import Document, Journal, Link, Rubric
from dms.documents.permissions import require_impartial
from dms.people.models import Correspondent, User
from dms.resolutions.deadlines import is_appeal


def _decision_of(letter: Document) -> Decision | None:
    return Decision.objects.filter(letters__letter=letter).first() if letter.journal.is_own else None


def on_draft_changed(sender: Any, draft: Document, **signal: Any) -> None:
    if decision := Decision.objects.filter(letters__letter=draft).first():
        before_commit(_require_letters_kept, [decision.pk])


def _require_letters_kept(decision_ids: Sequence[int]) -> None:
    """A letter that is deleted, unlinked or readdressed would leave the others saying what is not so."""
    links = Link.objects.filter(source=OuterRef("letter"), target=OuterRef("decision__document"))
    rows = DecisionLetter.objects.filter(decision__in=decision_ids).annotate(is_linked=Exists(links))
    for row in rows.select_related("letter__journal", "decision__document"):
        if not (row.is_linked and row.letter and _is_addressed(row, row.letter)):
            raise Conflict(_("This letter carries out a decision on an appeal. Call that off on the appeal's card."))


def _is_addressed(row: DecisionLetter, letter: Document) -> bool:
    appeal = row.decision.document
    meant = [row.body_id] if row.body_id else [appeal.correspondent_id, *(one.pk for one in appeal.co_applicants.all())]
    return letter.correspondent_id in meant


def on_draft_registering(sender: Any, actor: User, draft: Document, **signal: Any) -> None:
    on_letter_dispatching(sender, actor, draft, draft.co_applicants.all())


def on_letter_dispatching(
    sender: Any, actor: User, letter: Document, recipients: Iterable[Correspondent | None], **signal: Any
) -> None:
    """The appeal may have been marked as a complaint since the letter was drafted, and recipients may be added."""
    if not (decision := _decision_of(letter)):
        return
    require_impartial(actor, decision.document)
    _require_letters_kept([decision.pk])
    for body in filter(None, [letter.correspondent, *recipients]):
        if is_complained_body(decision.document, body):
            raise Conflict(_("The complaint is about “%(name)s”, so it cannot be sent there.") % {"name": body.name})


def on_letter_dispatched(sender: Any, actor: User, letter: Document, **signal: Any) -> None:
    if decision := _decision_of(letter):
        finish_if_sent(actor, decision)


def on_card_annulled(sender: Any, actor: User, document: Document, **signal: Any) -> None:
    if decision := _decision_of(document):
        require_impartial(actor, decision.document)
        drop_decision(actor, decision)
    for pending in document.appeal_decisions.filter(done_at=None):
        drop_decision(actor, pending)


def on_card_reregistered(sender: Any, former: Document, successor: Document, **signal: Any) -> None:
    if not is_appeal(successor) and former.appeal_decisions.exists():
        raise Conflict(_("Call off the decisions on this appeal's questions first."))
    for model in (Particulars, Reception, Decision):
        model.objects.filter(document=former).update(document=successor)
    DecisionLetter.objects.filter(letter=former).update(letter=successor)


def on_documents_refiled(
    sender: Any, before: Mapping[int, Sequence[Filed]], after: Mapping[int, Sequence[Filed]], **signal: Any
) -> None:
    """A decision on some of the questions follows them to their new rubrics."""
    partial = Decision.objects.filter(whole=False, document__in=list(after))
    for decision in partial.select_related("document").prefetch_related("rubrics"):
        old, new = dict(before[decision.document_id]), dict(after[decision.document_id])
        decided = {rubric.pk for rubric in decision.rubrics.all()}
        lost, gained = old.keys() - new.keys(), new.keys() - old.keys()
        # With no new rubric, what was lost has joined one that the appeal had.
        joined = lost if gained or not lost else set(old)
        if decision.document.state == Document.State.OPEN and joined & decided and joined - decided:
            message = _(
                "An open appeal has questions under these rubrics of which only some are forwarded or left "
                "without a reply. Make this change once that appeal is closed."
            )
            raise Conflict(message)
        heirs = [rubric for rubric in gained if not decision.done_at or new[rubric] == decision.result]
        if heirs and lost & decided:
            decision.rubrics.set([*(decided - lost), *heirs])


def remember_applicants(ids: Sequence[int]) -> None:
    """A step of destruction, which leaves past reviews as they were."""
    appeals = Document.objects.filter(pk__in=ids, journal__type=Journal.Type.APPEALS)
    for pk, applicant, others in appeals.values_list("id", "correspondent").annotate(Count("co_applicants")):
        facts = {"was_signed": applicant is not None, "was_collective": others > 0}
        Particulars.objects.update_or_create(facts, document_id=pk)


def on_correspondent_merged(sender: Any, entry: Correspondent, **signal: Any) -> None:
    Particulars.objects.filter(forwarder__merged_into=entry).update(forwarder=entry)
    Particulars.objects.filter(complained_of__merged_into=entry).update(complained_of=entry)
    DecisionLetter.objects.filter(body__merged_into=entry).update(body=entry)


def on_entry_saved(sender: Any, instance: Rubric | Correspondent, created: bool, **signal: Any) -> None:
    """A new code or address leaves no row in an appeal's history, and must still be reported."""
    if not created:
        named = Q(document__filings__rubric=instance) if sender is Rubric else Q(document__correspondent=instance)
        SstuEntry.objects.filter(named).update(checked_to=0)
