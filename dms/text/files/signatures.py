"""Electronic signatures (CMS): .sig, .sgn, .p7s, .p7m. They are opened, not checked."""

import base64
import binascii
import re
from collections.abc import Iterator
from pathlib import PurePath

from dms.text.files.results import Member, Problem, Unreadable

# A sequence that opens with one of the PKCS #7 content types.
CMS = re.compile(rb"\x30.{1,5}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07", re.DOTALL)
ARMOUR = re.compile(rb"-----[A-Z0-9 #]+-----")
# Windows tools save the Base64 form with a byte-order mark, or as UTF-16.
BASE64_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*(-\0?-\0?-|M\0?[A-I])")


def as_signature(data: bytes) -> bytes | None:
    """Its binary form, if this is a signature in any form."""
    if BASE64_START.match(data):
        try:
            data = base64.b64decode(ARMOUR.sub(b"", data.replace(b"\0", b"")) + b"==")
        except binascii.Error:
            return None
    return data if CMS.match(data) else None


def signed_parts(signature: bytes, name: str) -> Iterator[Member]:
    from asn1crypto.cms import ContentInfo

    envelope = ContentInfo.load(signature)
    if envelope["content_type"].native != "signed_data":
        raise Unreadable(Problem.PASSWORD)
    content = envelope["content"]["encap_content_info"]["content"].native
    if not content:
        raise Unreadable(Problem.SIGNATURE)
    yield Member(PurePath(name).stem, content)
