"""Turning an earlier reply into the start of a new one.

Each rule claims spans of the text, and the first claim on a span wins. What was particular to the earlier letter is
replaced where the new card has its counterpart, and otherwise becomes a blank that keeps nothing of it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain

from django.utils.translation import pgettext

from dms.outgoing.precedents import names
from dms.outgoing.precedents.blanks import blank
from dms.text.spellings import date_term, dates_in
from dms.text.words import lemma, lemmas, words


@dataclass(frozen=True)
class Particulars:
    """What a card knows of a letter and of whoever wrote it."""

    name: str = ""
    is_citizen: bool = False
    address: str = ""
    email: str = ""
    phone: str = ""
    # Co-applicants and the sender's signer.
    other_names: Sequence[str] = ()
    number: str = ""
    registered_on: date | None = None
    sender_number: str = ""
    sender_date: date | None = None
    text: str = ""


# (start, end, what to put there). None keeps the text.
Claims = Iterator[tuple[int, int, str | None]]

MONTH = (
    r"(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)(?:[ьяюе]|[её]м)|(?:март|август)(?:[ауе]|ом)?|ма[йяюе]"
)
YEAR_WORD = r"(?:\s?(?:года|году|год)\b|\s?г\.)?"
DATE = rf"(?:\d{{1,2}}\.\d{{1,2}}\.\d{{2,4}}|(?:«?\d{{1,2}}»?\s)?\b(?:{MONTH})\b(?:\s\d{{4}})?){YEAR_WORD}"
LAW = re.compile(
    rf"(?:\bот\s{DATE}\s)?(?:№\s?)?\b\d{{1,4}}-ФК?З\b(?:\sот\s{DATE})?"
    r"|\b(?:ст\.|стать[а-яё]+|ч\.|част(?:ь|и|ью)|пп?\.|(?:под)?пункт[а-я]*)\s?\d{1,3}(?:\.\d{1,2})?\b(?![./-]\d)"
    r"|^[ \t]*\d{1,2}[.)](?=\s)",
    re.IGNORECASE | re.MULTILINE,
)
GREETING = re.compile(r"^[ \t]*(?:Уважаем|Дорог)(?:ый|ой|ая)(?:\([а-я]+\))?\s(?!заявител)[^\n!,]{1,100}", re.MULTILINE)
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
PHONE = re.compile(r"(?:\+7|\b8)[\s(-]{0,2}\d{3,5}[\s)-]{0,2}\d{1,3}[\s-]?\d{2}[\s-]?\d{2}\b")
STREET_WORD = (
    r"(?i:ул\.|улиц[а-я]+|пр-к?т\.?|пр\.|просп\.|проспект[а-я]*|пер\.|переул[а-я]+|б-р|бульвар[а-я]*|наб\.|"
    r"набережн[а-я]+|пл\.|площад[ьи]ю?|ш\.|шоссе|проезд[а-я]*|мкр\.?|микрорайон[а-я]*)"
)
# In small letters only: «С. Иванов» is a person.
VILLAGE_WORD = r"(?:[сдпх]\.|пос\.|дер\.|пгт\.?|пос[её]л(?:ок|к[а-я]+)|сел(?:[оаеу]|ом)\b|деревн[а-я]+|хутор[а-я]*)"
STREET_NAME = rf"(?:\d{{1,3}}(?:-[а-я]{{1,2}})?\s(?:лет\s)?)?{names.CAPITALISED}(?:[ \xa0]{names.CAPITALISED})?"
HOUSE_WORD = r"(?:д\.|дом[а-я]*|корп\.|корпус|к\.|стр\.|кв\.|квартир[а-я]+|,)"
HOUSE = rf"(?:,?\s?{HOUSE_WORD}\s?(?:№\s?)?\d{{1,4}}[а-яА-Я]?(?:/\d+)?\b(?!\.\d))*"
STREET = re.compile(
    rf"\b(?:(?:{STREET_WORD}|{VILLAGE_WORD})\s?{STREET_NAME}|[А-ЯЁ][а-яё-]{{2,40}}\s(?:улиц|переул|проспект)[а-я]*){HOUSE}"
)
NUMBER = re.compile(r"(?<!\w)(?:[^\W\d]{1,6}[-/]?)?\d(?:\w|[-/.,:](?=\w)|[ \xa0](?=\d{3}\b))*")
QUOTED = re.compile(r'[«"“„]([^«»"“”„]+)[»"”“]')
SENTENCE_START = re.compile(r"(?:^|(?<=[.!?\n]))\s*\w+")
ADDRESS_WORDS = {"улица", "дом", "квартира", "город", "область", "район", "россия", "корпус"}
# Capitalised in any letter, and so no sign of one letter in particular.
COMMON_PROPER_WORDS = {"вы", "ваш", "рф", "россия", "российский", "федерация", "федеральный", "администрация"}


def adapt(text: str, earlier: Particulars, new: Particulars) -> str:
    rules = (_greeting, _same_words, _reference_dates, _laws, _contacts, _streets, _dates, _people, _numbers, _places)
    taken, edits = bytearray(len(text)), []
    for start, end, replacement in chain.from_iterable(rule(text, earlier, new) for rule in rules):
        for free in re.finditer(b"\0+", bytes(taken[start:end])):
            left, right = start + free.start(), start + free.end()
            if (left, right) == (start, end):
                edits.append((left, right, replacement or text[left:right]))
            elif replacement and re.search(r"[\dА-ЯЁ]", text[left:right]):
                # What an earlier claim has left of this span may be just as particular.
                edits.append((left, right, blank(pgettext("blank", "check"))))
            else:
                continue
            taken[left:right] = b"\1" * (right - left)
    pieces, position = [], 0
    for start, end, replacement in sorted(edits):
        pieces += [text[position:start], replacement]
        position = end
    return "".join([*pieces, text[position:]])


def _all(pattern: str | re.Pattern[str], text: str, replacement: str | None) -> Claims:
    return ((*match.span(), replacement) for match in re.finditer(pattern, text))


def _greeting(text: str, earlier: Particulars, new: Particulars) -> Claims:
    """Whole, since its first word tells the gender."""
    greeting = blank(pgettext("blank", "greeting by name"))
    if new.is_citizen and (called := names.name_and_patronymic(new.name)):
        greeting = f"{'Уважаемая' if names.gender_of(new.name) == 'femn' else 'Уважаемый'} {called}"
    return _all(GREETING, text, greeting)


def _same_words(text: str, earlier: Particulars, new: Particulars) -> Claims:
    """What the reply repeats from the earlier card, whatever the letter case and punctuation."""
    pairs = [
        (earlier.address, new.address or blank(pgettext("blank", "address"))),
        (earlier.email, new.email or blank(pgettext("blank", "e-mail"))),
        (earlier.phone, new.phone or blank(pgettext("blank", "phone"))),
        (earlier.number, new.number),
        (earlier.sender_number, new.sender_number or blank(pgettext("blank", "number"))),
    ]
    if not earlier.is_citizen:
        pairs.append((earlier.name, blank(pgettext("blank", "name")) if new.is_citizen or not new.name else new.name))
        pairs += [(f"«{quoted}»", blank(pgettext("blank", "name"))) for quoted in QUOTED.findall(earlier.name)]
    for old, replacement in pairs:
        if not (parts := re.findall(r"\w+", old)):
            continue
        spelt = r"\W{1,3}".join(re.escape(part).replace("ё", "[её]") for part in parts)
        # A bare «17» is the letter's number only after the sign.
        before = "(?:(?<=№)|(?<=№ ))" if old.isdecimal() else r'[«"]?(?<![\w/-])'
        after = '[»"]?' if old.endswith(("»", '"')) else ""
        yield from _all(rf"(?i){before}{spelt}(?!\w|[/.-]\d){after}", text, replacement)


def _reference_dates(text: str, earlier: Particulars, new: Particulars) -> Claims:
    """Only after «от»: elsewhere the same day may be that of something else."""
    pairs = [(earlier.registered_on, new.registered_on), (earlier.sender_date, new.sender_date)]
    counterparts = {date_term(day): other for day, other in pairs if day}
    for match, day in dates_in(text):
        if (other := counterparts.get(day)) and words(text[max(match.start() - 5, 0) : match.start()])[-1:] == ["от"]:
            yield *match.span(), f"{other:%d.%m.%Y}"


def _laws(text: str, earlier: Particulars, new: Particulars) -> Claims:
    """Federal laws, their articles and the numbers of a list are the same for everyone."""
    return _all(LAW, text, None)


def _contacts(text: str, earlier: Particulars, new: Particulars) -> Claims:
    yield from _all(EMAIL, text, blank(pgettext("blank", "e-mail")))
    yield from _all(PHONE, text, blank(pgettext("blank", "phone")))


def _streets(text: str, earlier: Particulars, new: Particulars) -> Claims:
    return _all(STREET, text, blank(pgettext("blank", "address")))


def _dates(text: str, earlier: Particulars, new: Particulars) -> Claims:
    for match in re.finditer(DATE, text, re.IGNORECASE):
        yield *match.span(), blank(pgettext("blank", "date"))


def _people(text: str, earlier: Particulars, new: Particulars) -> Claims:
    known = [earlier.name, *earlier.other_names] if earlier.is_citizen else list(earlier.other_names)
    for start, end in names.find_names(text, known):
        mention, replacement = text[start:end], None
        if earlier.is_citizen and new.is_citizen and names.is_whole_mention(mention, earlier.name):
            replacement = names.same_case(mention, earlier.name, new.name)
        yield start, end, replacement or blank(pgettext("blank", "name"))


def _numbers(text: str, earlier: Particulars, new: Particulars) -> Claims:
    return _all(NUMBER, text, blank(pgettext("blank", "number")))


def _places(text: str, earlier: Particulars, new: Particulars) -> Claims:
    """Proper words that the earlier letter and its card had, and the new ones have not: a village, a school, a firm."""
    proper = re.findall(names.CAPITALISED, f"{SENTENCE_START.sub('', earlier.text)} {earlier.name} {earlier.address}")
    theirs = {lemma(word) for token in proper for word in words(token)} | set(lemmas(earlier.address))
    theirs -= {*lemmas(f"{new.text} {new.name} {new.address}"), *COMMON_PROPER_WORDS, *ADDRESS_WORDS}
    for match in re.finditer(names.CAPITALISED, text):
        if any(lemma(word) in theirs for word in words(match[0])):
            yield *match.span(), blank(pgettext("blank", "place or name"))
