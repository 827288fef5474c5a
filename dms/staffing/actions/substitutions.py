"""Naming and ending substitutions."""

from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.history.actions import Action
from dms.people.models import Party, Substitution, User
from dms.people.permissions import present_parties
from dms.staffing.permissions import require_in_charge
from dms.staffing.selectors import current_or_future

NAMED = Action("substitution.named", gettext_lazy("Substitute named"))
ENDED = Action("substitution.ended", gettext_lazy("Substitution ended"))

FARTHEST_YEARS = 5


@change()
def name_substitute(actor: User, absent: Party, substitute: Party, starts_on: date, ends_on: date) -> Substitution:
    require_in_charge(actor, absent)
    today, errors = timezone.localdate(), {}
    for field, party in (("absent", absent), ("substitute", substitute)):
        if not present_parties().filter(pk=party.pk, is_unit=False).exists():
            errors[field] = _("Choose an employee who still works here.")
    if substitute == absent:
        errors["substitute"] = _("Nobody can stand in for themselves.")
    for field, day in (("starts_on", starts_on), ("ends_on", ends_on)):
        if abs(day.year - today.year) > FARTHEST_YEARS:
            errors[field] = _("This date is more than %(years)d years away.") % {"years": FARTHEST_YEARS}
    if ends_on < starts_on:
        errors["ends_on"] = _("The last day is before the first.")
    elif ends_on < today:
        errors["ends_on"] = _("This day has already passed.")
    if errors:
        raise ValidationError(errors)
    if absent.absences.filter(substitute=substitute, starts_on__lte=ends_on, ends_on__gte=starts_on).exists():
        raise ValidationError({"substitute": _("This substitute is already named for some of these days.")})
    substitution = absent.absences.create(substitute=substitute, starts_on=starts_on, ends_on=ends_on)
    NAMED.record(actor, id=substitution.pk, note=f"{substitution}, {starts_on:%d.%m.%Y} – {ends_on:%d.%m.%Y}")
    return substitution


@change()
def end_substitution(actor: User, substitution: Substitution) -> None:
    """Access ends at once. Days already served stay on record."""
    require_in_charge(actor, substitution.absent)
    today, stored = timezone.localdate(), current_or_future(Substitution.objects.filter(pk=substitution.pk))
    if not stored.exists():
        raise Conflict(_("This substitution has already ended."))
    ENDED.record(actor, id=substitution.pk, note=str(substitution))
    if substitution.starts_on < today:
        stored.update(ends_on=today - timedelta(days=1))
    else:
        stored.delete()
