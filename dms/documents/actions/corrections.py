"""Changing a registered card. Its journal, number and date never change."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.actions.access import restrict_copies
from dms.documents.actions.addressing import address_by_default
from dms.documents.card import Card, as_text, read_card, set_columns, whole_card, write_related
from dms.documents.models import Body, Document, Filing, Result, Rubric
from dms.documents.permissions import can_set_results, require_clerk, require_in_force, require_version
from dms.documents.search.index import reindex
from dms.documents.signals import subject_changed
from dms.documents.validation import require_as_signed, require_content, validate_card
from dms.documents.visibility import can_see
from dms.history.actions import Action
from dms.people.models import User
from dms.text.names import clean

CORRECTED = Action("document.corrected", gettext_lazy("Corrected"))
ANNULLED = Action("document.annulled", gettext_lazy("Registration annulled"))
RESULT_SET = Action("document.result_set", gettext_lazy("Result recorded"))

AS_DISPATCHED = {"text", "correspondent", "co_applicants"}


def required_reason(reason: str) -> str:
    if not clean(reason):
        raise ValidationError({"reason": _("Give the reason.")})
    return clean(reason)


def _stored_card(document: Document) -> dict[str, Any]:
    return dict(read_card(whole_card(document.pk)))


@change()
def correct_document(actor: User, document: Document, card: Card, version: int | None) -> None:
    """Change the fields given. `version` is that of the card which the editor was looking at."""
    require_clerk(actor, document)
    require_in_force(document)
    require_version(document, version)
    if card.get("journal", document.journal) != document.journal:
        raise ValidationError(
            {"journal": _("A registered card stays in its journal. Re-register it in the other one.")}
        )
    require_as_signed(document, card)
    before = _stored_card(document)
    edited: Any = {name: value for name, value in card.items() if value != before[name]}
    if document.dispatch_has_begun and (frozen := edited.keys() & AS_DISPATCHED):
        raise ValidationError(dict.fromkeys(frozen, _("This cannot change once the letter has been dispatched.")))
    set_columns(actor, document, card)
    validate_card(document, edited)
    require_content(document, card)
    document.save()
    write_related(document, edited)
    if edited.keys() & {"access", "subject"}:
        address_by_default(document)
    after = _stored_card(document)
    changes = {name: [as_text(before[name]), as_text(after[name])] for name in after if before[name] != after[name]}
    if changes:
        document.version += 1
        document.save(update_fields=["version"])
        CORRECTED.record(actor, document.pk, changes=changes, version=document.version)
        reindex([document.pk])
    if "access" in changes:
        restrict_copies(actor, document)
    if "subject" in changes:
        subject_changed.send(Document, actor=actor, document=document)


@change()
def annul_document(actor: User, document: Document, reason: str) -> None:
    """The card stays, with its number, which is never used again."""
    require_clerk(actor, document)
    require_in_force(document)
    reason = required_reason(reason)
    document.state = Document.State.ANNULLED
    document.save(update_fields=["state"])
    Body.objects.filter(pk=document.pk).update(annulment_reason=reason)
    ANNULLED.record(actor, document.pk, note=reason)
    reindex([document.pk])


@change()
def set_results(actor: User, document: Document, results: dict[Rubric, str]) -> None:
    """Record how each question of an appeal was decided."""
    document.refresh_from_db()
    if not (can_set_results(actor, document) and can_see(actor, document)):
        raise PermissionDenied(_("Results of an appeal are recorded by a clerk or a manager whom it is not about."))
    require_in_force(document)
    for rubric, result in results.items():
        filing = Filing.objects.filter(document=document, rubric=rubric).first()
        if filing is None or result not in ("", *Result.values):
            raise ValidationError({"results": _("The appeal is not filed under “%(name)s”.") % {"name": rubric}})
        if filing.result != result:
            filing.result = result
            filing.save()
            RESULT_SET.record(actor, document.pk, note=rubric.name, rubric=rubric.pk, result=result)
