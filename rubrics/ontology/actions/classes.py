"""Editing axes and their classes."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.people.models import Role, User
from dms.people.named import LONGEST_NAME
from dms.people.permissions import require_role
from dms.text.names import fold, one_line
from rubrics.ontology.actions.index import invalidate_classes
from rubrics.ontology.models import Axis, Concept, Condition, DocumentClass
from rubrics.ontology.semantics.levels import LEVELS, Level

AXIS_SAVED = Action("ontology.axis_saved", gettext_lazy("Axis saved"))
AXIS_DELETED = Action("ontology.axis_deleted", gettext_lazy("Axis deleted"))
CLASS_SAVED = Action("ontology.class_saved", gettext_lazy("Class saved"))
CLASS_DELETED = Action("ontology.class_deleted", gettext_lazy("Class deleted"))

ConceptsByLevel = Mapping[str, Sequence[Concept]]


def _free_name(name: str, others: QuerySet[Any]) -> str:
    name = one_line(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise ValidationError({"name": _("Give a name of up to %(most)d characters.") % {"most": LONGEST_NAME}})
    if others.filter(key=fold(name)).exists():
        raise ValidationError({"name": _("This name is already taken.")})
    return name


@change()
def save_axis(actor: User, name: str, *, soft: bool = True, axis: Axis | None = None) -> Axis:
    require_role(actor, Role.ADMIN)
    axis = get_object_or_404(Axis, pk=axis.pk) if axis else Axis(soft=soft)
    borders_changed = axis.soft != soft
    axis.name, axis.soft = _free_name(name, Axis.objects.exclude(pk=axis.pk)), soft
    axis.save()
    if borders_changed:
        invalidate_classes(Axis.objects.filter(pk=axis.pk))
    AXIS_SAVED.record(actor, axis=axis.pk, note=axis.name, soft=soft)
    return axis


@change()
def delete_axis(actor: User, axis: Axis) -> None:
    require_role(actor, Role.ADMIN)
    AXIS_DELETED.record(actor, axis=axis.pk, note=axis.name)
    axis.delete()


def definition_of(concepts: ConceptsByLevel) -> dict[int, Level]:
    definition: dict[int, Level] = {}
    for level in LEVELS:
        for concept in concepts.get(level, ()):
            if definition.setdefault(concept.pk, level) != level:
                raise ValidationError({level: _("“%(name)s” is given two degrees.") % {"name": concept}})
    if not definition:
        raise ValidationError({"high": _("Name at least one concept.")})
    return definition


@change()
def save_class(
    actor: User, axis: Axis, name: str, concepts: ConceptsByLevel, document_class: DocumentClass | None = None
) -> DocumentClass:
    require_role(actor, Role.ADMIN)
    saved = get_object_or_404(axis.classes, pk=document_class.pk) if document_class else DocumentClass(axis=axis)
    saved.name = _free_name(name, axis.classes.exclude(pk=saved.pk))
    definition = definition_of(concepts)
    saved.save()
    if definition != dict(saved.conditions.values_list("concept", "level")):
        saved.conditions.all().delete()
        Condition.objects.bulk_create(
            Condition(document_class=saved, concept_id=concept, level=level) for concept, level in definition.items()
        )
        invalidate_classes(Axis.objects.filter(pk=axis.pk))
    CLASS_SAVED.record(actor, document_class=saved.pk, note=str(saved), definition=definition)
    return saved


@change()
def delete_class(actor: User, document_class: DocumentClass) -> None:
    require_role(actor, Role.ADMIN)
    CLASS_DELETED.record(actor, document_class=document_class.pk, note=str(document_class))
    document_class.delete()
    invalidate_classes(Axis.objects.filter(pk=document_class.axis_id))
