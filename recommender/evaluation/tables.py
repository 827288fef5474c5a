from operator import itemgetter
from typing import Any

from django.utils.translation import gettext_lazy as _

from dms.web.tables import Column, Table
from recommender.evaluation.apps import OWN
from recommender.evaluation.wording import Figures
from recommender.methods import method_title


class FiguresTable(Table):
    css = "figures"

    def __init__(self, figures: Figures) -> None:
        columns = [
            Column(str(place), header, itemgetter(place), css="numeric" if place else "main")
            for place, header in enumerate(figures.headers)
        ]
        super().__init__(figures.rows, columns=columns)
        self.title = figures.title

    def row_class(self, row: Any) -> str:
        return "own" if row[0] == method_title(OWN) else ""


class ConfusionTable(Table):
    columns = (
        Column("chosen", _("People chose"), css="main"),
        Column("suggested", _("Dyak suggested")),
        Column("times", _("Times"), css="numeric"),
    )


class AcceptanceTable(Table):
    columns = (
        Column("choice", css="main"),
        Column("shown", _("Suggestions shown"), css="numeric"),
        Column("accepted", _("Suggestions accepted"), css="numeric"),
        Column("share", "%", lambda row: round(100 * row["accepted"] / row["shown"]), css="numeric"),
    )
