"""What must hold before a draft goes on."""

from collections.abc import Iterator, Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.db.transaction import Conflict
from dms.documents.models import Document
from dms.files.selectors import files_of
from dms.outgoing.models.routes import MOST_APPROVERS, MOST_STAGE_DAYS, MOST_STAGES
from dms.outgoing.precedents.blanks import blanks_in
from dms.outgoing.selectors.routes import Route, barred_from
from dms.people.models import Party
from dms.people.permissions import present_parties
from dms.resolutions.permissions import head_of, reachable_parties


def require_no_blanks(text: str) -> None:
    if blanks := blanks_in(text):
        message = _("Fill in or remove what is marked in the text: %(blanks)s")
        raise ValidationError({"text": message % {"blanks": ", ".join(list(dict.fromkeys(blanks))[:10])}})


def is_finished(draft: Document) -> bool:
    text = draft.body.text
    return not blanks_in(text) and (bool(text) or files_of(draft).filter(current=True).exists())


def require_finished(draft: Document) -> None:
    require_no_blanks(draft.body.text)
    if not is_finished(draft):
        raise ValidationError({"text": _("Type the text or attach a file.")})


def require_revision(current: int, seen: int | None) -> None:
    if seen not in (None, current):
        raise Conflict(_("The draft has changed since you opened it. Read it again."))


def validate_route(draft: Document, route: Route, authors: set[Party]) -> None:
    for field, message in route_errors(draft, route, authors):
        raise ValidationError({field: message})


def stage_errors(stages: Sequence[Sequence[Party]]) -> Iterator[str]:
    approvers = [party for stage in stages for party in stage]
    if len(stages) > MOST_STAGES or len(approvers) > MOST_APPROVERS:
        message = _("A route has at most %(stages)d stages and %(approvers)d approvers.")
        yield message % {"stages": MOST_STAGES, "approvers": MOST_APPROVERS}
    if not all(stages):
        yield _("A stage needs at least one approver.")
    yield from (_("%(name)s is named twice.") % {"name": one.name} for one in approvers if approvers.count(one) > 1)


def route_errors(draft: Document, route: Route, authors: set[Party]) -> Iterator[tuple[str, str]]:
    approvers = [party for stage in route.stages for party in stage]
    yield from (("stages", message) for message in stage_errors(route.stages))
    if not 1 <= route.days <= MOST_STAGE_DAYS:
        yield "days", _("A stage has from 1 to %(most)d working days.") % {"most": MOST_STAGE_DAYS}
    if route.signer is None:
        yield "signer", _("Choose who signs.")
    elif route.signer.is_unit:
        yield "signer", _("A document is signed by a person, not by a unit.")

    named = [*(("stages", party) for party in approvers), *([("signer", route.signer)] if route.signer else [])]
    ids, barred = [party.pk for _field, party in named], barred_from(draft)
    present, reachable = present_parties().in_bulk(ids), reachable_parties().in_bulk(ids)
    for field, party in named:
        name = {"name": party.name}
        if party.pk not in present:
            yield field, _("%(name)s no longer works here.") % name
        elif party.pk in barred:
            yield field, _("The complaint is about %(name)s, so someone else must handle the reply.") % name
        elif field == "signer":
            continue
        elif head_of(party) in map(head_of, authors):
            yield field, _("%(name)s cannot approve their own draft.") % name
        elif party.pk not in reachable:
            yield field, _("%(name)s has no login, and so cannot approve.") % name
