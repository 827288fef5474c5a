import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from dms.people.actions.accounts import add_user
from dms.people.models import Role, operator
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Add a login. Without a terminal it gets no password.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--employee", default="", help=_("the person or unit whose tasks this login works on"))

    def handle(self, *args: Any, name: str, role: str, employee: str, **options: Any) -> None:
        user = add_user(operator(), name, Role(role), employee, ask_password() if sys.stdin.isatty() else None)
        self.stdout.write(_("Added %(login)s for %(employee)s.") % {"login": user.username, "employee": user})
        if not user.has_usable_password():
            self.stderr.write(
                _("It has no password. To set one, run “dyak changepassword %(login)s”.") % {"login": name}
            )


def ask_password() -> str | None:
    password = getpass(_("Password (empty for none): "))
    if not password:
        return None
    validate_password(password)
    if getpass(_("Password again: ")) != password:
        raise CommandError(_("The two passwords differ."))
    return password
