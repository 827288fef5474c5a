"""Locking out those who have left the directory, whose sessions and tokens would otherwise go on working."""

from collections.abc import Mapping
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.jobs.kinds import Progress
from dms.sso.actions import follow_directory
from dms.sso.backends import outage_as_refusal
from dms.sso.identity import Identity
from dms.sso.models import DirectoryAccount

OIDC_TRUSTED_FOR = timedelta(days=45)


def is_in_use() -> bool:
    return bool(settings.LDAP_SERVER.host or settings.OIDC_PROVIDER.host)


def recheck(progress: Progress) -> None:
    accounts = DirectoryAccount.objects.select_related("user")
    unseen = accounts.filter(source=DirectoryAccount.Source.OIDC, confirmed_at__lt=timezone.now() - OIDC_TRUSTED_FOR)
    _follow(dict.fromkeys(unseen.filter(user__is_active=True)))
    if settings.LDAP_SERVER.host:
        _follow(_ask_ldap(list(accounts.filter(source=DirectoryAccount.Source.LDAP))))


def _follow(found: Mapping[DirectoryAccount, Identity | None]) -> None:
    """One login that cannot be changed must not keep the other leavers in."""
    refusals = []
    for account, identity in found.items():
        try:
            follow_directory(account, identity)
        except ValidationError as refusal:
            refusals.append(f"{account}: {' '.join(refusal.messages)}")
    if refusals:
        raise ValidationError(refusals)


def _ask_ldap(accounts: list[DirectoryAccount]) -> dict[DirectoryAccount, Identity | None]:
    from dms.sso.ldap_directory import connect

    with outage_as_refusal(), connect() as directory:
        found = {
            one: directory.by_subject(one.subject) if one.subject else directory.by_login(one.user.username)
            for one in accounts
        }
    # A search account that has lost its rights sees no people, or no groups, and gets no error.
    roles = [identity and identity.role for account, identity in found.items() if account.user.is_active]
    if len(roles) > 1 and not any(roles):
        raise ValidationError(
            _("The directory gives nobody a role. Check DYAK_LDAP_URL and DYAK_SSO_ROLES. Nobody was locked out.")
        )
    return found
