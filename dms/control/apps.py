from django.apps import AppConfig
from django.db.models.signals import pre_save

from dms.web.slots import fill


class ControlConfig(AppConfig):
    name = "dms.control"

    def ready(self) -> None:
        from dms.control.actions import on_party_saving
        from dms.control.worklists import digest_sections
        from dms.notices.jobs import SOURCES
        from dms.people.models import Party

        SOURCES.append(digest_sections)
        pre_save.connect(on_party_saving, Party)
        fill("nav", "control/nav_my_tasks.html", 31)
        fill("nav", "control/nav.html", 40)
        fill("home", "control/home.html", 0)
