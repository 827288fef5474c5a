"""From a letter's words to its offers."""

import re
from collections.abc import Sequence

from dms.text.letters.contacts import find_contacts
from dms.text.letters.heading import find_heading
from dms.text.letters.layout import Row, Word, joined, rows_of_page, rows_of_text
from dms.text.letters.requisites import answered_letter, own_requisites, stated_deadline
from dms.text.letters.results import Letter, Offer
from dms.text.letters.sender import find_sender
from dms.text.letters.zones import Zones, find_zones, lines_of

# About five pages.
MOST_CHARACTERS = 20_000
ACCESS_MARKS = {
    "restricted": re.compile(r"(?:для служебного пользования|дсп)\W*(?:экз.{0,10})?", re.IGNORECASE),
    "confidential": re.compile(r"(?:(?:строго )?конфиденциально|коммерческая тайна)\W*(?:экз.{0,10})?", re.IGNORECASE),
}


def read_text(text: str) -> Letter:
    return _read(rows_of_text(text[:MOST_CHARACTERS]))


def read_pages(pages: Sequence[Sequence[Word]]) -> Letter:
    return _read([row for words in pages for row in rows_of_page(words)])


def _read(rows: list[Row]) -> Letter:
    zones = find_zones(rows)
    summary, heading_lines = find_heading(zones)
    letter = find_sender(zones) | find_contacts(zones) | own_requisites(zones, heading_lines) | answered_letter(zones)
    letter |= stated_deadline(zones.body, letter["sender_date"].value if "sender_date" in letter else "")
    letter |= _access_mark(zones) | {"text": Offer("\n".join(joined(row, "\t").text for row in rows))}
    letter |= {"summary": summary} if summary else {}
    return {name: offer for name, offer in letter.items() if offer.value}


def _access_mark(zones: Zones) -> Letter:
    for level, mark in ACCESS_MARKS.items():
        for line in lines_of(zones.head):
            if mark.fullmatch(line.text):
                return {"access": line.offer(level)}
    return {}
