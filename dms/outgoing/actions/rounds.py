"""Steps that move a round along. The caller checks permission."""

from collections.abc import Iterable

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from dms.documents.models import Document, Link, Participant
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.outgoing.actions.reports import recheck_reports
from dms.outgoing.models import Revision, Round, Visa
from dms.outgoing.selectors.approval import answered_documents
from dms.outgoing.selectors.routes import Route, clerks_of
from dms.people.models import Party, User
from dms.resolutions.models import TermRule
from dms.resolutions.permissions import head_of, reachable_parties
from dms.resolutions.workdays import Calendar

SENT_TO_APPROVE = Action("approval.asked", gettext_lazy("Sent for approval"))
SENT_TO_SIGN = Action("approval.signature_asked", gettext_lazy("Sent for signature"))


def start_round(actor: User, revision: Revision, author: Party, route: Route) -> Round:
    assert route.signer is not None
    draft = revision.document
    round = Round.objects.create(
        document=draft, number=draft.rounds.count() + 1, revision=revision, author=author, days=route.days
    )
    visas = [Visa(round=round, stage=n, party=party) for n, stage in enumerate(route.stages, 1) for party in stage]
    Visa.objects.bulk_create([*visas, Visa(round=round, stage=len(route.stages) + 1, party=route.signer, signs=True)])
    admit_readers([draft, *answered_documents(draft)])
    open_next_stage(actor, round)
    return round


def open_next_stage(actor: User, round: Round) -> None:
    """Once every visa of the current stage is given."""
    first = round.visas.filter(decision="").first()
    if first is None or first.waiting:
        return
    stage = round.visas.filter(stage=first.stage)
    due_on = Calendar().due(TermRule(length=round.days, unit=TermRule.Unit.WORKING_DAYS), timezone.localdate())
    stage.update(waiting=True, due_on=due_on)
    parties = [visa.party for visa in stage.select_related("party")]
    told = [party.pk for party in parties]
    if first.signs:
        round.state = Round.State.SIGNING
        round.save(update_fields=["state"])
        # Someone must take the paper to a signer who has no login.
        if not reachable_parties().filter(pk=first.party_id).exists():
            told += [round.author_id, *clerks_of(round.document).values_list("id", flat=True)]
    action = SENT_TO_SIGN if first.signs else SENT_TO_APPROVE
    notify(told, action.record(actor, round.document_id, note="; ".join(party.name for party in parties)))


def end_round(round: Round, state: Round.State) -> None:
    round.state, round.ended_at = state, timezone.now()
    round.save(update_fields=["state", "ended_at"])
    round.visas.update(waiting=False)
    recheck_reports(round.document)
    admit_readers([round.document, *answered_documents(round.document)])


def admit_readers(documents: Iterable[Document]) -> None:
    """Let into each document exactly those who are asked for a visa on it or its reply, or have given one."""
    for document in documents:
        replies = Link.objects.filter(target=document, type__in=Link.REPLIES).values("source")
        rounds = Round.objects.filter(Q(document=document) | Q(document__in=replies))
        visas = Visa.objects.filter(Q(round__state__in=Round.UNDER_WAY) | ~Q(decision=""), round__in=rounds)
        parties = set(visas.values_list("party", flat=True))
        readers = document.participants.filter(reason=Participant.Reason.APPROVAL)
        readers.exclude(party__in=parties).delete()
        Participant.objects.bulk_create(
            [Participant(document=document, party_id=pk, reason=Participant.Reason.APPROVAL) for pk in parties],
            ignore_conflicts=True,
        )


def fill_visa(visa: Visa, person: Party, decision: str, comment: str = "") -> None:
    visa.decision, visa.comment, visa.decided_at, visa.waiting = decision, comment, timezone.now(), False
    visa.name, visa.position = person.name, person.position
    visa.on_behalf_of = "" if person.pk in (visa.party_id, head_of(visa.party)) else str(visa.party)
    visa.save()
