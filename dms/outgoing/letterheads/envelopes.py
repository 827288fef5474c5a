"""Envelopes: one page for each copy that goes on paper. They show nothing of a letter but its number."""

import re
from collections.abc import Iterable, Iterator

from docx.shared import Mm

from dms.documents.models import Document
from dms.outgoing.letterheads.dative import name_in_dative
from dms.outgoing.letterheads.placeholders import NOT_IN_XML, saved
from dms.outgoing.letterheads.standard import add_line, blank_file
from dms.outgoing.models import Dispatch
from dms.outgoing.selectors.dispatch import ENVELOPE_SIZES, dispatches_of, unserved_recipients
from dms.people.selectors import office_details

POSTCODE = re.compile(r"\b\d{6}\b")


def paper_copies(letters: Iterable[Document]) -> Iterator[tuple[str, str, str]]:
    """The number, name and address of each copy that went on paper or is still to go."""
    for letter in letters:
        copies = dispatches_of(letter)
        for copy in copies:
            if copy.method in (*Dispatch.BY_POST, Dispatch.Method.COURIER, ""):
                yield letter.number, copy.name, copy.address or (copy.recipient.address if copy.recipient else "")
        for recipient in filter(None, unserved_recipients(letter)):
            yield letter.number, recipient.name, recipient.address


def render_envelopes(copies: Iterable[tuple[str, str, str]], size: str) -> bytes:
    (width, height), office = ENVELOPE_SIZES[size], office_details()
    file = blank_file(width, height, (12, 12, 10, 8))
    for index, (number, name, address) in enumerate(copies):
        sender = add_line(file, _lines(f"От кого: {office}", f"Откуда: {_postal(office.address)}", f"№ {number}"), 10)
        sender.right_indent, sender.page_break_before = Mm(width // 2 - 12), bool(index)
        lines = _lines(f"Кому: {name_in_dative(name)}", f"Куда: {_postal(address)}")
        add_line(file, lines, 12, above=int(Mm(height * 0.6 - 48).pt)).left_indent = Mm(width // 2 - 12)
    return saved(file)


def _lines(*lines: str) -> str:
    return NOT_IN_XML.sub("", "\n".join(lines))


def _postal(address: str) -> str:
    """The postcode goes last, on a line of its own."""
    if code := POSTCODE.search(address):
        return f"{', '.join(filter(None, (one.strip(' ,') for one in address.split(code[0], 1))))}\n{code[0]}"
    return address
