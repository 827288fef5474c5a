"""Who sent the letter. The letterhead says so best; without one, the signature, the footer or the first sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from dms.text.letters.contacts import DETAILS, details_lines
from dms.text.letters.grammar import capitalised, full_name, has_verb, is_persons_name, nominative, sentence_case
from dms.text.letters.heading import UNFINISHED
from dms.text.letters.layout import Line, joined
from dms.text.letters.requisites import REPLY, SIGN
from dms.text.letters.results import READABLE, Letter, Offer
from dms.text.letters.zones import (
    CLOSING,
    FROM_WHOM,
    HEADING,
    LOOSE,
    OUTGOING,
    PERSON,
    POSITION,
    SURNAME,
    TIGHT,
    TITLE,
    Zones,
    is_on_right,
    lines_of,
)
from dms.text.spellings import dates_in, unspaced
from dms.text.words import words

LONGEST_NAME = 250
SPECK = 7
# A name at the right that is higher up the page than this is in a letterhead, not an address.
TOP = 0.1

FORMS = "общество учреждение предприятие организация товарищество партнерство кооператив предприниматель"
UNITS = "департамент управление отдел отделение факультет кафедра филиал"
BODIES = (
    "министерство правительство администрация мэрия служба агентство комитет комиссия инспекция орган совет собрание "
    "дума палата прокуратура суд казначейство аппарат представительство комиссариат дирекция фонд союз ассоциация банк "
    "университет институт академия колледж техникум училище школа лицей гимназия сад центр больница поликлиника музей "
    "библиотека театр компания корпорация группа холдинг завод фабрика комбинат фирма бюро объединение издательство "
    "коллегия президент губернатор глава мэр депутат уполномоченный"
)
SHORT_FORM = r"(?:ООО|[ОЗПН]?АО|ИП|АНО|НП|НКО|ТСЖ|СНТ|НОУ|(?:[ФОК]?Г|[МЧФ])[АБК]?(?:[ДПС]?О|Н)?У(?:[ПЗК]|[А-Я]О)?)\b"
ADJECTIVES = r"(?:[\w-]+(?:ое|ая|ый|ий|ее|яя|ой) ){0,7}"
NAME_START = re.compile(
    rf"{SHORT_FORM}|(?i:{ADJECTIVES}(?P<noun>{'|'.join(f'{FORMS} {UNITS} {BODIES}'.split())}|дом(?= [«\"]))\b)"
)
BARE_FORM = re.compile(
    rf"{SHORT_FORM}|(?i:{ADJECTIVES}(?:{'|'.join(FORMS.split())})(?: с ограниченной(?: ответственностью)?)?)"
)
IN_QUOTES = r"[«\"“][^«»\"“”]{2,80}(?:(?<= )[«\"“][^»\"”]{2,60})?[»\"”]"
COMPANY = re.compile(rf"\b(?:{BARE_FORM.pattern}|Компания)\.?(?: [А-Я]{{2,5}}){{0,2}} ?{IN_QUOTES}")
SHORT_NAME = re.compile(r"\(([^()]{2,80})\)?")
IN_TITLE = re.compile(rf"(?i:{TITLE.pattern})\s(?P<name>[А-ЯЁ][^\d«\"\n]+?)(?: (?i:от) | ?[№N]|$)", re.MULTILINE)
BANK = re.compile(r"банк|[рк]/с|\bБИК\b", re.IGNORECASE)
CITIZEN = re.compile(rf"{SURNAME} {SURNAME} {SURNAME}(?:вича|вны|ича|чны)\b")
SPEAKS = re.compile(r",? (?:выража|благодар|проси|сообща|направля|информиру|уведомля|рекоменду|подтвержда|приглаша)")
SPEAKS_FOR = re.compile(r"[Оо]т (?:имени|лица) (?:[а-я]+ ){0,2}$")
STRAY_SIGN = re.compile(r"[=|<>{}\[\]$*~^\\]")
NAMED_AFTER = re.compile(r"\bим(?:\.|ени)", re.IGNORECASE)
MAIL_FROM = re.compile(r'^From: "?([^"<@\n]+)"? ?<?[\w.+-]+@', re.MULTILINE)
SIGNED_AS = re.compile(r"^с уважением[,.!]?\s*([^\n,.]+)", re.IGNORECASE | re.MULTILINE)
END_OF_NAMES = re.compile(rf"{OUTGOING}|{SIGN}\W*$|от\b|вх\b|{REPLY.pattern}", re.IGNORECASE)


@dataclass
class Name:
    lines: list[Line]
    # The abbreviation that follows it in brackets.
    short: Offer | None = None

    @property
    def text(self) -> str:
        return unspaced(joined(self.lines).text).replace("- ", "-")


def find_sender(zones: Zones) -> Letter:
    """The first name that is legible; failing that, the first of all, which another reading may bear out."""
    sources = (_applicant, _letterhead, _title, _signature, _footer, _own_words, _top_line)
    found = [one for source in sources for one in source(zones) if 0 < len(one["correspondent"].value) <= LONGEST_NAME]
    return min(found, key=lambda one: one["correspondent"].confidence < READABLE, default={})


def message_author(text: str) -> Letter:
    """For a message that names no organisation: the person who signs it, or else whose mailbox it is from."""
    if not (mailbox := re.search("^From: .*", text, re.MULTILINE)):
        return {}
    for found in (SIGNED_AS.search(text), MAIL_FROM.match(mailbox[0])):
        if found and is_persons_name(name := found[1].strip()):
            return {"correspondent": Offer(name, is_guess=True)}
    return {}


def _named(line: Line, text: str, span: tuple[int, int] | None = None, *, is_guess: bool = False) -> Letter:
    text = re.sub(r"(?<=^[А-Я]{3})\.", "", text.strip(" ,.|"))
    text = re.sub('["“”]', "»", re.sub(r'(?<![^\s(])["“”„]', "«", text))
    value = text if re.match(SHORT_FORM, text) else capitalised(sentence_case(text))
    offer = line.offer(value, span, is_guess=is_guess or " " not in value)
    return {"correspondent": replace(offer, confidence=0) if STRAY_SIGN.search(value) else offer}


def _applicant(zones: Zones) -> Iterator[Letter]:
    """«от Петровой Анны Ивановны», under the addressee of a letter that has no letterhead."""
    for line in lines_of(zones.head):
        if (found := FROM_WHOM.match(line.text)) and line.above in zones.addressee:
            whole = joined(islice(line.column(TIGHT), 3))
            if company := COMPANY.search(whole.text):
                yield _named(whole, company[0], company.span())
            elif citizen := CITIZEN.search(whole.text, found.end()):
                yield _named(whole, full_name(citizen[0]), citizen.span(), is_guess=True)


def _letterhead(zones: Zones) -> Iterator[Letter]:
    head = [line for line in lines_of(zones.head) if line not in zones.addressee]
    for first in head:
        column = list(takewhile(lambda line: line in head and not _ends_names(line), first.column(2 * LOOSE)))
        if _is_out_of_place(first):
            continue
        if not column:
            # The name may share its line with the details.
            if company := COMPANY.match(first.text):
                yield _named(first, company[0], company.span())
        elif names := _names_in([line for line in column if not _is_speck(line)]):
            name = _author_among(names)
            yield _named(joined(name.lines), name.text) | ({"short_name": name.short} if name.short else {})
            # The bodies above it are not the sender, even when its own name cannot be read.
            return
        elif official := POSITION.match(first.text):
            # An official's own letterhead: «Заместитель председателя Совета Федерации».
            whole = joined(islice(first.column(TIGHT), len(column)))
            while following := POSITION.match(whole.text, official.end() + 1):
                official = following
            if NAME_START.match(body := nominative(whole.text[official.end() :])):
                yield _named(whole, body)


def _is_speck(line: Line) -> bool:
    """Part of an emblem or a watermark that was taken for letters."""
    return len(line.text) < SPECK and line.offer("").confidence < READABLE and "№" not in line.text


def _ends_names(line: Line) -> bool:
    text = line.text
    is_person = PERSON.search(text) and not NAMED_AFTER.search(text)
    is_requisite = TITLE.match(text) or HEADING.match(text) or END_OF_NAMES.match(text) or any(dates_in(text))
    return bool(is_person or is_requisite or DETAILS.search(text))


def _is_out_of_place(first: Line) -> bool:
    """Whether a name that begins here would be an addressee's, a bank's, part of the heading, or our own stamp's."""
    block = joined(islice(first.column(TIGHT), 8)).text
    if re.search(r"\bвх(?:\.|одящ)", block, re.IGNORECASE) and not DETAILS.search(block):
        return True
    if is_on_right(first) and first.box and first.box.top > TOP and not DETAILS.search(block):
        return True
    if first.above and BANK.search(first.above.text) and BANK.search(first.text):
        return True
    line = first
    while line.above:
        line = line.above
        if HEADING.match(line.text) or re.match(OUTGOING, line.text, re.IGNORECASE):
            return True
    return False


def _names_in(column: list[Line]) -> list[Name]:
    """A letterhead lists bodies from the highest down."""
    names: list[Name] = []
    is_open = False
    for index, line in enumerate(column):
        start = NAME_START.match(Name(column[index : index + 4]).text)
        so_far = names[-1].text if is_open else ""
        if names and (short := SHORT_NAME.fullmatch(line.text)):
            names[-1].short, is_open = line.offer(sentence_case(short[1])), False
        elif so_far and _is_unfinished(so_far, line):
            names[-1].lines.append(line)
        elif start and not (names and POSITION.match(line.text)):
            names.append(Name([line]))
            is_open = True
        elif so_far and line.gap < TIGHT and _reads_on(so_far, line, column[index:]):
            names[-1].lines.append(line)
        else:
            is_open = False
    if len(names) > 1 and BARE_FORM.fullmatch(names[-1].text):
        # The legal form in small print under the firm's name.
        return [Name([*names[-1].lines, *names[-2].lines])]
    return [name for name in names if not BARE_FORM.fullmatch(name.text)]


def _is_unfinished(name: str, line: Line) -> bool:
    only_form = BARE_FORM.match(name) and not re.search('[«"“]', name) and not re.match(SHORT_FORM, line.text)
    hangs = UNFINISHED.search(name) or name.count("«") > name.count("»")
    return bool(re.fullmatch(ADJECTIVES, f"{name} ", re.IGNORECASE) or ((only_form or hangs) and line.gap < LOOSE))


def _reads_on(name: str, line: Line, rest: list[Line]) -> bool:
    is_closed = name[-1] in '»"”' and not line.text[0].islower()
    is_legible = line.offer("").confidence >= READABLE or (line.text.isupper() and len(line.text) > 10)
    return is_legible and not is_closed and not POSITION.match(joined(rest[:2]).text)


def _author_among(names: list[Name]) -> Name:
    """The lowest body, but not a unit of it: that is set in smaller type, or follows the body's abbreviation."""
    *higher, last = names
    start = NAME_START.match(last.text)
    noun = ((start and start["noun"]) or "").lower()
    if higher and noun in UNITS.split() and not last.short:
        is_smaller = higher[-1].text.isupper() and not last.text.isupper() and noun != "управление"
        if is_smaller or (higher[-1].short and noun in ("департамент", "отдел")):
            return _author_among(higher)
    return last


def _title(zones: Zones) -> Iterator[Letter]:
    """«Приказ Минфина России от …», on one line or two."""
    for line in lines_of(zones.head):
        whole = joined(islice(line.column(TIGHT), 2), "\n")
        if found := IN_TITLE.match(whole.text):
            name = nominative(found["name"])
            if NAME_START.match(name) or name.endswith(("России", "РФ")):
                yield _named(whole, name, found.span("name"))


def _signature(zones: Zones) -> Iterator[Letter]:
    """«Директор ООО «Ромашка»». The signer's name may be lost under the seal."""
    for line in lines_of([*zones.body[-8:], *zones.signature]):
        if line.text[0].isupper() and (CLOSING.match(line.text) or POSITION.match(line.text)):
            whole = joined(islice(line.column(LOOSE), 3))
            if (company := COMPANY.search(whole.text[:LONGEST_NAME])) and not has_verb(line.text[:LONGEST_NAME]):
                yield _named(whole, company[0], company.span())


def _footer(zones: Zones) -> Iterator[Letter]:
    head = set(lines_of(zones.head))
    for line in details_lines(zones):
        if line not in head and (company := COMPANY.match(line.text)) and not BANK.search(company[0]):
            yield _named(line, company[0], company.span(), is_guess=True)


def _own_words(zones: Zones) -> Iterator[Letter]:
    """A firm in the body that speaks («ООО «Ромашка» просит»), or whose name is also the logo."""
    whole = joined(lines_of(zones.body[:40]))
    addressed = {*words(joined(zones.addressee).text)}
    top = takewhile(lambda line: not HEADING.match(line.text), lines_of(zones.head[:4]))
    logo = {*words(joined(line for line in top if not is_on_right(line)).text)}
    for company in COMPANY.finditer(whole.text):
        name = {*words(re.split('[«"“]', company[0], maxsplit=1)[1])}
        speaks = SPEAKS.match(whole.text, company.end()) or SPEAKS_FOR.search(whole.text[: company.start()][-60:])
        if not name <= addressed and (speaks or name <= logo):
            yield _named(whole, company[0], company.span(), is_guess=True)


def _top_line(zones: Zones) -> Iterator[Letter]:
    """A name with no word for an organisation in it, which only its place over the details gives away."""
    for line in lines_of(zones.head[:3]):
        is_over_details = line.below and line.below.gap < LOOSE and DETAILS.search(line.below.text)
        is_plain = line not in zones.addressee and not _ends_names(line) and not _is_out_of_place(line)
        if is_over_details and is_plain and re.search('[«"].+[»"]', line.text):
            yield _named(line, line.text, is_guess=True)
