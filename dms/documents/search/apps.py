from django.apps import AppConfig

from dms.web.slots import fill


class SearchConfig(AppConfig):
    """Finding documents: the index, the filters and the journal page."""

    name = "dms.documents.search"

    def ready(self) -> None:
        fill("nav", "search/nav.html", 20)
