from django.apps import AppConfig

from dms.web.slots import fill


class ControlConfig(AppConfig):
    name = "dms.control"

    def ready(self) -> None:
        from dms.control.worklists import digest_sections
        from dms.notices.jobs import SOURCES

        SOURCES.append(digest_sections)
        fill("nav", "control/nav_my_tasks.html", 31)
        fill("nav", "control/nav.html", 40)
        fill("home", "control/home.html", 0)
