"""From a letter's words to its offers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from dms.text.letters.contacts import find_contacts
from dms.text.letters.heading import find_heading
from dms.text.letters.layout import Row, Word, joined, rows_of_page, rows_of_text
from dms.text.letters.requisites import answered_letter, own_requisites, stated_deadline, stated_period
from dms.text.letters.results import Letter, Offer
from dms.text.letters.sender import find_sender
from dms.text.letters.zones import LOOSE, Zones, find_zones, lines_of

# About five pages.
MOST_CHARACTERS = 20_000
ACCESS_MARKS = {
    level: re.compile(rf"\W*(?:(?:гриф|пометка)\W+)?(?:{mark})(?: ?\(.{{0,80}})?\W*(?:экз.{{0,20}})?", re.IGNORECASE)
    for level, mark in (
        ("restricted", "для служебного пользования|дсп"),
        ("confidential", "(?:строго )?конфиденциально|коммерческая тайна"),
    )
}
# The mark is also added to the number: 15-дсп.
RESTRICTED_NUMBER = re.compile(r"(?<![а-я])дсп(?![а-я])", re.IGNORECASE)


def read_text(text: str) -> Letter:
    return _read(rows_of_text(text[:MOST_CHARACTERS]))


def read_pages(pages: Sequence[Sequence[Word]]) -> Letter:
    return _read([row for words in pages for row in rows_of_page(words)])


def _read(rows: list[Row]) -> Letter:
    zones = find_zones(rows)
    summary, heading_lines = find_heading(zones)
    letter = find_sender(zones) | find_contacts(zones) | own_requisites(zones, heading_lines) | answered_letter(zones)
    dated = letter["sender_date"].value if "sender_date" in letter else ""
    letter |= stated_deadline(zones.body, dated) or stated_period(zones.body)
    letter |= _access_mark(zones, letter) | {"text": Offer("\n".join(joined(row, "\t").text for row in rows))}
    letter |= {"summary": summary} if summary else {}
    return {name: offer for name, offer in letter.items() if offer.value}


def _access_mark(zones: Zones, letter: Letter) -> Letter:
    if (number := letter.get("sender_number")) and RESTRICTED_NUMBER.search(number.value):
        return {"access": replace(number, value="restricted")}
    for level, mark in ACCESS_MARKS.items():
        for line in lines_of(zones.head):
            # In the corner of a page it often takes two lines.
            for whole in (line, joined(islice(line.column(LOOSE), 2))):
                if mark.fullmatch(whole.text):
                    return {"access": whole.offer(level)}
    return {}
