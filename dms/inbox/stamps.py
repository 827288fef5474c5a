"""What the QR codes of stamps and separator sheets say."""

import hmac
import re
import secrets

import segno
from django.conf import settings
from django.utils.safestring import SafeString, mark_safe

from dms.documents.models import Document, Link
from dms.inbox.models import StampKey

SEPARATOR = "DYAK:SEPARATOR"
STAMP = re.compile(r"/documents/([0-9]{1,18})/\?s=([0-9a-f]{12})$")


def _signature(document: Document) -> str:
    # The key is in the database so that printed stamps outlive a restore. After one, an id may be given out again.
    key, _made = StampKey.objects.get_or_create(pk=1, defaults={"key": secrets.token_hex(32)})
    signed = f"{document.pk} {document.number} {document.year}"
    return hmac.digest(key.key.encode(), signed.encode(), "sha256").hex()[:12]


def stamp_code(document: Document) -> str:
    """The card's address, signed so that nobody can make the stamp of a card by counting."""
    return f"{settings.SITE_URL}/documents/{document.pk}/?s={_signature(document)}"


def stamped_document(code: str) -> Document | None:
    found = STAMP.search(code)
    document = Document.objects.filter(pk=found[1]).first() if found else None
    if not (found and document and hmac.compare_digest(found[2], _signature(document))):
        return None
    while successor := document.backlinks.filter(type=Link.Type.REREGISTERED).first():
        document = successor.source
    return document


def qr_svg(text: str) -> SafeString:
    code = segno.make(text, error="m", micro=False)
    return mark_safe(code.svg_inline(omitsize=True, border=3, light="#fff", svgclass="qr", lineclass=None))
