from datetime import timedelta

from django.apps import AppConfig

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill


class InboxConfig(AppConfig):
    """What has arrived and is not yet registered."""

    name = "dms.inbox"

    def ready(self) -> None:
        fill("nav", "inbox/nav.html", 5)
        fill("card.actions", "inbox/stamp_button.html", 80)
        fill("inbox.selected", "inbox/selected.html")
        fill("journal.selected", "inbox/stamps_button.html", 80)
        declare(JobKind("inbox.read", "dms.inbox.jobs.read_items", "files"))
        declare(JobKind("inbox.suggest", "dms.inbox.jobs.suggest_for_items"))
        for name, function, seconds, when in (
            ("inbox.resume", "jobs.resume_reading", 60, "jobs.has_unread"),
            ("inbox.folder", "sources.folder.collect_folder", 5, "sources.state.has_folder"),
            ("inbox.mailbox", "sources.mailbox.collect_mail", 25, "sources.state.has_mailbox"),
        ):
            every = timedelta(seconds=seconds)
            declare(JobKind(name, f"dms.inbox.{function}", every=every, when=f"dms.inbox.{when}"))
