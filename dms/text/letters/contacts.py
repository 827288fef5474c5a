"""Who signed, and how to reach the sender."""

import re

from dms.text.inn import is_inn
from dms.text.letters.layout import Line, joined
from dms.text.letters.results import TYPED, Letter, Offer
from dms.text.letters.zones import PERSON, SURNAME, Zones, lines_of

EMAIL = re.compile(r"(?<![\w.+-])([a-z0-9][a-z0-9_.+-]*@(?:[a-z0-9-]+\.)+[a-z]{2,10})(?![a-z@])", re.IGNORECASE)
PHONE = re.compile(r"((?:(?:\+7|\b8)[ -]?\(?|\()\d{3,5}\)?[ -]?\d{1,3}[ -]?\d\d[ -]?\d\d)(?!\d)")
INN = re.compile(r"ИНН\D{0,8}(\d{12}|\d{10})(?!\d)")
STREET = r"\b(?:ул|пр|пр-т|пер|пл|наб|ш|д|стр)\.|\b(?:улица|проспект|переулок|площадь|шоссе|бульвар|дом \d|а/я)"
POSTCODE = r"(?<![\d№/-])\b[1-6]\d{5}\b"
ADDRESS = re.compile(rf"(?:[\w ]*адрес: ?)?(.*?{POSTCODE}.*?)[,.; ]*(?:\bтел\b|\bфакс|e-?mail|\bИНН|$)", re.IGNORECASE)
# Any of the details under a letterhead's name.
DETAILS = re.compile(
    rf"{STREET}|{POSTCODE}|\b(?:тел|телефон|факс|адрес|e-?mail|www|https?|ИНН|ОГРН|ОКПО|БИК|[рк]/с)\b|@|\d-\d\d-\d\d",
    re.IGNORECASE,
)
CERTIFICATE_OWNER = re.compile(rf"(?:Владелец|Кому выдан):?\s+({SURNAME} {SURNAME} {SURNAME})")
FOOTER = 0.88


def details_lines(zones: Zones) -> list[Line]:
    """Where a sender gives its details: in the letterhead, under the signature, and at the foot of the page."""
    head = [line for line in lines_of(zones.head) if line not in zones.addressee]
    footer = [line for line in lines_of(zones.body) if line.box and line.box.top > FOOTER and INN.search(line.text)]
    return [*head, *lines_of(zones.signature), *lines_of(zones.foot[:12]), *footer]


def find_contacts(zones: Zones) -> Letter:
    found: Letter = {}
    for line in details_lines(zones):
        for name, pattern in (("inn", INN), ("email", EMAIL), ("phone", PHONE), ("address", ADDRESS)):
            if name not in found and (match := pattern.search(line.text[:300])):
                offer = line.offer(match[1], match.span(1))
                if name == "inn" and is_inn(match[1]):
                    # Its check digit vouches for it.
                    found[name] = Offer(offer.value, TYPED, page=offer.page, box=offer.box)
                elif name != "inn" and (name != "address" or match[1].count(",") >= 2):
                    found[name] = offer
    return found | _signer(zones)


def _signer(zones: Zones) -> Letter:
    if zones.signature and (name := PERSON.search(zones.signature[-1][-1].text)):
        return {"signer": zones.signature[-1][-1].offer(name[0].strip(), name.span())}
    whole = joined(lines_of([*zones.body, *zones.foot]))
    owner = CERTIFICATE_OWNER.search(whole.text)
    return {"signer": whole.offer(owner[1].title(), owner.span(1))} if owner else {}
