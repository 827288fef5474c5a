"""Telling people what happened."""

from collections.abc import Iterable

from django.db.models import Q

from dms.history.models import Event
from dms.notices.models import Notice
from dms.people.models import Party, User


def notify(parties: Iterable[int | None], event: Event) -> None:
    """Tell the logins of these parties, and the heads of those that are units. Nobody is told of their own deed."""
    assert event.document_id is not None
    ids = set(parties) - {None}
    heads = Party.objects.filter(pk__in=ids, is_unit=True).values("manager")
    users = User.objects.filter(Q(party__in=ids) | Q(party__in=heads), is_active=True).exclude(username=event.login)
    Notice.objects.bulk_create(
        Notice(user=user, document_id=event.document_id, action=event.action, actor=event.actor) for user in users
    )
