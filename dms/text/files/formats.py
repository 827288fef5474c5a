"""Telling a file's format. The bytes decide: offices are full of RTF and HTML files named .doc."""

import re

HEAD_BYTES = 1024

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


def is_picture(head: bytes) -> bool:
    return inline_type(head).startswith("image/") or OTHER_PICTURES.match(head) is not None
