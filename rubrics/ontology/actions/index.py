"""Whether the index and the classes have caught up with the changes, and asking them to."""

from django.core.exceptions import ValidationError
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.jobs.queue import enqueue
from dms.people.models import Role, User
from dms.people.permissions import require_role
from rubrics.ontology.apps import CLASSIFY, INDEX
from rubrics.ontology.models import Axis, IndexState
from rubrics.ontology.selectors import index_state

FORMULA_CHOSEN = Action("ontology.formula_chosen", gettext_lazy("Formula of degrees chosen"))


def invalidate_index() -> None:
    state = index_state()
    state.revision += 1
    state.save()
    enqueue(INDEX)


def invalidate_classes(axes: QuerySet[Axis]) -> None:
    if axes.update(revision=F("revision") + 1):
        enqueue(CLASSIFY)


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
        invalidate_index()
