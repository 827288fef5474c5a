from datetime import timedelta

from django.apps import AppConfig

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill

ERASE = "archive.erase"


class ArchiveConfig(AppConfig):
    """Case files, retention and destruction."""

    name = "dms.archive"

    def ready(self) -> None:
        from dms.archive.actions.cases import check_case_index
        from dms.archive.actions.files import follow_card
        from dms.archive.card import next_step
        from dms.archive.selectors import digest_sections
        from dms.documents.next_step import add_source
        from dms.documents.signals import card_reregistered, card_validating
        from dms.notices.jobs import SOURCES

        declare(JobKind(ERASE, "dms.archive.jobs.erase", every=timedelta(minutes=1), when="dms.archive.jobs.has_work"))
        card_validating.connect(check_case_index)
        card_reregistered.connect(follow_card)
        add_source(next_step, order=5)
        SOURCES.append(digest_sections)
        fill("start", "archive/start.html")
        fill("nav", "archive/nav.html", 60)
        fill("card.side", "archive/card_panel.html", 60)
        fill("journal.selected", "archive/journal_selected.html", 60)
        fill("archive.unfiled", "archive/journal_selected.html")
        fill("archive.cases", "archive/cases_selected.html")
        fill("archive.due", "archive/due_selected.html")
