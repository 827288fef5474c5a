from django.apps import AppConfig
from django.db.backends.signals import connection_created

from dms.db.connections import prepare_connection


class SiteConfig(AppConfig):
    name = "dms.site"

    def ready(self) -> None:
        connection_created.connect(prepare_connection)
