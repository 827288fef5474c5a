"""The letters behind the newest cards: most as typed PDFs, some as stamped scans."""

import io
import re

from django.core.files.base import ContentFile
from django.utils import timezone

from dms.documents.models import Document, Journal
from dms.files.actions.attachments import attach_file
from dms.people.models import operator
from dms.people.selectors import office_details
from dms.site.demo.drawing import InventedLetter, Petition, as_pdf, can_draw, petition_as_pdf, scanned
from dms.site.demo.town import ADDRESSEE, GREETING, letterheads

# The worker reads them all once the demo is served, and a scan takes it seconds.
NEWEST, SCANNED_EACH = 24, 6
LETTER_ENDING = "О принятых мерах просим сообщить в установленный законом срок."
PETITION_ENDING = "Ответ прошу направить в письменном виде в срок, установленный законом."


def attach_letters() -> None:
    received = Document.objects.filter(journal__type__in=[Journal.Type.INCOMING, Journal.Type.APPEALS])
    newest = received.filter(correspondent__isnull=False, attachments=None).order_by("-registered_at", "-id")
    for index, document in enumerate(newest[: NEWEST if can_draw() else 0], 1):
        if index % SCANNED_EACH:
            name, data = f"{document.kind or 'Письмо'}.pdf", _drawn(document)
        else:
            name, data = f"scan{document.pk:05}.jpg", _scan(document)
        attach_file(operator(), document, name, ContentFile(data))


def _drawn(document: Document, stamp: str = "") -> bytes:
    assert document.correspondent is not None
    sender, received = document.correspondent, timezone.localdate(document.registered_at)
    *facts, request = re.split(r"(?<=[.?!])(?<!\bул\.) ", document.body.text)
    paragraphs = " ".join(facts), request
    if letterhead := letterheads().get(sender.name):
        letter = InventedLetter(
            **letterhead,
            number=document.sender_number,
            dated=document.sender_date or received,
            addressee=ADDRESSEE,
            heading=document.summary,
            paragraphs=(GREETING, *paragraphs, LETTER_ENDING),
        )
        return as_pdf(letter, stamp)
    title = str(document.kind or "Обращение")
    petition = Petition(sender.name, sender.address, received, ADDRESSEE, title, (*paragraphs, PETITION_ENDING))
    return petition_as_pdf(petition, stamp)


def _scan(document: Document) -> bytes:
    stamp = f"{office_details()}\nВх. № {document.number}\nот {timezone.localdate(document.registered_at):%d.%m.%Y}"
    picture = io.BytesIO()
    scanned(_drawn(document, stamp)).save(picture, "JPEG", dpi=(200, 200))
    return picture.getvalue()
