from typing import Any

from django.apps import AppConfig

from dms.jobs.kinds import JobKind, declare
from dms.text.words import morphology
from dms.web.slots import fill
from dms.web.startup import serving_started


def load_dictionary(**signal: Any) -> None:
    morphology()


class SearchConfig(AppConfig):
    """Finding documents: the index, the filters and the journal page."""

    name = "dms.documents.search"

    def ready(self) -> None:
        from dms.documents.search.renaming import follow_renaming
        from dms.people.directories import entry_renamed

        entry_renamed.connect(follow_renaming)
        serving_started.connect(load_dictionary)
        declare(JobKind("search.renamed", "dms.documents.search.renaming.reindex_renamed"))
        fill("nav", "search/nav.html", 20)
        fill("nav.tools", "search/box.html", 10)
