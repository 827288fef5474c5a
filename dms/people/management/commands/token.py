from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from dms.people.actions.tokens import issue_token
from dms.people.models import operator
from dms.people.selectors import active_login
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Print a new API token for a login.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        self.stdout.write(issue_token(operator(), active_login(name)))
