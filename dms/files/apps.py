from datetime import timedelta

from django.apps import AppConfig

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill


class FilesConfig(AppConfig):
    """Files on cards: storing them, reading their text and showing them."""

    name = "dms.files"

    def ready(self) -> None:
        from dms.documents.search.index import LONG_SOURCES, LongTextSource
        from dms.files.texts import searchable_terms, searchable_texts

        LONG_SOURCES.append(LongTextSource(searchable_texts, searchable_terms))
        fill("card.main", "files/card_slot.html", 30)
        fill("preview", "files/document_viewer.html", 10)
        fill("queue.document", "files/document_viewer.html", 10)
        fill("form.source", "files/form_slot.html")
        # Each file is read in a process of its own with a time limit, so the jobs themselves need none.
        declare(JobKind("files.read", "dms.files.jobs.read_content", "files"))
        declare(
            JobKind(
                "files.backlog",
                "dms.files.jobs.read_backlog",
                "files",
                every=timedelta(seconds=20),
                when="dms.files.jobs.has_backlog",
            )
        )
        declare(
            JobKind(
                "files.long",
                "dms.files.jobs.read_long_files",
                "files",
                every=timedelta(seconds=20),
                when="dms.files.jobs.has_long_files",
            )
        )
        declare(JobKind("files.pages", "dms.files.jobs.prepare_pages", "files"))
        declare(JobKind("files.clear-pages", "dms.files.jobs.clear_pages", "files", every=timedelta(days=1)))
        declare(JobKind("files.clear", "dms.files.jobs.clear_unclaimed", "files", every=timedelta(days=1)))
