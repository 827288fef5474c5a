"""Locking out those who have left the directory, whose sessions and tokens would otherwise go on working."""

from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.jobs.kinds import Progress
from dms.sso.actions import follow_directory
from dms.sso.backends import outage_as_refusal
from dms.sso.models import DirectoryAccount

OIDC_TRUSTED_FOR = timedelta(days=45)


def is_in_use() -> bool:
    return bool(settings.LDAP_SERVER.host or settings.OIDC_PROVIDER.host)


def recheck(progress: Progress) -> None:
    accounts = DirectoryAccount.objects.select_related("user")
    unseen = accounts.filter(source=DirectoryAccount.Source.OIDC, confirmed_at__lt=timezone.now() - OIDC_TRUSTED_FOR)
    for account in unseen.filter(user__is_active=True):
        follow_directory(account, None)
    if settings.LDAP_SERVER.host:
        _recheck_ldap(list(accounts.filter(source=DirectoryAccount.Source.LDAP)))


def _recheck_ldap(accounts: list[DirectoryAccount]) -> None:
    from dms.sso.ldap_directory import connect

    with outage_as_refusal(), connect() as directory:
        found = {
            one: directory.by_subject(one.subject) if one.subject else directory.by_login(one.user.username)
            for one in accounts
        }
    # A search account that has lost its rights sees nobody, and gets no error.
    if len(found) > 1 and not any(found.values()):
        raise ValidationError(
            _("The directory shows none of Dyak's people. Check DYAK_LDAP_URL. Nobody was locked out.")
        )
    for account, identity in found.items():
        follow_directory(account, identity)
