"""Asking for proposed concepts, and accepting or declining them."""

from itertools import count

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.models import Rubric
from dms.history.actions import Action
from dms.jobs.models import Job
from dms.jobs.queue import enqueue
from dms.people.models import Role, User
from dms.people.permissions import require_role
from dms.text.names import fold
from rubrics.ontology.actions.classes import save_axis
from rubrics.ontology.actions.concepts import add_links, clean_concept, new_concept
from rubrics.ontology.actions.index import invalidate_classes, invalidate_index
from rubrics.ontology.apps import PROPOSE
from rubrics.ontology.models import Axis, Concept, Condition, DocumentClass, Link, Proposal
from rubrics.ontology.selectors import open_proposals, own_classes

REQUESTED = Action("ontology.proposals_requested", gettext_lazy("Concept proposals requested"))
ACCEPTED = Action("ontology.proposals_accepted", gettext_lazy("Proposed concepts accepted"))
DECLINED = Action("ontology.proposals_declined", gettext_lazy("Proposed concepts declined"))

AXES: dict[str, object] = {
    Proposal.Source.RUBRIC: gettext_lazy("Subject matter"),
    Proposal.Source.KIND: gettext_lazy("Kind of documentation"),
}


@change()
def request_proposals(actor: User) -> Job:
    require_role(actor, Role.ADMIN)
    REQUESTED.record(actor)
    return enqueue(PROPOSE)


def _still_open(actor: User, proposals: QuerySet[Proposal]) -> list[Proposal]:
    require_role(actor, Role.ADMIN)
    chosen = list(proposals.filter(declined=False).order_by("id"))
    if not chosen:
        raise ValidationError(_("Choose at least one open proposal."))
    return chosen


@change()
def decline_proposals(actor: User, proposals: QuerySet[Proposal]) -> None:
    DECLINED.record(actor, names=[one.name for one in _still_open(actor, proposals)])
    proposals.update(declined=True, context={})


def accept_proposals(actor: User, proposals: QuerySet[Proposal], *, with_classes: bool = True) -> list[Concept]:
    """`with_classes` also gives each rubric or kind a class that asks High of its concept."""
    chosen = _still_open(actor, proposals)
    # Schemes and axes are found again by name, so they are named in one language whoever accepts.
    with translation.override(settings.LANGUAGE_CODE):
        concepts = [_concept(one) for one in chosen]
        axes = {source: str(name) for source, name in AXES.items() if with_classes}
    with change():
        taken = open_proposals().filter(pk__in=[one.pk for one in chosen])
        if taken.delete()[0] != len(chosen):
            raise Conflict(_("The proposals have changed. Open the list again."))
        Concept.objects.bulk_create(concepts, 500)
        _link_rubrics({concept.pk for concept in concepts})
        for source, name in axes.items():
            if of_source := [concept for one, concept in zip(chosen, concepts, strict=True) if one.source == source]:
                _add_classes(_axis_for(actor, name), of_source)
        invalidate_index()
        ACCEPTED.record(actor, concepts=[concept.pk for concept in concepts], with_classes=with_classes)
    return concepts


def _concept(proposal: Proposal) -> Concept:
    return clean_concept(
        new_concept(
            labels={settings.LANGUAGE_CODE: [proposal.name]},
            layer=Concept.Layer.ARCHIVE if proposal.source == Proposal.Source.TERM else Concept.Layer.ORGANISATION,
            scheme=proposal.get_source_display(),
            context=proposal.context,
            origin=proposal.origin,
        )
    )


def _link_rubrics(new: set[int]) -> None:
    """A rubric's concept is a part of its parent's."""
    ids, source = dict(Concept.objects.values_list("origin", "id")), Proposal.Source.RUBRIC
    rubrics = Rubric.objects.exclude(parent=None).values_list("id", "parent")
    pairs = [(ids.get(f"{source}:{child}"), ids.get(f"{source}:{parent}")) for child, parent in rubrics]
    add_links((part, Link.Relation.PART_OF, whole) for part, whole in pairs if part and whole and {part, whole} & new)


def _axis_for(actor: User, name: str) -> Axis:
    """Classes compete on their axis, so proposed ones never join an axis that has a class made by hand."""
    for number in count(1):
        numbered = name if number == 1 else f"{name} {number}"
        axis = Axis.objects.filter(key=fold(numbered)).first() or save_axis(actor, numbered)
        if not own_classes().filter(axis=axis).exists():
            break
    return axis


def _add_classes(axis: Axis, concepts: list[Concept]) -> None:
    """Namesakes share one class."""
    classes = {one.key: one for one in axis.classes.all()}
    missing = {one.key: DocumentClass(axis=axis, name=one.name) for one in concepts if one.key not in classes}
    DocumentClass.objects.bulk_create(missing.values(), 500)
    classes |= missing
    Condition.objects.bulk_create(
        (Condition(document_class=classes[one.key], concept=one, level=Condition.Level.HIGH) for one in concepts), 500
    )
    invalidate_classes(Axis.objects.filter(pk=axis.pk))
