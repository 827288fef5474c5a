"""The `dyak` command."""

import locale
import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError
from django.utils import translation

from dms.site.home import home_path
from dms.site.schema import prepare_database

# These manage the schema themselves, or run where it is already in place.
WITHOUT_SETUP = {"help", "check", "makemessages", "makemigrations", "perform", "restore", "showmigrations"}
# What these write is read in the site, so they use the office's language rather than the terminal's.
BACKGROUND = {"perform", "scheduler", "worker"}


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 and not sys.argv[1].startswith("-") else "help"
    # Everything that Dyak writes, exports included, is for its owner's eyes only.
    os.umask(0o077)
    os.environ["DJANGO_SETTINGS_MODULE"] = "dms.site.settings"
    if command == "serve" and "--demo" in sys.argv:
        use_demo_office()
    if command in ("backup", "restore"):
        # An add-on that is switched off still has its data.
        os.environ.pop("DYAK_ADD_ONS", None)
    try:
        django.setup()
        if command not in BACKGROUND:
            translation.activate(terminal_language())
        # A backup of PostgreSQL saves the schema as it is, also just before an upgrade.
        as_it_is = command in WITHOUT_SETUP or (command == "backup" and not settings.EMBEDDED_DATABASE)
        if not as_it_is and not {"-h", "--help"} & set(sys.argv):
            prepare_database(migrate=settings.EMBEDDED_DATABASE or command in ("migrate", "serve"))
        execute_from_command_line(["dyak", *sys.argv[1:]])
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os._exit(1)
    except (ImproperlyConfigured, DatabaseError, OSError) as failure:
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
