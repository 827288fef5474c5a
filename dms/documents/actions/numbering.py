"""Setting where a journal's numbers go on from."""

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.models import Journal
from dms.documents.numbers import LONGEST_COUNT, continue_counter_after, last_count, next_number
from dms.history.actions import Action
from dms.history.models import Event
from dms.people.models import Role, User
from dms.people.permissions import require_role

COUNTER_RAISED = Action("journal.counter_raised", gettext_lazy("Next number raised"))


def check_next_count(journal: Journal, count: int) -> None:
    least = last_count(journal, timezone.localdate().year) + 1
    if count < least:
        message = _("Numbers are never used twice, so the next one cannot be below %(count)d.")
        raise ValidationError(message % {"count": least})
    if len(str(count)) > LONGEST_COUNT:
        raise ValidationError(_("This number is too large."))


@change()
def raise_counter(actor: User, journal: Journal, count: int) -> None:
    """Make `count` the next of this year."""
    require_role(actor, Role.ADMIN)
    check_next_count(journal, count)
    year = timezone.localdate().year
    continue_counter_after(journal, year, count - 1)
    note = f"{journal}: {next_number(journal, year)}"
    COUNTER_RAISED.record(actor, journal=journal.pk, year=year, last=count - 1, note=note)


def raised_to(journal: Journal, year: int) -> int:
    """The last count that an admin has declared used."""
    raised = Event.objects.filter(action=COUNTER_RAISED.code, details__journal=journal.pk, details__year=year).last()
    return raised.details["last"] if raised else 0
