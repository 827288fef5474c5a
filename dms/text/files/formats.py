"""Telling a file's format. The bytes decide: offices are full of RTF and HTML files named .doc."""

import re

HEAD_BYTES = 1024
ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
RTF = re.compile(rb"(\xef\xbb\xbf)?\s*\{\\rtf")
OFFICE_SUFFIXES = {".doc", ".docx", ".rtf", ".odt", ".xls", ".xlsx", ".ods", ".ppt", ".pptx", ".odp"}

# Formats that cannot carry a script into the site. SVG and HTML are left out on purpose.
INLINE_TYPES = {
    "application/pdf": re.compile(rb"\s*%PDF-"),
    "image/png": re.compile(rb"\x89PNG\r\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "image/bmp": re.compile(rb"BM....\0\0\0\0", re.DOTALL),
}
# TIFF, HEIC, AVIF and JPEG 2000.
OTHER_PICTURES = re.compile(rb"II[*+]\0|MM\0[*+]|....ftyp(hei[cxms]|hev[cx]|m[is]f1|avif)|....jP  ", re.DOTALL)


def inline_type(head: bytes) -> str:
    """The media type of a file that a browser may show as it is; otherwise empty."""
    return next((name for name, start in INLINE_TYPES.items() if start.match(head)), "")


def is_pdf(head: bytes, suffix: str) -> bool:
    return inline_type(head) == "application/pdf" or (suffix == ".pdf" and b"%PDF-" in head)


def is_office_file(head: bytes, suffix: str) -> bool:
    return suffix in OFFICE_SUFFIXES and (head.startswith((ZIP, OLE)) or RTF.match(head) is not None)


def is_picture(head: bytes) -> bool:
    return inline_type(head).startswith("image/") or OTHER_PICTURES.match(head) is not None
