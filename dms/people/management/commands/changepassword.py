from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from dms.people.actions.accounts import reset_password
from dms.people.management.prompts import ask_password
from dms.people.models import operator
from dms.people.selectors import active_login
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Set a login's password, revoke its tokens and lift its lock-out.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        user = active_login(name)
        try:
            password = ask_password(_("New password: "))
        except EOFError:
            password = None
        if password is None:
            raise CommandError(_("No password was typed. Nothing was changed."))
        reset_password(operator(), user, password)
        self.stdout.write(_("The password has been changed."))
