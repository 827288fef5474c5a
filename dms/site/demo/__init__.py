"""An invented town administration to try Dyak on."""

import secrets

from django.apps import apps
from django.utils.translation import gettext as _

from dms.exchange.importer.pipeline import import_rows
from dms.jobs.progress_bar import progress_bar
from dms.jobs.runner import run_now
from dms.people.models import User, operator
from dms.site.demo.appeals import fill_appeals
from dms.site.demo.approval import fill_routes
from dms.site.demo.archive import fill_archive
from dms.site.demo.dispatch import fill_post_room
from dms.site.demo.inbox import fill_inbox
from dms.site.demo.mail import invented_rows
from dms.site.demo.papers import attach_letters
from dms.site.demo.queue import fill_queue
from dms.site.demo.town import found_town, set_logins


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
    password = secrets.token_urlsafe(9)
    logins = set_logins(password)
    if is_new:
        fill_queue(logins)
        fill_archive(logins["clerk"])
        fill_inbox()
        fill_routes(logins)
        fill_post_room(logins)
        # Before the appeals, one of which was spoken and has no letter.
        attach_letters()
        fill_appeals(logins)
    lines = [f"  {login:<11}{user.get_role_display()}: {user.party}" for login, user in logins.items()]
    return "\n".join([_("Logins:"), *lines, _("Password: %(password)s") % {"password": password}])
