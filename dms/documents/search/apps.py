from datetime import timedelta
from typing import Any

from django.apps import AppConfig

from dms.jobs.kinds import JobKind, declare
from dms.text.words import morphology
from dms.web.signals import serving_started


def load_dictionary(**signal: Any) -> None:
    morphology()


class SearchConfig(AppConfig):
    """Finding documents: the index and the filters."""

    name = "dms.documents.search"

    def ready(self) -> None:
        from dms.documents.search.jobs import follow_renaming
        from dms.people.actions.directories import entry_renamed

        entry_renamed.connect(follow_renaming)
        serving_started.connect(load_dictionary)
        declare(JobKind("search.reindex", "dms.documents.search.jobs.reindex_documents"))
        declare(JobKind("search.renamed", "dms.documents.search.jobs.reindex_renamed"))
        declare(
            JobKind(
                "search.rebuild",
                "dms.documents.search.jobs.rebuild_outdated",
                every=timedelta(minutes=1),
                when="dms.documents.search.jobs.needs_rebuild",
            )
        )
