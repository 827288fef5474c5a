"""What surrounds a card: its links, its likely duplicates and its applicant's other appeals."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy, pgettext_lazy
from django_stubs_ext import StrOrPromise

from dms.db.prepared import prepared
from dms.documents.card import sender_number_of
from dms.documents.models import Document, Journal, Link
from dms.documents.visibility import visible_to
from dms.people.models import Correspondent, User
from dms.text.names import fold

FROM_THE_OTHER_END: dict[str, StrOrPromise] = {
    Link.Type.REPLY: gettext_lazy("Reply"),
    Link.Type.INTERIM_REPLY: gettext_lazy("Interim reply"),
    Link.Type.COVER_LETTER: gettext_lazy("Cover letter"),
    Link.Type.NOTICE: pgettext_lazy("letter", "Notice"),
    Link.Type.DUPLICATE: gettext_lazy("Duplicate"),
    Link.Type.REPEAT: gettext_lazy("Repeated as"),
    Link.Type.RESPONSE: gettext_lazy("Answer received"),
    Link.Type.PURSUANT: gettext_lazy("Carried out by"),
    Link.Type.AMENDS: gettext_lazy("Amended by"),
    Link.Type.CANCELS: gettext_lazy("Cancelled by"),
    Link.Type.REREGISTERED: gettext_lazy("Re-registered as"),
}


def link_label(link_type: str, outgoing: bool) -> StrOrPromise:
    return Link.Type(link_type).label if outgoing else FROM_THE_OTHER_END[link_type]


@dataclass
class LinkEnd:
    link: Link
    outgoing: bool
    other: Document

    @property
    def label(self) -> StrOrPromise:
        return link_label(self.link.type, self.outgoing)


@prepared
def _links(document: int) -> QuerySet[Link]:
    return Link.objects.filter(Q(source=document) | Q(target=document)).order_by("id")


def links_of(user: User, document: Document) -> list[LinkEnd]:
    """The links whose other end this user may see."""
    links = _links(document.pk)
    ends = [(link, link.target_id if link.source_id == document.pk else link.source_id) for link in links]
    others = visible_to(user).in_bulk([pk for _link, pk in ends]) if ends else {}
    return [LinkEnd(link, link.source_id == document.pk, others[pk]) for link, pk in ends if pk in others]


def possible_duplicates(
    user: User, correspondent: Correspondent | None, sender_number: str, sender_date: date | None
) -> list[Document]:
    """Cards with the same sender, number and date. A letter without a number matches nothing."""
    number = fold(sender_number_of(sender_number)).replace(" ", "")
    if correspondent is None or not number:
        return []
    same_day = _letters_from(user, correspondent).filter(sender_date=sender_date).exclude(sender_number="")
    return [card for card in same_day if fold(card.sender_number).replace(" ", "") == number]


def duplicates_of(user: User, document: Document) -> list[Document]:
    sender = document.correspondent, document.sender_number, document.sender_date
    return [other for other in possible_duplicates(user, *sender) if other != document]


def _letters_from(user: User, correspondent: Correspondent) -> QuerySet[Document]:
    letters = visible_to(user).filter(correspondent=correspondent).exclude(state__in=Document.NOT_IN_FORCE)
    return letters.exclude(journal__type=Journal.Type.OUTGOING).order_by("-registered_at", "-id")


def earlier_appeals(
    user: User, applicants: Iterable[Correspondent | None], but: int | None = None
) -> list[tuple[Document, list[Document]]]:
    """The latest other appeals of these people, each with its replies."""
    people = [person.pk for person in applicants if person]
    if not people:
        return []
    signed = Document.co_applicants.through.objects.filter(correspondent__in=people).values("document")
    theirs = Document.objects.filter(correspondent__in=people).values("id").union(signed)
    appeals = visible_to(user).filter(pk__in=theirs, journal__type=Journal.Type.APPEALS)
    latest = list(
        appeals.exclude(state__in=Document.NOT_IN_FORCE).exclude(pk=but or 0).order_by("-registered_at", "-id")[:5]
    )
    links = list(Link.objects.filter(target__in=latest, type__in=Link.REPLIES).values_list("target", "source"))
    replies = (
        visible_to(user).exclude(state__in=Document.NOT_IN_FORCE).in_bulk([pk for _to, pk in links]) if links else {}
    )
    return [(one, [replies[pk] for to, pk in links if to == one.pk and pk in replies]) for one in latest]
