"""Who sees which documents. Every list, count, file, report and example starts from `visible_to`."""

from collections.abc import Callable, Set
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import BooleanField, Exists, Func, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.shortcuts import get_object_or_404

from dms.db.prepared import prepared
from dms.documents.models import Access, Batch, Document, Journal, Participant
from dms.people.models import Correspondent, Role, User, operator
from dms.people.permissions import own_parties, subordinates, substituted_parties

T = TypeVar("T")

KEPT = 1000
FEW_PARTIES = 4
REGISTERED = ~Q(state=Document.State.DRAFT)
ORDINARY = Q(access=Access.ORDINARY)
# A subquery rather than a list, so that an import starting meanwhile cannot show through.
UNPUBLISHED = f"SELECT id FROM {Batch._meta.db_table} WHERE NOT published"
PARTICIPANTS = Participant._meta.db_table


def visible_to(user: AbstractBaseUser | AnonymousUser, *, counting: bool = False) -> QuerySet[Document]:
    """`counting` asks for the same documents in a way that suits reading them all, rather than a page of them."""
    return _query_of(user, counting).all()


def prepared_on_visible(build: Callable[..., QuerySet[Any, T]]) -> Callable[..., list[T]]:
    """As `prepared`, for a query on `visible_to`. The function is given the documents, and called with the user."""

    @lru_cache(KEPT)
    def for_viewers_of(documents: QuerySet[Document]) -> Callable[..., list[T]]:
        return prepared(partial(build, documents))

    def fetch(user: AbstractBaseUser | AnonymousUser, *arguments: Any) -> list[T]:
        documents = _query_of(user, False)
        return [] if documents.query.is_empty() else for_viewers_of(documents)(*arguments)

    return fetch


def _query_of(user: AbstractBaseUser | AnonymousUser, counting: bool) -> QuerySet[Document]:
    """The same object for all who see alike. It must be copied before it is read."""
    if not isinstance(user, User) or not user.is_active:
        return Document.objects.none()
    if user.is_operator:
        return _published()
    own, absent = own_parties(user), substituted_parties(user)
    related = absent | subordinates(own | absent) if user.role == Role.MANAGER else absent
    return _visible(_by_role(user), frozenset(own), frozenset(absent), frozenset(related), counting)


@cache
def _published() -> QuerySet[Document]:
    return Document.objects.exclude(batch__in=RawSQL(UNPUBLISHED, []))


@lru_cache(KEPT)
def _visible(by_role: Q, own: Set[int], absent: Set[int], related: Set[int], counting: bool) -> QuerySet[Document]:
    """The query is kept, never its answer."""
    # With nothing seen by role, a count is quickest from the participants; a page, by looking up each newest row.
    taking_part = _among_documents_of if counting and not by_role else _has_participant

    as_participant = taking_part(own | related)
    if related:
        as_participant &= (ORDINARY & REGISTERED) | _has_participant(own)
    seen = by_role | (as_participant & (REGISTERED | _among_drafts_of(own)))
    if absent:
        # Of others' drafts, a substitute sees those that the absent approve or sign.
        seen |= ORDINARY & _among_drafts_of(absent, f"reason = {Participant.Reason.APPROVAL}")
    return _published().filter(seen)


def _by_role(user: User) -> Q:
    """What the user sees without taking part. An empty condition stands for nothing."""
    seen = REGISTERED & ~ORDINARY if user.is_custodian else Q()
    if user.role == Role.ADMIN:
        seen |= ORDINARY & REGISTERED
    elif user.role == Role.CLERK:
        seen |= ORDINARY if user.keeps_every_journal else ORDINARY & Q(journal__in=tuple(sorted(_journal_ids(user.pk))))
    return seen


# The three lookups of participants. Nearly every query holds them, and as ORM subqueries they would take longer to
# build than the database takes to answer.


def _has_participant(parties: Set[int]) -> Q:
    return Q(Func("pk", template=_exists_participant(parties, "%(expressions)s"), output_field=BooleanField()))


def _among_documents_of(parties: Set[int]) -> Q:
    return Q(pk__in=RawSQL(f"SELECT document_id FROM {PARTICIPANTS} WHERE party_id IN ({_ids(parties)})", []))


def _among_drafts_of(parties: Set[int], reasons: str = f"reason <> {Participant.Reason.ADDRESSEE}") -> Q:
    """A draft has not reached its addressees yet. This is a list, as PostgreSQL would price `EXISTS` into every row."""
    working_on = _exists_participant(parties, "draft.id", f"AND {reasons}")
    drafts = f"SELECT id FROM {Document._meta.db_table} AS draft WHERE state = %s AND {working_on}"
    return Q(pk__in=RawSQL(drafts, [Document.State.DRAFT.value]))


def _exists_participant(parties: Set[int], document: str, condition: str = "") -> str:
    # Given many parties, SQLite would probe the index for each of them, on every document. "+ 0" hides the column
    # from its planner, which then reads the document's few participants instead.
    party = "party_id + 0" if len(parties) > FEW_PARTIES else "party_id"
    where = f"part.document_id = {document} AND {party} IN ({_ids(parties)}) {condition}"
    return f"EXISTS (SELECT 1 FROM {PARTICIPANTS} AS part WHERE {where})"


def _ids(parties: Set[int]) -> str:
    return ", ".join(f"{pk:d}" for pk in parties)


def visible_document(user: AbstractBaseUser | AnonymousUser, pk: int) -> Document:
    """The document, or a 404 that does not tell whether it exists."""
    return get_object_or_404(visible_to(user).select_related("journal"), pk=pk)


@prepared_on_visible
def visible_among(documents: QuerySet[Document], ids: Set[int]) -> QuerySet[Document, int]:
    return documents.filter(pk__in=ids).values_list("id", flat=True)


def can_see(user: User, document: Document) -> bool:
    return bool(visible_among(user, {document.pk}))


def learnable() -> QuerySet[Document]:
    """What models, key words and examples may be made from."""
    return visible_to(operator()).filter(ORDINARY, destroyed_at=None).exclude(state__in=Document.NOT_IN_FORCE)


def known_correspondents(user: User) -> QuerySet[Correspondent]:
    """Those on cards that the user sees. Clerks and admins also see everyone who is not on restricted cards alone."""
    known = _named_on(visible_to(user))
    if user.role in (Role.CLERK, Role.ADMIN):
        known = _not_only_restricted() | known
    return Correspondent.objects.filter(known, merged_into=None)


def open_correspondents() -> QuerySet[Correspondent]:
    """Those whom every clerk knows."""
    return Correspondent.objects.filter(_not_only_restricted(), merged_into=None)


def _not_only_restricted() -> Q:
    unused = Q(is_withheld=False) & ~_named_on(Document.objects.all())
    return _named_on(Document.objects.filter(access=Access.ORDINARY)) | unused


def _named_on(documents: QuerySet[Document]) -> Q:
    return Q(Exists(documents.filter(correspondent=OuterRef("pk")))) | Q(
        Exists(documents.filter(co_applicants=OuterRef("pk")))
    )


def kept_journals(user: User) -> QuerySet[Journal]:
    if _keeps_every_journal(user):
        return Journal.objects.order_by("id")
    return user.journals.order_by("id") if user.role == Role.CLERK else Journal.objects.none()


def is_journal_clerk(user: User, journal_id: int) -> bool:
    return _keeps_every_journal(user) or (user.role == Role.CLERK and journal_id in _journal_ids(user.pk))


@prepared
def _journal_ids(user: int) -> QuerySet[Any, int]:
    return User.journals.through.objects.filter(user=user).values_list("journal", flat=True)


def _keeps_every_journal(user: User) -> bool:
    return user.is_operator or (user.role == Role.CLERK and user.keeps_every_journal)
