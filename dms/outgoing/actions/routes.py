"""The office's default routes."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.outgoing.models import DefaultApprover, DefaultRoute
from dms.outgoing.validators import stage_errors
from dms.people.actions.directories import ENTRY_SAVED, save_entry
from dms.people.models import Party, User


def validate_default_route(stages: Sequence[Sequence[Party]], signer: Party | None) -> None:
    for message in stage_errors(stages):
        raise ValidationError({"stages": message})
    if signer and signer.is_unit:
        raise ValidationError({"signer": _("A document is signed by a person, not by a unit.")})


@change()
def save_default_route(actor: User, route: DefaultRoute, stages: Sequence[Sequence[Party]]) -> DefaultRoute:
    """Drafts that are already on their way keep the route that they have."""
    validate_default_route(stages, route.signer)
    save_entry(actor, route)
    old = list(route.approvers.values_list("stage", "party"))
    new = [(number, party.pk) for number, stage in enumerate(stages, 1) for party in stage]
    if old != new:
        route.approvers.all().delete()
        DefaultApprover.objects.bulk_create(DefaultApprover(route=route, stage=n, party_id=pk) for n, pk in new)
        changes = {"stages": [old, new]}
        ENTRY_SAVED.record(actor, directory=route._meta.label_lower, id=route.pk, note=str(route), changes=changes)
    return route
