"""What an uploaded letterhead may hold. Its copies are opened by every employee and recipient."""

import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any, NoReturn
from zipfile import BadZipFile, ZipFile

import docx
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from docx.document import Document as WordDocument
from docx.opc.exceptions import OpcError
from docx.opc.part import XmlPart
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml.etree import XMLSyntaxError

from dms.outgoing.letterheads.placeholders import PLACEHOLDER, paragraphs_of, wording_of
from dms.outgoing.letterheads.values import PLACEHOLDERS

MOST_MEGABYTES = 5
# By the last word of a relationship's type. Macros, controls, embedded objects and attached templates are not here.
PLAIN_PARTS = {
    *("officeDocument", "header", "footer", "footnotes", "endnotes", "image", "hdphoto", "thumbnail", "hyperlink"),
    *("styles", "stylesWithEffects", "numbering", "theme", "font", "fontTable", "settings", "webSettings", "people"),
    *("core-properties", "extended-properties", "custom-properties", "customXml", "customXmlProps"),
    *("glossaryDocument", "printerSettings", "classificationlabels", "intelligence"),
}
WEB_ADDRESS = r"(?:https?://|mailto:)"
# Other fields can start a program or read a file.
PLAIN_FIELD = re.compile(rf'(?:PAGE|NUMPAGES|SECTIONPAGES)\b[^{{]*|HYPERLINK\s+"{WEB_ADDRESS}[^{{]*', re.IGNORECASE)
# The second is one deleted with tracked changes, which a reader can bring back.
INSTRUCTIONS = qn("w:instrText"), qn("w:delInstrText")


def check_letterhead(data: bytes) -> None:
    file = _opened(data)
    package = file.part.package
    for link in package.iter_rels():
        kind = link.reltype.rpartition("/")[2]
        if kind not in PLAIN_PARTS:
            _refuse(_("A letterhead may hold only text, tables and pictures. Remove this: %(what)s."), kind)
        if link.is_external and not (kind == "hyperlink" and re.match(WEB_ADDRESS, link.target_ref)):
            _refuse(_("A letterhead may not load anything from outside. Remove the link to %(what)s."), link.target_ref)
    for part in package.iter_parts():
        if part.content_type.endswith("xml"):
            _check_markup(part)
    _check_placeholders(file)


def _refuse(message: str, what: str = "") -> NoReturn:
    raise ValidationError({"file": message % {"what": what[:100], "most": MOST_MEGABYTES}})


def _unreadable() -> NoReturn:
    _refuse(_("This is not a plain DOCX. Save it in Word as “Word Document”, with no macros and no password."))


def _opened(data: bytes) -> WordDocument:
    try:
        entries = ZipFile(BytesIO(data)).infolist()
        if sum(one.file_size for one in entries) > MOST_MEGABYTES * 2**20:
            _refuse(_("A letterhead is at most %(most)d MB when unpacked."))
        return docx.Document(BytesIO(data))
    except (BadZipFile, zlib.error, OpcError, XMLSyntaxError, LookupError, ValueError, RuntimeError, AttributeError):
        _unreadable()


def _check_markup(part: Any) -> None:
    try:
        root = part.element if isinstance(part, XmlPart) else parse_xml(part.blob)
    except XMLSyntaxError:
        _unreadable()
    if root.getroottree().docinfo.doctype:
        _unreadable()
    for address in _outside_addresses(root):
        _refuse(_("A letterhead may not load anything from outside. Remove the link to %(what)s."), address)
    for instruction in _fields(root):
        if not PLAIN_FIELD.fullmatch(instruction.strip()):
            _refuse(_("The only fields allowed are page numbers and web links. Remove this: %(what)s."), instruction)
    if not isinstance(part, XmlPart) and (found := PLACEHOLDER.search("".join(root.itertext()))):
        _refuse(_("%(what)s stands where it cannot be filled in, such as in a footnote."), found[0])


def _outside_addresses(root: Any) -> Iterator[str]:
    """Old-style pictures, SVG and a mail merge name their source in place, with no relationship."""
    for element in root.iter("{*}imagedata", "{*}fill", "{*}stroke", "{*}image", "{*}use"):
        for name, value in element.items():
            if name.rpartition("}")[2] in ("src", "href", "althref") and not value.startswith(("#", "data:image/")):
                yield from filter(None, [value])
    for element in root.iter(qn("w:connectString"), qn("w:query")):
        yield from filter(None, [element.get(qn("w:val"))])


def _fields(root: Any) -> Iterator[str]:
    """The instruction of each field, which Word may have split into many pieces."""
    begun: list[list[str]] = []
    for element in root.iter(qn("w:fldSimple"), qn("w:fldChar"), qn("w:t"), *INSTRUCTIONS):
        if element.tag == qn("w:fldSimple"):
            yield element.get(qn("w:instr"), "")
        elif element.get(qn("w:fldCharType")) == "begin":
            begun.append([])
        elif begun and element.tag == qn("w:fldChar"):
            yield "".join(begun.pop())
        elif begun:
            begun[-1].append(element.text or "")
        elif element.tag in INSTRUCTIONS:
            yield element.text or ""
    yield from map("".join, begun)


def _check_placeholders(file: WordDocument) -> None:
    names = set()
    for wording in map(wording_of, paragraphs_of(file)):
        names.update(PLACEHOLDER.findall(wording))
        if stray := re.search(r"\{[{%#].*|.*[}%#]\}", PLACEHOLDER.sub("", wording)[:2000]):
            _refuse(_("A placeholder is one name in double braces, with no expression. Mend this: %(what)s"), stray[0])
    if unknown := names - PLACEHOLDERS.keys():
        _refuse(_("There is no such placeholder: %(what)s."), ", ".join(sorted(unknown)))
    if "text" not in names:
        _refuse(_("The letterhead needs %(what)s where the text goes."), "{{text}}")
