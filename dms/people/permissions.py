"""Who may act, and for whom."""

from datetime import date

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.db.prepared import prepared
from dms.db.request_cache import request_cached
from dms.people.models import Party, Role, Substitution, User


def current_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def require_role(actor: User, *roles: Role) -> User:
    if not (actor.is_operator or (actor.is_active and actor.role in roles)):
        raise PermissionDenied(_("Your role does not allow this."))
    return actor


def present_parties() -> QuerySet[Party]:
    """Those who can be given work: everyone who has not left."""
    return Party.objects.filter(Q(left_on=None) | Q(left_on__gt=timezone.localdate()))


def with_headed_units(parties: set[int]) -> set[int]:
    if not parties:
        return set()
    return parties | set(_units_headed_by(parties))


@prepared
def _units_headed_by(parties: set[int]) -> QuerySet[Party, int]:
    return Party.objects.filter(is_unit=True, manager__in=parties).order_by().values_list("id", flat=True)


def own_parties(user: User) -> set[int]:
    """The user's party and the units that it heads."""
    return set() if user.is_operator else set(_own(user.party_id))


@request_cached
def _own(party: int) -> frozenset[int]:
    return frozenset(with_headed_units({party}))


def substitutions_on(day: date | None = None) -> QuerySet[Substitution]:
    day = day or timezone.localdate()
    return Substitution.objects.filter(starts_on__lte=day, ends_on__gte=day)


def substituted_parties(user: User) -> set[int]:
    """Those whom the user stands in for today, and the units that they head."""
    return set() if user.is_operator else set(_substituted(user.party_id))


@request_cached
def _substituted(party: int) -> frozenset[int]:
    return frozenset(with_headed_units(set(_absent_for(party, timezone.localdate().isoformat()))))


@prepared
def _absent_for(substitute: int, day: date) -> QuerySet[Substitution, int]:
    return substitutions_on(day).filter(substitute=substitute).values_list("absent", flat=True)


def subordinates(parties: set[int]) -> set[int]:
    """Everyone below these parties, at any depth, through managers and unit membership."""
    return set(_below(frozenset(parties)))


def superiors(parties: set[int]) -> set[int]:
    """The other way: everyone of whom one of these parties is a subordinate."""
    found: set[int] = set()
    level = parties
    while level:
        above = Party.objects.filter(pk__in=level).values_list("manager", "unit")
        level = {pk for pair in above for pk in pair if pk} - found - parties
        found |= level
    return found


@request_cached
def _below(parties: frozenset[int]) -> frozenset[int]:
    found: set[int] = set()
    level = set(parties)
    while level:
        below = Party.objects.filter(Q(manager__in=level) | Q(unit__in=level)).values_list("id", flat=True)
        level = set(below) - found - parties
        found |= level
    return frozenset(found)
