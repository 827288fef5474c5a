import gc

from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.db.backends.signals import connection_created

from dms.db.connections import prepare_connection


class SiteConfig(AppConfig):
    name = "dms.site"

    def ready(self) -> None:
        # By default every page of rows sets off several collections, and they find nothing.
        gc.set_threshold(5000)
        connection_created.connect(prepare_connection)


class AdminConfig(admin_apps.SimpleAdminConfig):
    """The simple configuration leaves the admin modules unloaded until the site is served."""

    default = False
    default_site = "dms.site.admin_site.AdminSite"
