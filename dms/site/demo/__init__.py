"""An invented town administration to try Dyak on."""

import secrets

from django.apps import apps
from django.utils.translation import gettext as _

from dms.exchange.importer.pipeline import import_rows
from dms.jobs.progress_bar import progress_bar
from dms.jobs.runner import run_now
from dms.people.models import User, operator
from dms.site.demo.approval import fill_routes
from dms.site.demo.archive import fill_archive
from dms.site.demo.dispatch import fill_post_room
from dms.site.demo.inbox import fill_inbox
from dms.site.demo.mail import invented_rows
from dms.site.demo.queue import fill_queue
from dms.site.demo.town import LOGINS, found_town


def prepare_demo() -> str:
    """Build the demo office unless it is there, give its logins a new password, and describe them."""
    is_new = not User.objects.exists()
    if is_new:
        with progress_bar() as progress:
            found_town()
            import_rows(operator(), "demo", invented_rows, progress=progress)
            if apps.is_installed("recommender"):
                run_now("recommender.train", progress)
            if apps.is_installed("rubrics"):
                run_now("rubrics.review", progress)
    password, lines = secrets.token_urlsafe(9), []
    for login, (role, party) in LOGINS.items():
        user = User.objects.filter(username=login).first() or User(username=login, role=role, party=party())
        user.set_password(password)
        user.save()
        lines.append(f"  {login:<10}{user.get_role_display()}: {user.party}")
    if is_new:
        fill_queue(User.objects.get(username="clerk"), User.objects.get(username="head"))
        fill_archive(User.objects.get(username="clerk"))
        fill_inbox()
        fill_routes(User.objects.in_bulk(field_name="username"))
        fill_post_room(User.objects.in_bulk(field_name="username"))
    return "\n".join([_("Logins:"), *lines, _("Password: %(password)s") % {"password": password}])
