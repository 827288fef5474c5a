from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _

from dms.web.tables.columns import Column
from dms.web.tables.table import Table
from rubrics.models import Suggestion
from rubrics.review.explanations import headline
from rubrics.thesaurus.tables import DOCUMENT_COLUMNS


def _key_words(suggestion: Suggestion) -> str:
    return " | ".join(", ".join(group.keywords[:5]) for group in suggestion.groups.all() if group.keywords)


def _saving(suggestion: Suggestion) -> str:
    return _("%(minutes)s min") % {"minutes": number_format(round(suggestion.saving), force_grouping=True)}


class SuggestionTable(Table):
    columns = [
        Column("headline", _("Suggested change"), headline, link="get_absolute_url", note=_key_words, css="main"),
        Column("change", _("Kind"), template="rubrics/cells/change.html", css="nowrap"),
        Column("strength", _("Strength"), template="rubrics/cells/strength.html", css="nowrap strength"),
        Column("saving", _("Expected saving"), _saving, css="numeric nowrap"),
    ]


class EvidenceTable(Table):
    empty = _("There are no such documents.")
    columns = DOCUMENT_COLUMNS


class PreviewTable(Table):
    """Its rows are the targets of a change, then the rubrics that it retires."""

    columns = [
        Column("rubric", _("Rubric"), template="rubrics/cells/target.html", css="main"),
        Column("responsible", _("Responsible unit"), lambda row: row.get("responsible")),
        Column("documents", _("Documents moving in"), lambda row: row.get("documents"), css="numeric"),
    ]
