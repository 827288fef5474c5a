from django.utils.translation import gettext_lazy as _

from dms.web.tables import Column, Table


class NoticeTable(Table):
    empty = _("No notices. You will be told here of new tasks, reports and decisions.")
    columns = [
        Column(
            "event",
            _("What happened"),
            str,
            note="actor",
            style=lambda row: "" if row.read_at else "strong",
            css="main",
        ),
        Column("summary", _("Summary"), "document.summary", css="main"),
        Column("created_at", _("When"), order_by="created_at", css="nowrap"),
        Column("open", template="notices/open_button.html", css="buttons"),
    ]
