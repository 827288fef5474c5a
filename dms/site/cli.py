"""The `dyak` command."""

import locale
import logging
import os
import sys
from difflib import get_close_matches
from importlib.metadata import version

import django
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import Error as DatabaseError
from django.utils import translation
from django.utils.translation import gettext as _

from dms.operations.outages import outage_behind
from dms.site.commands import CHILDREN, UNLISTED, listed_commands, overview
from dms.site.database import prepare_database, refuse_other_machines, require_utf8
from dms.site.home import home_path
from dms.site.logs import drop_stack

# These manage the schema themselves, or run where it is already in place.
WITHOUT_SETUP = {*CHILDREN, "check", "makemigrations", "showmigrations", "sqlmigrate"}
# What these write is read in the site, so they use the office's language rather than the terminal's.
BACKGROUND = {"perform", "scheduler", "worker"}


def main() -> None:
    arguments = sys.argv[1:]
    try:
        run(arguments)
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os._exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as failure:
        if "--traceback" in arguments:
            raise
        sys.exit(f"dyak: {describe(failure)}")


def run(arguments: list[str]) -> None:
    if arguments[:1] in (["--version"], ["version"]):
        print(version("dyak"))
        return
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:], "--help"]
    command = arguments[0] if arguments else "--help"
    start_django(command, arguments)
    if command in ("-h", "--help"):
        print(overview())
        return
    if command not in {*listed_commands(), *UNLISTED}:
        refusal = _("There is no command “%(name)s”. See “dyak --help”.") % {"name": command}
        similar = [
            _("Did you mean “%(name)s”?") % {"name": one} for one in get_close_matches(command, listed_commands(), 1)
        ]
        sys.exit(" ".join([refusal, *similar]))
    if command not in WITHOUT_SETUP and not {"-h", "--help"} & set(arguments):
        open_office(command)
    execute_from_command_line(["dyak", *arguments])


def start_django(command: str, arguments: list[str]) -> None:
    # Everything that Dyak writes, exports included, is for its owner's eyes only.
    os.umask(0o077)
    os.environ["DJANGO_SETTINGS_MODULE"] = "dms.site.settings"
    if command == "serve" and "--demo" in arguments:
        use_demo_office()
    if command in ("backup", "restore"):
        # An add-on that is switched off still has its data.
        os.environ.pop("DYAK_ADD_ONS", None)
    django.setup()
    if command not in BACKGROUND:
        translation.activate(terminal_language())
    if command not in {*BACKGROUND, "serve"} and "--traceback" not in arguments:
        for handler in logging.getLogger().handlers:
            handler.addFilter(drop_stack)


def open_office(command: str) -> None:
    if settings.EMBEDDED_DATABASE:
        refuse_other_machines()
    elif command == "backup":
        # PostgreSQL is saved as it is: just before an upgrade, or to leave a database of the wrong encoding.
        return
    else:
        require_utf8()
    if command != "restore":
        prepare_database(migrate=settings.EMBEDDED_DATABASE or command in ("migrate", "serve"))


def describe(failure: Exception) -> str:
    detail = str(failure).strip()
    if not apps.ready:
        # There are no translations yet.
        return detail or type(failure).__name__
    if outage := outage_behind(failure):
        return f"{outage} {detail}".strip()
    if isinstance(failure, ImproperlyConfigured | DatabaseError | OSError):
        return detail
    message = _("Unexpected failure: %(cause)s. Add --traceback to see where it arose.")
    return message % {"cause": f"{type(failure).__name__}: {detail}" if detail else type(failure).__name__}


def use_demo_office() -> None:
    """The demo never touches a real office's folders, database, queue, mail or directory."""
    home, harmless = home_path() / "demo", {"DYAK_ADD_ONS", "DYAK_MAX_FILE_MB", "DYAK_TIME_ZONE", "DYAK_WEB_PROCESSES"}
    for name in {name for name in os.environ if name.startswith("DYAK_")} - harmless:
        del os.environ[name]
    os.environ["DYAK_HOME"] = str(home)


def terminal_language() -> str:
    return "ru" if (locale.getlocale()[0] or "").lower().startswith("ru") else "en"
