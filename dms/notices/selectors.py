"""A user's own notices. Reading one changes nothing in the office, so it leaves no history."""

from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils import timezone

from dms.db.prepared import prepared
from dms.documents.visibility import visible_to
from dms.notices.models import Notice
from dms.people.models import User


def notices_of(user: User) -> QuerySet[Notice]:
    """Those about documents that the user can still see."""
    return user.notices.filter(Exists(visible_to(user).filter(pk=OuterRef("document")))).select_related("document")


def unread_count(user: User) -> int:
    """For the header of every page, so one index read. It tells of nothing that the user was not told already."""
    return sum(_unread(user.pk))


@prepared
def _unread(user: int) -> QuerySet[Any, int]:
    return (
        Notice.objects.filter(user=user, read_at=None).values("user").annotate(n=Count("*")).values_list("n", flat=True)
    )


def dismiss_hidden(user: User) -> None:
    """A notice whose document has passed out of sight could never be read, and would stay in the count."""
    hidden = user.notices.filter(read_at=None).exclude(pk__in=notices_of(user).filter(read_at=None))
    if hidden.exists():
        hidden.update(read_at=timezone.now())


def mark_read(user: User, notice: Notice) -> None:
    """Whoever opens a document has seen what happened to it before, too."""
    user.notices.filter(document=notice.document_id, id__lte=notice.pk, read_at=None).update(read_at=timezone.now())


def mark_all_read(user: User, up_to: int | None = None) -> None:
    """`up_to` is the newest notice that the user was shown, so that one arriving meanwhile stays unread."""
    unread = user.notices.filter(read_at=None)
    (unread if up_to is None else unread.filter(id__lte=up_to)).update(read_at=timezone.now())
