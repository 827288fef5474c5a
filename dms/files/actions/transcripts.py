"""Asking for a file to be read, and keeping its text."""

from dataclasses import asdict

from django.db.models import Q
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.search.index import reindex
from dms.files.models import Attachment, Content, Transcript, Upload
from dms.history.actions import Action
from dms.jobs.queue import enqueue
from dms.people.models import User, operator
from dms.text.files.results import ExtractedText, Problem
from dms.text.terms import terms_of

TEXT_READ = Action("file.read", gettext_lazy("Text of a file read"))

# Whoever already has this many files waiting is loading an archive, and must leave workers free for others.
FRESH_AT_ONCE = 2
# These say something of the server rather than of the file, so they do not cost it the text of an earlier reading.
SETBACKS = {Problem.MISSING, Problem.NO_OCR, Problem.TIME, Problem.MEMORY}


def queue_reading(actor: User, content: Content) -> None:
    """Have the text read. A file that could not be read, or only in part, gets another try."""
    if content.state == Content.State.READ and not content.problem:
        return
    if content.state != Content.State.WAITING and actor.is_operator:
        return
    content.state = Content.State.WAITING
    content.save(update_fields=["state"])
    if content.is_long:
        enqueue("files.long")
    elif actor.is_operator or _has_many_waiting(actor):
        enqueue("files.backlog")
    else:
        enqueue("files.read", content=content.pk)


def _has_many_waiting(user: User) -> bool:
    attached = Attachment.objects.filter(added_by=user).values("content")
    dropped = Upload.objects.filter(owner=user).values("content")
    waiting = Content.objects.filter(Q(pk__in=attached) | Q(pk__in=dropped), state=Content.State.WAITING)
    return waiting.filter(is_long=False)[FRESH_AT_ONCE - 1 :].exists()


def save_text(content: Content, extracted: ExtractedText) -> None:
    """Call it outside a change: it analyses the text before it takes the write lock."""
    text, earlier = extracted.text, content.text()
    if len(text) < len(earlier) and any(gap.problem in SETBACKS for gap in extracted.gaps):
        text = earlier
    terms = terms_of(text)
    with change():
        # It may have been read, attached again or cleared away meanwhile.
        unchanged = Content.objects.filter(pk=content.pk, state=content.state, is_outdated=content.is_outdated)
        saved = unchanged.update(
            state=Content.State.READ if text else Content.State.UNREADABLE,
            problem=extracted.gaps[0].problem if extracted.gaps else "",
            gaps=list(map(asdict, extracted.gaps)),
            is_outdated=False,
        )
        if not saved or text == earlier:
            return
        Transcript.objects.filter(content=content).delete()
        if text:
            Transcript.objects.create(content=content, text=text, terms=terms)
        holders = list(content.attachments.filter(current=True))
        for attachment in holders:
            TEXT_READ.record(operator(), attachment.document_id, note=attachment.name, file=attachment.pk)
        reindex([attachment.document_id for attachment in holders])
