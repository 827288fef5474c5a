"""Django's authentication backends for the two kinds of directory."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import BaseBackend
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.people.models import User
from dms.sso.actions import OIDC_SESSION, admit
from dms.sso.identity import DirectoryDown
from dms.sso.models import DirectoryAccount

logger = logging.getLogger(__name__)


@contextmanager
def outage_as_refusal() -> Iterator[None]:
    """An outage is not a wrong password: it is named, and does not count towards a lock-out."""
    try:
        yield
    except DirectoryDown as cause:
        logger.warning("The directory is not answering: %s", cause)
        raise ValidationError(_("The directory is not answering. Try later, or tell your administrator.")) from None


class LdapBackend(BaseBackend):
    def authenticate(self, request: HttpRequest | None, username: str = "", password: str = "", **more: Any) -> Any:
        local = User.objects.filter(username=username).first()
        # A login with a password of its own does not wait for the directory, and its password is not sent there.
        if not settings.LDAP_SERVER.host or (local and local.has_usable_password()):
            return None
        from dms.sso.ldap_directory import connect

        with outage_as_refusal(), connect() as directory:
            identity = directory.authenticate(username, password)
        return identity and admit(DirectoryAccount.Source.LDAP, identity)

    def get_user(self, user_id: int) -> User | None:
        """Once untied, a login is no longer rechecked, so its sessions end."""
        return User.objects.filter(pk=user_id, is_active=True, directory_account__isnull=False).first()


class OidcBackend(BaseBackend):
    def get_user(self, user_id: int) -> User | None:
        """A provider cannot be asked about a person who is not there, so a session lasts only a working day."""
        lately = timezone.now() - OIDC_SESSION
        return User.objects.filter(pk=user_id, is_active=True, directory_account__confirmed_at__gt=lately).first()
