from django.apps import AppConfig

from dms.web.slots import fill


class DeskConfig(AppConfig):
    """What spans cards and tasks: the registration form, the card page, and their REST calls."""

    name = "dms.desk"

    def ready(self) -> None:
        fill("nav", "desk/nav.html", 10)
        fill("nav", "desk/nav_journal.html", 20)
        fill("nav.tools", "desk/search_box.html", 10)
        fill("journal.selected", "desk/journal_selected.html", 10)
        fill("nav", "desk/nav_directory.html", 70)
