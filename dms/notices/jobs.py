"""One e-mail a day: numbers and links, never content."""

import logging
from collections.abc import Callable, Iterator
from datetime import time
from smtplib import SMTPRecipientsRefused, SMTPResponseException

from django.conf import settings
from django.core import mail
from django.core.mail.backends.base import BaseEmailBackend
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

Section = tuple[StrOrPromise, QuerySet[Document]]

# Higher parts add what else a user should hear of. Each gives headings with documents that the user can see.
SOURCES: list[Callable[[User], list[Section]]] = []


def _waiting_users() -> QuerySet[User]:
    return User.objects.filter(is_active=True).exclude(email="").exclude(digest__day__gte=timezone.localdate())


def digests_are_due() -> bool:
    return bool(settings.EMAIL_HOST) and timezone.localtime().time() >= NOT_BEFORE and _waiting_users().exists()


def send_digests(progress: Progress) -> int:
    """Send today's digest to everyone who has not had it, and return how many went."""
    if not digests_are_due():
        return 0
    with translation.override(settings.LANGUAGE_CODE), mail.get_connection() as server:
        return sum(_send_digest(user, server) for user in _waiting_users().order_by("id"))


def _send_digest(user: User, server: BaseEmailBackend) -> bool:
    newest = user.notices.aggregate(newest=Max("id"))["newest"] or 0
    before = _claim_today(user, newest)
    if before is None:
        return False
    news = notices_of(user).filter(read_at=None, id__gt=before.last_notice, id__lte=newest).values("document")
    sections: list[Section] = [(_("New notices"), Document.objects.filter(pk__in=news))]
    sections += [section for source in SOURCES for section in source(user)]
    body = "\n".join(line for section in sections for line in _lines(*section))
    if not body:
        return False
    subject = _("Dyak: your digest for %(day)s") % {"day": f"{timezone.localdate():%d.%m.%Y}"}
    try:
        mail.EmailMessage(subject, body, to=[user.email], connection=server).send()
    except (SMTPRecipientsRefused, SMTPResponseException):
        # The server said no, so the next round may try again. After any other failure the mail may have gone.
        logger.warning("The mail server refused the digest of %s", user.username)
        before.save()
        return False
    return True


@change()
def _claim_today(user: User, last_notice: int) -> Digest | None:
    """Note the digest as sent before it is, so that no repeat sends a second. Returns the record as it was."""
    before, today = Digest.objects.get_or_create(user=user)[0], timezone.localdate()
    if before.day and before.day >= today:
        return None
    Digest.objects.filter(user=user).update(day=today, last_notice=last_notice)
    return before


def _lines(heading: StrOrPromise, documents: QuerySet[Document]) -> Iterator[str]:
    count = documents.count()
    if not count:
        return
    yield f"{heading}: {count}"
    for document in documents.order_by("-id").only("number")[:MOST_LINES]:
        link = settings.SITE_URL and settings.SITE_URL + document.get_absolute_url()
        yield f"  {document}  {link}".rstrip()
    if count > MOST_LINES:
        yield "  " + _("and %(count)d more") % {"count": count - MOST_LINES}
    yield ""
