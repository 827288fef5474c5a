"""Keeping the text that was read from a file."""

from dataclasses import asdict

from dms.db.transaction import change
from dms.documents.search.index import reindex
from dms.files.actions.attachments import TEXT_READ
from dms.files.models import Content, Transcript
from dms.people.models import operator
from dms.text.files.results import ExtractedText, Problem
from dms.text.terms import terms_of

# These say something of the server rather than of the file, so they do not cost it the text of an earlier reading.
SETBACKS = {Problem.MISSING, Problem.NO_OCR, Problem.TIME, Problem.MEMORY}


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
