"""Who may name and end substitutions."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from dms.people.models import Party, Role, User
from dms.people.permissions import own_parties, subordinates


def in_charge_of(user: User) -> QuerySet[Party]:
    """Those for whom the user may name a substitute: themselves, a manager's subordinates, for an admin anyone."""
    if user.role == Role.ADMIN:
        return Party.objects.all()
    below = subordinates(own_parties(user)) if user.role == Role.MANAGER else set()
    return Party.objects.filter(pk__in={user.party_id, *below})


def require_in_charge(actor: User, absent: Party) -> None:
    if not (actor.is_active and in_charge_of(actor).filter(pk=absent.pk).exists()):
        raise PermissionDenied(_("Only the employee, their manager or an administrator can do this."))
