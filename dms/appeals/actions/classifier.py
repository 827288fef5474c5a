"""Mapping the office's rubrics to the national classifier."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.appeals.classifier import question_code
from dms.appeals.permissions import require_reporter
from dms.db.transaction import change
from dms.documents.models import Rubric
from dms.history.actions import Action
from dms.people.models import User

MAPPED = Action("rubric.mapped", gettext_lazy("Rubric mapped to the national classifier"))


@change()
def map_rubrics(actor: User, entries: Mapping[Rubric, Rubric]) -> None:
    """Clerks do this too, though the rest of a rubric is the admin's: their report stops without it."""
    require_reporter(actor)
    for rubric, entry in entries.items():
        if not question_code(entry):
            message = _("“%(name)s” is not a question of the national classifier.")
            raise ValidationError({"entry": message % {"name": entry.name}})
        if question_code(rubric):
            raise ValidationError({"entry": _("“%(name)s” has a national code of its own.") % {"name": rubric.name}})
        rubric.maps_to = entry
        rubric.save(update_fields=["maps_to"])
        MAPPED.record(actor, rubric=rubric.pk, entry=entry.pk, note=f"{rubric.name} → {entry.code}")
