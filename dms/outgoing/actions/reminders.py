from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.jobs.kinds import Progress
from dms.notices.actions import notify
from dms.outgoing.models import Visa
from dms.people.models import operator

OVERDUE = Action("approval.overdue", gettext_lazy("A visa is overdue"))


def _overdue_visas() -> QuerySet[Visa]:
    return Visa.objects.filter(waiting=True, reminded=False, due_on__lt=timezone.localdate())


def has_overdue_visas() -> bool:
    return _overdue_visas().exists()


@change()
def remind_of_visas(progress: Progress) -> None:
    """Tell the approver and the author, once. Silence is not consent, so the visa goes on waiting."""
    for visa in _overdue_visas().select_related("round", "party"):
        event = OVERDUE.record(operator(), visa.round.document_id, note=visa.party.name)
        notify([visa.party_id, visa.round.author_id], event)
    _overdue_visas().update(reminded=True)
