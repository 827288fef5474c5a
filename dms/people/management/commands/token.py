from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from dms.people.accounts import issue_token
from dms.people.models import User, operator
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Print a new API token for a login.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        owner = User.objects.filter(username=name, is_active=True).first()
        if owner is None:
            raise CommandError(_("There is no active login “%(name)s”.") % {"name": name})
        self.stdout.write(issue_token(operator(), owner))
