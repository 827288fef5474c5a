"""Whether the index and the classes have caught up with the changes, and asking them to."""

from django.core.exceptions import ValidationError
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.history.selectors import documents_changed
from dms.jobs.queue import enqueue
from dms.people.models import Role, User
from dms.people.permissions import require_role
from rubrics.ontology.apps import CLASSIFY, INDEX
from rubrics.ontology.models import Axis, Concept, IndexState

FORMULA_CHOSEN = Action("ontology.formula_chosen", gettext_lazy("Formula of degrees chosen"))


def index_state() -> IndexState:
    return IndexState.objects.first() or IndexState(pk=1)


def outdate_index() -> None:
    state = index_state()
    state.revision += 1
    state.save()
    enqueue(INDEX)


def outdate_classes(axes: QuerySet[Axis]) -> None:
    if axes.update(revision=F("revision") + 1):
        enqueue(CLASSIFY)


def index_is_behind() -> bool:
    state = index_state()
    if state.revision != state.indexed:
        return True
    return Concept.objects.exists() and documents_changed(state.cursor, 1)[1] != state.cursor


def outdated_axes() -> QuerySet[Axis]:
    return Axis.objects.exclude(classified=F("revision")).order_by("id")


def classes_are_behind() -> bool:
    return outdated_axes().exists()


@change()
def choose_formula(actor: User, formula: str) -> None:
    require_role(actor, Role.ADMIN)
    if formula not in IndexState.Formula.values:
        raise ValidationError({"formula": _("There is no such formula.")})
    state = index_state()
    if state.formula != formula:
        FORMULA_CHOSEN.record(actor, changes={"formula": [state.formula, formula]})
        state.formula = formula
        state.save()
        outdate_index()
