from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.utils.translation import gettext_lazy as _


class PeopleConfig(AppConfig):
    name = "dms.people"
    verbose_name = _("People")

    def ready(self) -> None:
        from dms.people.middleware import hold_for_code

        user_logged_in.connect(hold_for_code)
