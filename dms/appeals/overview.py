"""An appeal as one user sees it beyond its card, for the card's panel and for REST."""

from dataclasses import dataclass

from django.utils import timezone

from dms.appeals.models import Decision, DecisionLetter, Particulars, Reception
from dms.appeals.permissions import can_call_off
from dms.appeals.selectors import decisions_on, forwarding_deadline, particulars_of, reports_to_forwarder
from dms.documents.models import Document
from dms.documents.visibility import visible_to
from dms.people.models import User


@dataclass
class DecisionView:
    decision: Decision
    # Only those that the user sees; `unsent` counts all.
    letters: list[Document]
    unsent: int
    is_late: bool
    can_call_off: bool


@dataclass
class Overview:
    particulars: Particulars
    reception: Reception | None
    decisions: list[DecisionView]
    reports: list[Document]


def overview_of(user: User, appeal: Document) -> Overview:
    particulars = particulars_of(appeal)
    reception = Reception.objects.select_related("official").filter(document=appeal).first()
    reports = reports_to_forwarder(particulars) & visible_to(user) if particulars.forwarder else []
    return Overview(particulars, reception, _decisions(user, appeal), list(reports))


def _decisions(user: User, appeal: Document) -> list[DecisionView]:
    if not (decisions := list(decisions_on(appeal))):
        return []
    rows = list(DecisionLetter.objects.filter(decision__in=decisions).select_related("letter__correspondent"))
    seen = set(visible_to(user).filter(pk__in=[row.letter_id for row in rows]).values_list("id", flat=True))
    due_on, views = forwarding_deadline(appeal), []
    for decision in decisions:
        letters = [row.letter for row in rows if row.decision_id == decision.pk and row.letter]
        is_reversible = appeal.in_force and not any(one.number or one.signed_at for one in letters)
        views.append(
            DecisionView(
                decision,
                [letter for letter in letters if letter.pk in seen],
                sum(not letter.dispatched_at for letter in letters),
                is_late=bool(due_on and not decision.ground and timezone.localdate(decision.done_at) > due_on),
                can_call_off=is_reversible and can_call_off(user, appeal, decision),
            )
        )
    return views
