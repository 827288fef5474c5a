from datetime import timedelta

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill


class ResolutionsConfig(AppConfig):
    name = "dms.resolutions"
    verbose_name = _("Resolutions and deadlines")

    def ready(self) -> None:
        from dms.documents import next_step
        from dms.documents.search.index import SOURCES
        from dms.resolutions.next_step import open_document_steps
        from dms.resolutions.permissions import TaskPermissions
        from dms.resolutions.queue import QueueSource, add_source
        from dms.resolutions.selectors import searchable_texts, to_resolve
        from dms.resolutions.views.drafts import queue_panel

        next_step.add_source(open_document_steps, order=90)
        SOURCES.append(searchable_texts)
        add_source(
            QueueSource(
                "resolution",
                _("Awaiting my resolution"),
                lambda user: to_resolve(TaskPermissions(user)),
                queue_panel,
                "resolutions/queue_panel.html",
                order=10,
            )
        )
        declare(
            JobKind(
                "seed-calendar",
                "dms.resolutions.workdays.seed_coming_years",
                every=timedelta(days=1),
                when="dms.resolutions.workdays.years_to_seed",
            )
        )
        fill("nav", "resolutions/nav.html", 30)
        fill("card.side", "resolutions/deadline.html", 10)
        fill("card.main", "resolutions/tree.html", 20)
