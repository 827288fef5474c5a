from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _

from dms.web.tables import Column, Table
from recommender.models import ModelVersion, Risk


def _chance(risk: Risk) -> str:
    # A forecast is never certain.
    return f"{min(risk.chance, 0.99):.0%}"


def _executors(risk: Risk) -> Any:
    return [party.name for party in risk.executors] or _("Nobody has it yet")


class RiskTable(Table):
    ordering = "-chance"
    columns = (
        Column(
            "document",
            _("Document"),
            link="document.get_absolute_url",
            note="document.summary",
            note_label=_("Summary"),
            css="main",
        ),
        Column("executors", _("Whose task"), _executors),
        Column("due_on", _("Due"), order_by="due_on", css="nowrap"),
        Column("expected_on", _("Likely done by"), css="nowrap"),
        Column("chance", _("Risk of delay"), _chance, style=lambda risk: "late", order_by="chance", css="numeric"),
    )


def _trial_scores(version: ModelVersion) -> str:
    scores = (version.score, version.rival_score)
    return " / ".join(number_format(round(score, 3), 3) for score in scores if score is not None)


class VersionTable(Table):
    empty = _("Nothing has been trained yet.")
    columns = (
        Column("version", _("Version"), template="recommender/cells/version.html", css="main"),
        Column("documents", _("Documents"), css="numeric"),
        Column("methods", _("Methods"), template="recommender/cells/methods.html"),
        Column("scores", _("Trial score: new / old"), _trial_scores, css="numeric"),
        Column("activate", template="recommender/cells/activate.html", css="buttons"),
    )
