from django.utils.translation import gettext_lazy as _

from dms.web.tables import Column, Table


class QueueTable(Table):
    columns = [
        Column("name", _("Queue"), css="main"),
        Column("running", _("Running"), css="numeric"),
        Column("waiting", _("Queued"), css="numeric"),
        Column("waiting_since", _("Waiting since")),
    ]


class FailedJobTable(Table):
    empty = _("No job has failed in the last two weeks.")
    columns = [
        Column("finished_at", _("When"), css="nowrap"),
        Column("kind", _("Job"), css="nowrap"),
        Column("error", _("Cause"), css="main"),
    ]
