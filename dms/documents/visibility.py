"""Who sees which documents. Every list, count, file, report and example starts from `visible_to`."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import BooleanField, Exists, Func, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.shortcuts import get_object_or_404

from dms.documents.models import Access, Batch, Document, Journal, Participant
from dms.people.models import Correspondent, Role, User, operator
from dms.people.permissions import own_parties, subordinates, substituted_parties

FEW_PARTIES = 4
REGISTERED = ~Q(state=Document.State.DRAFT)
# A subquery rather than a list, so that an import starting meanwhile cannot show through.
UNPUBLISHED = f"SELECT id FROM {Batch._meta.db_table} WHERE NOT published"


def visible_to(user: AbstractBaseUser | AnonymousUser, *, counting: bool = False) -> QuerySet[Document]:
    """`counting` gives the same documents by a query that suits reading them all, rather than a page of them."""
    if not isinstance(user, User) or not user.is_active:
        return Document.objects.none()
    documents = Document.objects.exclude(batch__in=RawSQL(UNPUBLISHED, []))
    if user.is_operator:
        return documents

    own = own_parties(user)
    related = substituted_parties(user)
    if user.role == Role.MANAGER:
        related |= subordinates(own | related)

    by_role = Q(pk__in=[])
    if user.role == Role.ADMIN:
        by_role = REGISTERED
    elif user.role == Role.CLERK:
        by_role = Q(pk__isnull=False) if user.keeps_every_journal else Q(journal__in=kept_journals(user))
    elif counting and not user.is_custodian:
        return _starting_from_participants(documents, own, related)
    if related:
        by_role |= REGISTERED & _taking_part(related)

    seen = (Q(access=Access.ORDINARY) & by_role) | (_taking_part(own) & _sent_to(own))
    if user.is_custodian:
        seen |= REGISTERED & ~Q(access=Access.ORDINARY)
    return documents.filter(seen)


def _starting_from_participants(documents: QuerySet[Document], own: set[int], related: set[int]) -> QuerySet[Document]:
    """For those who see nothing by their role. Few of these documents need a second look."""
    theirs = documents.filter(pk__in=Participant.objects.filter(party__in=own | related).values("document"))
    if not related:
        return theirs.filter(_sent_to(own))
    return theirs.filter((Q(access=Access.ORDINARY) & REGISTERED) | (_taking_part(own) & _sent_to(own)))


def _taking_part(parties: set[int]) -> Q:
    return Q(Func("pk", template=f"EXISTS ({_parts_of(parties, '%(expressions)s')})", output_field=BooleanField()))


def _sent_to(parties: set[int]) -> Q:
    """Until a draft is registered it has not been sent to its addressees."""
    working_on = f"{_parts_of(parties, 'draft.id')} AND reason <> {Participant.Reason.ADDRESSEE}"
    # A list of the few drafts: PostgreSQL would price a second `EXISTS` into every row.
    drafts = f"SELECT id FROM {Document._meta.db_table} AS draft WHERE state = %s AND EXISTS ({working_on})"
    return REGISTERED | Q(pk__in=RawSQL(drafts, [Document.State.DRAFT.value]))


def _parts_of(parties: set[int], document: str) -> str:
    """Written as SQL because nearly every query holds it, and the ORM would take longer than the database."""
    # Given many parties, SQLite would probe the index for each of them, on every document. "+ 0" hides the column
    # from its planner, which then reads the document's few participants instead.
    party = "party_id + 0" if len(parties) > FEW_PARTIES else "party_id"
    table, ids = Participant._meta.db_table, ", ".join(f"{pk:d}" for pk in parties)
    return f"SELECT 1 FROM {table} AS part WHERE part.document_id = {document} AND {party} IN ({ids})"


def visible_document(user: AbstractBaseUser | AnonymousUser, pk: int) -> Document:
    """The document, or a 404 that does not tell whether it exists."""
    return get_object_or_404(visible_to(user).select_related("journal"), pk=pk)


def can_see(user: User, document: Document) -> bool:
    return visible_to(user).filter(pk=document.pk).exists()


def learnable() -> QuerySet[Document]:
    """What models, key words and examples may be made from."""
    return visible_to(operator()).filter(access=Access.ORDINARY).exclude(state__in=Document.NOT_IN_FORCE)


def known_correspondents(user: User) -> QuerySet[Correspondent]:
    """Those on cards that the user sees. Clerks and admins also see everyone who is not on restricted cards alone."""
    known = _named_on(visible_to(user))
    if user.role in (Role.CLERK, Role.ADMIN):
        known = _named_on(Document.objects.filter(access=Access.ORDINARY)) | ~_named_on(Document.objects.all()) | known
    return Correspondent.objects.filter(known, merged_into=None)


def _named_on(documents: QuerySet[Document]) -> Q:
    return Q(Exists(documents.filter(correspondent=OuterRef("pk")))) | Q(
        Exists(documents.filter(co_applicants=OuterRef("pk")))
    )


def kept_journals(user: User) -> QuerySet[Journal]:
    if _keeps_every_journal(user):
        return Journal.objects.order_by("id")
    return user.journals.order_by("id") if user.role == Role.CLERK else Journal.objects.none()


def is_journal_clerk(user: User, journal_id: int) -> bool:
    return _keeps_every_journal(user) or kept_journals(user).filter(pk=journal_id).exists()


def _keeps_every_journal(user: User) -> bool:
    return user.is_operator or (user.role == Role.CLERK and user.keeps_every_journal)
