"""Where a draft stands on its route, and what waits for whom."""

from django.db.models import OuterRef, Prefetch, QuerySet, Subquery

from dms.db.bulk import among
from dms.db.prepared import prepared
from dms.db.request_cache import request_cached
from dms.documents.actions.access import log_access
from dms.documents.models import Document, Journal, Link
from dms.documents.visibility import kept_journals, prepared_on_visible, visible_to
from dms.outgoing.models import Round, Signature, Visa
from dms.outgoing.permissions import decidable_visas
from dms.people.models import Role, User
from dms.people.permissions import own_parties, substituted_parties
from dms.resolutions.models import Report, Task
from dms.resolutions.permissions import TaskPermissions


def signature_of(document: Document) -> Signature | None:
    """Who signed, how and when, and in `revision` exactly what."""
    if document.signed_at is None:
        return None
    return Signature.objects.select_related("revision", "file").filter(document=document).first()


def signer_of(document: Document) -> tuple[str, str] | None:
    """The position and the name that stand under the text: whoever signed it, or else whoever is to."""
    if signature := signature_of(document):
        return signature.position, signature.name
    visa = Visa.objects.filter(round__document=document, round__state__in=Round.UNDER_WAY, signs=True).first()
    return (visa.party.position, visa.party.name) if visa else None


def round_under_way(document: Document) -> Round | None:
    return document.rounds.filter(state__in=Round.UNDER_WAY).first()


def rounds_of(document: Document) -> list[Round]:
    """Oldest first, with their visas."""
    visas = Prefetch("visas", Visa.objects.select_related("party"))
    rounds = document.rounds.select_related("revision", "author").defer("revision__text")
    return list(rounds.prefetch_related(visas))


def answered_documents(draft: Document) -> QuerySet[Document]:
    replies = Link.objects.filter(source=draft.pk or 0, type__in=Link.REPLIES)
    return Document.objects.filter(pk__in=replies.values("target")).order_by("id")


def visible_answered(user: User, draft: Document) -> list[Document]:
    """To be shown beside the draft, which counts as opening them."""
    answered = list((answered_documents(draft) & visible_to(user)).select_related("journal", "body", "correspondent"))
    for document in answered:
        log_access(user, document, "card")
    return answered


def reports_made_by(draft: Document) -> QuerySet[Report]:
    """Those that still wait for a decision."""
    made = Round.reports.through.objects.filter(round__document=draft).values("report")
    return Report.objects.filter(pk__in=made, state=Report.State.SUBMITTED)


def tasks_accepted_with(user: User, draft: Document) -> QuerySet[Task]:
    """The work that this user accepts by approving, signing or registering the reply."""
    permissions = TaskPermissions(user)
    reported = Task.objects.filter(pk__in=reports_made_by(draft).values("task"), state=Task.State.REPORTED)
    return reported.filter(permissions.reviews(), permissions.sees()).select_related("appointed")


@request_cached
@prepared
def _any_waiting(parties: frozenset[int]) -> QuerySet[Visa, int]:
    return Visa.objects.filter(party__in=parties, waiting=True).order_by().values_list("id", flat=True)[:1]


def _awaiting(user: User, *, signs: bool) -> QuerySet[Document]:
    if not _any_waiting(frozenset(own_parties(user) | substituted_parties(user))):
        return Document.objects.none()
    # Whoever can decide a visa sees its draft, so this needs no `visible_to`; the menu of every page asks.
    return Document.objects.filter(pk__in=decidable_visas(user).filter(signs=signs).values("round__document"))


def visa_deadline() -> Subquery:
    """Of each draft in a query. The visas of one stage share it."""
    return Subquery(Visa.objects.filter(round__document=OuterRef("pk"), waiting=True).values("due_on")[:1])


def to_approve(user: User) -> QuerySet[Document]:
    return _awaiting(user, signs=False)


def to_sign(user: User) -> QuerySet[Document]:
    return _awaiting(user, signs=True)


def to_register(user: User) -> QuerySet[Document]:
    """Signed drafts in the journals that this clerk keeps."""
    if user.role != Role.CLERK or not (signed := _signed_drafts(user)):
        return Document.objects.none()
    return Document.objects.filter(among(signed), journal__in=kept_journals(user))


@prepared_on_visible
def _signed_drafts(visible: QuerySet[Document]) -> QuerySet[Document, int]:
    return visible.filter(state=Document.State.DRAFT, signed_at__isnull=False).values_list("id", flat=True)


def own_drafts(user: User) -> QuerySet[Document]:
    """The office's own drafts that the user sees, but for those on which they are only an approver or the signer."""
    drafts = visible_to(user).filter(state=Document.State.DRAFT, journal__type__in=Journal.OWN_TYPES)
    return drafts if user.role == Role.CLERK else drafts.filter(registrar__in=own_parties(user))
