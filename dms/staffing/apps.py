from django.apps import AppConfig

from dms.web.slots import fill


class StaffingConfig(AppConfig):
    name = "dms.staffing"

    def ready(self) -> None:
        fill("nav.account", "staffing/nav_account.html")
        fill("nav.admin", "staffing/nav_admin.html", 20)
