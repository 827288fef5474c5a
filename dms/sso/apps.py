from datetime import timedelta

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill


class SsoConfig(AppConfig):
    """Signing in through the organisation's directory: LDAP or OpenID Connect."""

    name = "dms.sso"
    verbose_name = _("People")

    def ready(self) -> None:
        declare(
            JobKind("sso.recheck", "dms.sso.jobs.recheck", every=timedelta(minutes=15), when="dms.sso.jobs.is_in_use")
        )
        fill("sign-in", "sso/button.html")
