from datetime import timedelta

from django.apps import AppConfig

from dms.documents.signals import merge_requested
from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill


class ExchangeConfig(AppConfig):
    """Bringing journals in and taking them out."""

    name = "dms.exchange"

    def ready(self) -> None:
        from dms.exchange.permissions import require_no_import

        merge_requested.connect(require_no_import)
        declare(JobKind("exchange.import", "dms.exchange.actions.run_upload", "files", time_limit=timedelta(hours=6)))
        declare(
            JobKind(
                "exchange.tidy",
                "dms.exchange.actions.clean_up",
                every=timedelta(minutes=1),
                when="dms.exchange.actions.needs_cleanup",
            )
        )
        fill("nav.admin", "exchange/nav.html", 20)
        fill("journal.selected", "exchange/export_selected.html", 80)
        fill("journal.actions", "exchange/export_menu.html")
