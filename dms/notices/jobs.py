"""One e-mail a day: numbers and links, never content."""

import logging
from collections.abc import Callable, Iterator
from datetime import time
from smtplib import SMTPRecipientsRefused, SMTPResponseException
from typing import Any

from django.conf import settings
from django.core import mail
from django.db.models import Max, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from dms.db.transaction import change
from dms.documents.models import Document
from dms.jobs.kinds import Progress
from dms.notices.models import Digest
from dms.notices.selectors import notices_of
from dms.people.models import User

logger = logging.getLogger(__name__)

NOT_BEFORE = time(7)
MOST_LINES = 30

Section = tuple[StrOrPromise, QuerySet[Any]]

# Higher parts add what else a user should hear of. Each gives headings with documents or acts that the user can see.
SOURCES: list[Callable[[User], list[Section]]] = []


def _waiting_users() -> QuerySet[User]:
    return User.objects.filter(is_active=True).exclude(email="").exclude(digest__day__gte=timezone.localdate())


def digests_are_due() -> bool:
    return bool(settings.EMAIL_HOST) and timezone.localtime().time() >= NOT_BEFORE and _waiting_users().exists()


def send_digests(progress: Progress) -> int:
    """Send today's digest to everyone who has not had it, and return how many went."""
    if not digests_are_due():
        return 0
    with translation.override(settings.LANGUAGE_CODE):
        return sum(_send_digest(user) for user in _waiting_users().order_by("id"))


def _send_digest(user: User) -> bool:
    before = Digest.objects.filter(user=user).first() or Digest(user=user)
    newest = user.notices.aggregate(newest=Max("id"))["newest"] or 0
    body = _body(user, before.last_notice, newest)
    sent = bool(body) and _deliver(user, body, before)
    if sent or not body:
        with change():
            Digest(user=user, day=timezone.localdate(), last_notice=newest).save()
    return sent


def _deliver(user: User, body: str, before: Digest) -> bool:
    subject = _("Dyak: your digest for %(day)s") % {"day": f"{timezone.localdate():%d.%m.%Y}"}
    # A connection for each letter, opened before the day is claimed: one that the server has closed loses nothing.
    with mail.get_connection() as server:
        if not _claim_today(user):
            return False
        try:
            mail.EmailMessage(subject, body, to=[user.email], connection=server).send()
        except (SMTPRecipientsRefused, SMTPResponseException):
            logger.warning("The mail server refused the digest of %s; the next round tries again", user.username)
            with change():
                before.save()
            return False
        except OSError:
            logger.warning("The digest of %s may not have gone; tomorrow's repeats its notices", user.username)
            return False
    return True


@change()
def _claim_today(user: User) -> bool:
    """Note the day before sending, so that no repeat sends a second letter."""
    Digest.objects.get_or_create(user=user)
    today = timezone.localdate()
    return bool(Digest.objects.filter(user=user).exclude(day__gte=today).update(day=today))


def _body(user: User, last_told: int, newest: int) -> str:
    news = notices_of(user).filter(read_at=None, id__gt=last_told, id__lte=newest).values("document")
    sections: list[Section] = [(_("New notices"), Document.objects.filter(pk__in=news))]
    sections += [section for source in SOURCES for section in source(user)]
    return "\n".join(line for section in sections for line in _lines(*section))


def _lines(heading: StrOrPromise, documents: QuerySet[Any]) -> Iterator[str]:
    count = documents.count()
    if not count:
        return
    yield f"{heading}: {count}"
    for document in documents.order_by("-id")[:MOST_LINES]:
        link = settings.SITE_URL and settings.SITE_URL + document.get_absolute_url()
        yield f"  {document}  {link}".rstrip()
    if count > MOST_LINES:
        yield "  " + _("and %(count)d more") % {"count": count - MOST_LINES}
    yield ""
