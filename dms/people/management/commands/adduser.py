import sys
from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from dms.people.actions.accounts import add_user
from dms.people.management.prompts import ask_password
from dms.people.models import Role, operator
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Add a login. Without a terminal it gets no password.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--employee", default="", help=_("the person or unit whose tasks this login works on"))

    def handle(self, *args: Any, name: str, role: str, employee: str, **options: Any) -> None:
        password = ask_password(_("Password (empty for none): ")) if sys.stdin.isatty() else None
        user = add_user(operator(), name, Role(role), employee, password)
        self.stdout.write(_("Added %(login)s for %(employee)s.") % {"login": user.username, "employee": user})
        if not user.has_usable_password():
            self.stderr.write(
                _("It has no password. To set one, run “dyak changepassword %(login)s”.") % {"login": name}
            )
