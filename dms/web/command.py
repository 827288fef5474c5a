"""The base of every `dyak` command."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.management.base import BaseCommand, CommandError

from dms.db.transaction import Conflict


class OfficeCommand(BaseCommand):
    """Turns a refusal into a message and a non-zero exit."""

    # The checks import every view, which would double the start-up time.
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--verbosity",
        "--version",
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except ValidationError as refusal:
            raise CommandError("\n".join(refusal.messages)) from refusal
        except BrokenPipeError:
            raise
        except (Conflict, PermissionDenied, OSError) as failure:
            raise CommandError(str(failure)) from failure
