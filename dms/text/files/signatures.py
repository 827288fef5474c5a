"""Electronic signatures (CMS): .sig, .sgn, .p7s, .p7m. They are opened, not checked."""

import base64
import binascii
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from dms.text.files.results import Member, Problem, Unreadable
from dms.text.names import one_line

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


@dataclass(frozen=True)
class Signatory:
    """Whom a signature says it is by. All is empty if it was made without its certificate."""

    name: str = ""
    position: str = ""
    organisation: str = ""
    issuer: str = ""
    serial_number: str = ""


def signatories(signature: bytes) -> list[Signatory]:
    """One for each signer; none if the bytes are damaged or hold something else, such as bare certificates."""
    from asn1crypto.cms import ContentInfo

    try:
        signed = ContentInfo.load(signature)["content"]
        certificates = [one.chosen for one in signed["certificates"] or () if one.name == "certificate"]
        return [_signatory(info["sid"], certificates) for info in signed["signer_infos"]]
    except (ValueError, TypeError, KeyError):
        return []


def _signatory(signer_id: Any, certificates: list[Any]) -> Signatory:
    """A file also holds the certificates of the authorities, so the signer's is the one that its id names."""
    for certificate in certificates:
        if signer_id.name == "subject_key_identifier":
            is_theirs = certificate.key_identifier == signer_id.native
        else:
            same_issuer = certificate.issuer.dump() == signer_id.chosen["issuer"].dump()
            is_theirs = same_issuer and certificate.serial_number == signer_id.chosen["serial_number"].native
        if is_theirs:
            subject = certificate.subject.native
            # An organisation's certificate has the organisation as its common name, and the person apart.
            return Signatory(
                name=_text(subject, "surname", "given_name") or _text(subject, "common_name"),
                position=_text(subject, "title"),
                organisation=_text(subject, "organization_name"),
                issuer=_text(certificate.issuer.native, "common_name"),
                serial_number=f"{certificate.serial_number:X}",
            )
    return Signatory()


def _text(name: dict[str, Any], *keys: str) -> str:
    return one_line(" ".join(str(name.get(key, "")) for key in keys))[:300]
