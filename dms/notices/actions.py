"""Telling people what happened."""

from collections.abc import Iterable

from django.db.models import Exists, Q

from dms.documents.models import Access, Document
from dms.history.models import Event
from dms.notices.models import Notice
from dms.people.models import Party, User
from dms.people.permissions import substitutions_on


def notify(parties: Iterable[int | None], event: Event) -> None:
    """Tell the logins of these parties, the heads of those that are units, and whoever stands in for any of them.

    Nobody is told of their own deed, and substitutes hear only of ordinary documents.
    """
    assert event.document_id is not None
    ids = set(parties) - {None}
    heads = Party.objects.filter(pk__in=ids, is_unit=True).values("manager")
    is_ordinary = Exists(Document.objects.filter(pk=event.document_id, access=Access.ORDINARY))
    substitutes = substitutions_on().filter(is_ordinary, Q(absent__in=ids) | Q(absent__in=heads)).values("substitute")
    told = Q(party__in=ids) | Q(party__in=heads) | Q(party__in=substitutes)
    users = User.objects.filter(told, is_active=True).exclude(username=event.login).values_list("id", flat=True)
    Notice.objects.bulk_create(
        Notice(user_id=user, document_id=event.document_id, action=event.action, actor=event.actor) for user in users
    )
