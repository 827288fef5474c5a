"""Letters for the inbox's tests."""

import io
from email.message import EmailMessage
from itertools import count

import segno
from django.core.files.base import ContentFile
from PIL import Image, ImageDraw

from dms.inbox.actions.arrival import receive_item
from dms.inbox.models import Item, Source
from dms.people.models import operator

LETTER = "12.03.2026 № 01-15/77\n\nО ремонте кровли\n\nПросим отремонтировать кровлю."
serial = count(1)


def arrived(data, name="scan.pdf", source=Source.FOLDER):
    return receive_item(operator(), source, name, ContentFile(data))[0]


def ready_item(sender=None, *, data=None, name="letter.txt", source=Source.FOLDER, suggestions=None, **offered):
    """As if it had been read, with every offer sure. A `sender` is a correspondent or a new name."""
    number = next(serial)
    item = arrived(data or f"Письмо {number}".encode(), name, source)
    values = {"summary": "О ремонте кровли", "sender_number": f"01/{number}", "sender_date": "2026-03-12"} | offered
    item.offers = {key: {"value": value, "sure": True} for key, value in values.items() if value}
    if sender:
        item.offers["correspondent"] = {"value": str(sender), "sure": True, "id": getattr(sender, "pk", None)}
    item.state, item.suggestions = Item.State.READY, suggestions or {}
    item.save()
    return item


def sheet(code=None, *, inked=True):
    """A4 at 100 dots an inch, with a QR code in its corner."""
    page = Image.new("L", (827, 1169), "white")
    if inked:
        ImageDraw.Draw(page).rectangle((100, 100, 300 + next(serial) % 400, 110), fill="black")
    if code:
        picture = io.BytesIO()
        segno.make_qr(code).save(picture, kind="png", scale=4)
        page.paste(Image.open(picture), (600, 940))
    return page


def stack(*sheets, kind="PDF"):
    file = io.BytesIO()
    sheets[0].save(file, kind, save_all=True, append_images=sheets[1:])
    return file.getvalue()


def message(body="Добрый день!", message_id=None, attachments=(), headers=""):
    made = EmailMessage()
    made["From"], made["Subject"] = "office@example.org", "Письмо о кровле"
    if message_id:
        made["Message-ID"] = f"<{message_id}@example.org>"
    made.set_content(body)
    for name, data in attachments:
        made.add_attachment(data, "application", "octet-stream", filename=name)
    return headers.encode() + made.as_bytes()
