from collections.abc import Sequence

from axes.models import AccessAttempt
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from dms.db.prepared import prepared
from dms.people.models import ApiToken, Office, Party, Role, User


def attach_parties(rows: Sequence[Model]) -> None:
    """Load every person whom the rows name in one query. A dozen joins cost more than the rest of the card."""
    links = [(row, link) for row in rows for link in row._meta.fields if link.related_model is Party]
    parties = {party.pk: party for party in _parties({getattr(row, link.attname) for row, link in links} - {None})}
    for row, link in links:
        setattr(row, link.name, parties.get(getattr(row, link.attname)))


@prepared
def _parties(ids: set[int]) -> QuerySet[Party]:
    return Party.objects.filter(pk__in=ids).order_by()


def office_details() -> Office:
    """With an empty name until an admin has given one."""
    return Office.objects.first() or Office(pk=1)


def has_admin() -> bool:
    return User.objects.filter(role=Role.ADMIN).exists()


def stored_login(typed: str) -> str:
    """The login as it is stored, whatever letter case was typed. Where several fit, only the exact one does."""
    spellings = User.objects.spellings_of(typed)
    if not spellings:
        # The directory may know it, in any letter case.
        return typed.lower()
    return spellings[0] if len(spellings) == 1 else typed


def active_login(name: str) -> User:
    user = User.objects.filter(username=stored_login(name), is_active=True).first()
    if user is None:
        raise ValidationError(_("There is no active login “%(name)s”.") % {"name": name})
    return user


def token_owner(token: str) -> User | None:
    return next(iter(_owners(ApiToken.digest_of(token))), None)


@prepared
def _owners(digest: str) -> QuerySet[User]:
    return User.objects.filter(tokens__digest=digest, is_active=True)


def has_second_factor(user: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=user, confirmed=True).exists())


def lockouts() -> QuerySet[AccessAttempt]:
    recent: QuerySet[AccessAttempt] = AccessAttempt.objects.filter(
        attempt_time__gt=timezone.now() - settings.AXES_COOLOFF_TIME
    )
    return recent.filter(failures_since_start__gte=settings.AXES_FAILURE_LIMIT)
