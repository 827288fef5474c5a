from django.apps import AppConfig

from dms.jobs.kinds import JobKind, declare


class InboxConfig(AppConfig):
    """What has arrived and is not yet registered."""

    name = "dms.inbox"

    def ready(self) -> None:
        declare(JobKind("inbox.read", "dms.inbox.jobs.read_items", "files"))
