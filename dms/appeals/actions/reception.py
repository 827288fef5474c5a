"""Personal reception."""

from collections.abc import Sequence
from datetime import datetime

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.appeals.models import Reception
from dms.appeals.permissions import reception_journals, require_receptionist
from dms.db.transaction import change
from dms.desk.actions.cards import register_and_assign
from dms.documents.actions.corrections import set_results
from dms.documents.card import Card
from dms.documents.models import Access, Delivery, Document, Journal, Result, Rubric
from dms.documents.validation import EARLIEST_YEAR
from dms.history.actions import Action
from dms.people.models import Correspondent, Party, User
from dms.resolutions.actions.closing import complete_document
from dms.text.names import clean

RECEIVED = Action("appeal.reception", gettext_lazy("Received in person"))


@change()
def record_reception(
    actor: User,
    *,
    applicant: Correspondent,
    official: Party,
    summary: str,
    held_at: datetime | None = None,
    rubrics: Sequence[Rubric] = (),
    oral_answer: str = "",
    consent: bool = False,
    result: str = "",
    access: str = Access.ORDINARY,
    journal: Journal | None = None,
) -> Document:
    """Register an oral appeal. An oral answer completes it; otherwise it awaits the official's resolution."""
    require_receptionist(actor)
    held_at, oral_answer = held_at or timezone.now(), clean(oral_answer)
    journal = journal or reception_journals(actor)[0]
    if journal not in reception_journals(actor):
        raise ValidationError({"journal": _("Choose a journal of appeals that you keep.")})
    if held_at.year < EARLIEST_YEAR or held_at > timezone.now():
        raise ValidationError({"held_at": _("Give a time that has already come.")})
    if official.is_unit:
        raise ValidationError({"official": _("A citizen is received by a person, not by a unit.")})
    if oral_answer and not consent:
        raise ValidationError({"consent": _("An oral answer needs the citizen's consent.")})
    if consent and not oral_answer:
        raise ValidationError({"oral_answer": _("Write down the answer that was given.")})
    applicant.is_citizen |= applicant.pk is None
    card = Card(journal=journal, summary=summary, correspondent=applicant, rubrics=rubrics, access=access)
    card |= Card(addressees=[official], delivery=Delivery.IN_PERSON, received_on=timezone.localdate(held_at))
    appeal = register_and_assign(actor, card)
    Reception.objects.create(document=appeal, official=official, held_at=held_at, oral_answer=oral_answer)
    RECEIVED.record(actor, appeal.pk, note=str(official))
    if oral_answer:
        set_results(actor, appeal, dict.fromkeys(rubrics, result or Result.EXPLAINED))
        complete_document(actor, appeal, note=_("Answered orally, with the citizen's consent"))
    return appeal
