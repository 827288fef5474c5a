"""The route that a draft is offered: its last one, the office's rule, or the one that such drafts have taken."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from dms.documents.models import Access, Document, Participant
from dms.outgoing.models import DefaultRoute, Round
from dms.outgoing.models.routes import STAGE_DAYS, stages_of
from dms.outgoing.selectors.approval import answered_documents
from dms.people.models import Party, Role, User
from dms.resolutions.models import Task
from dms.resolutions.permissions import complained_of, head_of, manager_logins, reachable_parties
from dms.staffing.models import Departure

RECENT_ROUNDS = 30


@dataclass(frozen=True)
class Route:
    """Stages run in order, and the approvers of one stage in parallel."""

    stages: Sequence[Sequence[Party]] = ()
    signer: Party | None = None
    days: int = STAGE_DAYS


def route_of(round: Round) -> Route:
    *approvers, signer = round.visas.all()
    return Route(stages_of(approvers), signer.party, round.days)


def default_route_for(draft: Document) -> DefaultRoute | None:
    """The route of its kind, or else that of its journal."""
    of_kind = DefaultRoute.objects.filter(kind=draft.kind_id).first() if draft.kind_id else None
    return of_kind or DefaultRoute.objects.filter(journal=draft.journal_id).first()


def office_uses_approval() -> bool:
    return DefaultRoute.objects.exists() or Round.objects.exists()


def barred_from(draft: Document) -> set[int]:
    """Those whom the draft, or a letter that it answers, complains of."""
    return {party for one in (draft, *answered_documents(draft)) for party in complained_of(one)}


def clerks_of(draft: Document) -> QuerySet[Party]:
    """Those who can register it. A restricted draft is closed to clerks who take no part in it."""
    if draft.access == Access.ORDINARY:
        return journal_clerks(draft)
    inside = draft.participants.exclude(reason__in=[Participant.Reason.ADDRESSEE, Participant.Reason.APPROVAL])
    return journal_clerks(draft).filter(pk__in=inside.values("party"))


def needs_clerk(draft: Document) -> bool:
    return draft.access != Access.ORDINARY and not clerks_of(draft).exists()


def journal_clerks(draft: Document) -> QuerySet[Party]:
    keeps = Q(keeps_every_journal=True) | Q(journals=draft.journal_id)
    return Party.objects.filter(pk__in=User.objects.filter(keeps, role=Role.CLERK, is_active=True).values("party"))


def offer_route(draft: Document, author: Party) -> tuple[Route, str]:
    """The route, and where it comes from in words."""
    if last := Round.objects.filter(document=draft.pk or 0).prefetch_related("visas__party").last():
        route, origin = route_of(last), _("As in the last round.")
    elif default := default_route_for(draft):
        route, origin = _by_rule(default, draft, author), _("The office's route for such documents.")
    elif usual := _by_history(draft, author):
        route, origin = usual, _("As such documents were approved and signed before.")
    else:
        route, origin = _by_chain_of_command(draft, author), _("By who manages the author and who gave the task.")
    route = _usable(route, draft, author)
    return route, origin if route.stages or route.signer else ""


def route_by_rule(draft: Document, author: Party) -> Route:
    """The office's route as it applies to this draft; an empty one where there is none."""
    default = default_route_for(draft)
    return _usable(_by_rule(default, draft, author), draft, author) if default else Route()


def _by_rule(default: DefaultRoute, draft: Document, author: Party) -> Route:
    stages = default.stages
    if default.starts_with_manager and (manager := _manager_of(author)):
        stages = ((manager,), *stages)
    signer = default.signer or (_by_history(draft, author) or _by_chain_of_command(draft, author)).signer
    return Route(stages, signer, default.days)


def _by_history(draft: Document, author: Party) -> Route | None:
    """The commonest recent route of the same journal and kind: of this author, or else of their unit."""
    alike = Q(document__journal=draft.journal_id, document__kind=draft.kind_id, document__access=Access.ORDINARY)
    signed = Round.objects.filter(alike, state=Round.State.SIGNED).prefetch_related("visas__party").order_by("-id")
    for authors in (Q(author=author), Q(author__unit=author.unit_id or 0)):
        if routes := Counter(map(route_of, signed.filter(authors)[:RECENT_ROUNDS])):
            return routes.most_common(1)[0][0]
    return None


def _by_chain_of_command(draft: Document, author: Party) -> Route:
    """The author's manager approves, and the manager who first gave out the work signs."""
    tasks = Task.objects.filter(document__in=answered_documents(draft), author__in=manager_logins().values("party"))
    first = tasks.filter(parent=None).exclude(state__in=Task.WITHDRAWN).order_by("id").first()
    manager = _manager_of(author)
    return Route(((manager,),) if manager else (), first.author if first else manager)


def _manager_of(author: Party) -> Party | None:
    return author.manager or (author.unit and author.unit.manager)


def _usable(route: Route, draft: Document, author: Party) -> Route:
    """With successors for leavers, nobody twice, and nobody who could not decide."""
    barred = barred_from(draft)
    signer = route.signer and _in_post(route.signer)
    signer = signer if signer and signer.pk not in barred else None
    able = set(reachable_parties().values_list("id", flat=True)) - barred
    taken, stages = {head_of(one) for one in (author, signer) if one}, []
    for named in route.stages:
        stage = []
        for party in filter(None, map(_in_post, named)):
            if party.pk in able and head_of(party) not in taken:
                taken.add(head_of(party))
                stage.append(party)
        stages.append(stage)
    return Route(list(filter(None, stages)), signer, route.days)


def _in_post(party: Party) -> Party | None:
    """The party, or whoever took over when they left."""
    if not party.has_left:
        return party
    departure = Departure.objects.filter(employee=party).first()
    return _in_post(departure.successor) if departure and departure.successor else None
