from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from dms.people.actions.second_factor import turn_off
from dms.people.models import operator
from dms.people.selectors import active_login
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Turn off a login's second factor, for someone who has lost their phone.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        turn_off(operator(), active_login(name))
        self.stdout.write(_("Second factor turned off"))
