from datetime import timedelta

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill


class NoticesConfig(AppConfig):
    name = "dms.notices"
    verbose_name = _("Notices")

    def ready(self) -> None:
        fill("nav.tools", "notices/nav.html", 80)
        declare(
            JobKind(
                "notices.digest",
                "dms.notices.jobs.send_digests",
                every=timedelta(minutes=30),
                when="dms.notices.jobs.digests_are_due",
            )
        )
