"""The `dyak` command."""

import locale
import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import translation
from filelock import FileLock

from dms.site.home import home_path

# These manage the schema themselves, or run where it is already in place.
WITHOUT_SETUP = {"help", "check", "makemessages", "makemigrations", "migrate", "perform", "showmigrations"}
# What these write is read in the site, so they use the office's language rather than the terminal's.
BACKGROUND = {"perform", "scheduler", "worker"}


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 and not sys.argv[1].startswith("-") else "help"
    # Everything that Dyak writes, exports included, is for its owner's eyes only.
    os.umask(0o077)
    os.environ["DJANGO_SETTINGS_MODULE"] = "dms.site.settings"
    if command == "serve" and "--demo" in sys.argv:
        use_demo_office()
    try:
        django.setup()
        if command not in BACKGROUND:
            translation.activate(terminal_language())
        if command not in WITHOUT_SETUP and not {"-h", "--help"} & set(sys.argv):
            prepare_database(migrate=settings.EMBEDDED_DATABASE or command == "serve")
        execute_from_command_line(["dyak", *sys.argv[1:]])
    except (ImproperlyConfigured, OperationalError, OSError) as failure:
        sys.exit(f"dyak: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)


def use_demo_office() -> None:
    """The demo never touches a real office's folder, database, queue or mail server."""
    os.environ["DYAK_HOME"] = str(home_path() / "demo")
    for name in ("DYAK_DATABASE_URL", "DYAK_REDIS_URL", "DYAK_SMTP_URL", "DYAK_SECRET_KEY", "DYAK_URL"):
        os.environ.pop(name, None)


def terminal_language() -> str:
    return "ru" if (locale.getlocale()[0] or "").lower().startswith("ru") else "en"


def prepare_database(*, migrate: bool) -> None:
    with FileLock(settings.HOME / "setup.lock"):
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if not migrate:
            sys.exit(translation.gettext("The database is not up to date. Run “dyak migrate”."))
        call_command("migrate", verbosity=0, skip_checks=True)
