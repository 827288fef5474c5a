"""Substitutions, and the work that a leaving moves."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from dms.documents.models import Access, Document, Participant
from dms.documents.visibility import visible_to
from dms.people.models import Party, Role, Substitution, User, operator
from dms.resolutions.models import Task
from dms.resolutions.selectors import visible_tasks
from dms.staffing.permissions import in_charge_of

# A returned task is with its author already.
HELD = (Task.State.OPEN, Task.State.REPORTED)


def held_tasks(user: User, employee: Party) -> QuerySet[Task]:
    """The employee's unfinished tasks that this user can see."""
    return visible_tasks(user).filter(appointed=employee, state__in=HELD).select_related("document")


def custodian_is_needed() -> bool:
    """Whether a closed document is in progress with no clerk or manager left who can see it and give it out."""
    logins = User.objects.filter(is_active=True)
    deciders = logins.filter(role__in=[Role.CLERK, Role.MANAGER]).values("party")
    is_decider = Q(party__in=deciders) | Q(party__is_unit=True, party__manager__in=deciders)
    inside = Participant.objects.filter(is_decider, document=OuterRef("pk"))
    closed = visible_to(operator()).filter(state=Document.State.OPEN).exclude(access=Access.ORDINARY)
    return not logins.filter(is_custodian=True).exists() and closed.exclude(Exists(inside)).exists()


def visible_substitutions(user: User) -> QuerySet[Substitution]:
    """Clerks route the post, so they see everyone's."""
    substitutions = Substitution.objects.select_related("absent", "substitute")
    if user.role == Role.CLERK:
        return substitutions
    return substitutions.filter(Q(absent__in=in_charge_of(user)) | Q(substitute=user.party_id))


def current_or_future(substitutions: QuerySet[Substitution]) -> QuerySet[Substitution]:
    return substitutions.filter(ends_on__gte=timezone.localdate())
