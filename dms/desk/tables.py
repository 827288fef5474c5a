from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from dms.web.tables import Column, Table


class CorrespondentTable(Table):
    empty = _("Nothing found")
    ordering = "key"
    columns = [
        Column(
            "name", _("Name"), link=lambda row: reverse("desk:correspondent", args=[row.pk]), order_by="key", css="main"
        ),
        Column("address", _("Address"), order_by="address"),
        Column("email", _("E-mail")),
        Column("phone", _("Phone"), css="nowrap"),
        Column("buttons", template="desk/correspondent_buttons.html", css="buttons"),
    ]
