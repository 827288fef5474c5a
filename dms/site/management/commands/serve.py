import os
import signal
import sys
import threading
from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import connections
from django.utils.translation import gettext as _

from dms.people.selectors import has_admin
from dms.people.setup import setup_path
from dms.site.environment import web_processes
from dms.site.server import listen, serve
from dms.site.supervisor import Fork, Service, kept_running
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Run the web server, the worker and the scheduler.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        # `--demo` is also looked for by name before the settings load, so it must not be abbreviated.
        parser.allow_abbrev = False
        parser.add_argument("--demo", action="store_true", help=_("serve an invented office, apart from your own"))
        parser.add_argument("--host", default="127.0.0.1", help=_("the address to listen on"))
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--web-only", action="store_true", help=_("leave the worker and the scheduler to others"))

    def handle(self, *args: Any, demo: bool, host: str, port: int, web_only: bool, **options: Any) -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        signal.signal(signal.SIGINT, lambda *_: sys.exit(0))
        if host in ("0.0.0.0", "::", "*") and not settings.SITE_URL:
            raise CommandError(_("To serve other machines, set DYAK_URL to the address that people will open."))
        processes = web_processes()
        if demo:
            from dms.site.demo import prepare_demo

            logins = prepare_demo()
        from dms.site.wsgi import application

        name = f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        try:
            web = partial(serve, application, listen(host, port))
        except (OSError, ValueError) as failure:
            message = _("Cannot listen on %(host)s:%(port)d: %(cause)s")
            raise CommandError(message % {"host": host, "port": port, "cause": failure}) from failure
        settings.SITE_URL = settings.SITE_URL or f"http://{name}:{port}"
        os.environ["DYAK_URL"] = settings.SITE_URL
        needs_admin = not has_admin()
        connections.close_all()
        forks = [Fork(web) for _index in range(processes)] if processes > 1 else []
        # The scheduler does so little that a fork of it costs almost no memory.
        scheduler = Fork(partial(call_command, "scheduler")) if forks else Service("scheduler")
        services: list[Service | Fork] = [] if web_only else [Service("worker"), scheduler]
        # The port already listens. Said first, so that whoever gets an answer can also read how to sign in.
        self.stdout.write(_("Dyak is serving at %(address)s") % {"address": f"{settings.SITE_URL}/"})
        if demo:
            self.stdout.write(logins)
        elif needs_admin:
            link = settings.SITE_URL + setup_path()
            self.stdout.write(_("Create the first administrator at %(address)s") % {"address": link})
        self.stdout.flush()
        with kept_running([*forks, *services]):
            if forks:
                threading.Event().wait()
            web()
