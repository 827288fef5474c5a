"""The many ways in which offices type one date, sum, number or word, each brought to a single spelling."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from dms.text.stop_words import CONNECTIVES
from dms.text.words import CYRILLIC, is_known

LATIN_TWINS, RUSSIAN_TWINS = "abcehkmoptxy", "авсенкмортху"
TO_RUSSIAN, TO_LATIN = str.maketrans(LATIN_TWINS, RUSSIAN_TWINS), str.maketrans(RUSSIAN_TWINS, LATIN_TWINS)
LATIN = re.compile("[a-z]")

MONTHS = ("янв", "фев", "мар", "апр", "ма", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
MONTH = r"янв|февр?|мар|апр|ма(?=[яй])|июн|июл|авг|сент?|окт|нояб?|дек"
MONTH_ENDING = r"(?:(?:ар|ал|ел|ябр|абр|р)?[яьй]|(?:ус)?та?)?\.?"
# Each pattern opens with a digit and only then looks behind it, which lets the engine skip all other text quickly.
DATE = re.compile(
    rf"""(?P<first>[0-9](?<!\d\d)(?<!\d\.\d)\d{{0,3}})(?:
        (?:-?го|-?е)?[»"”_\s-]{{0,6}}(?P<name>{MONTH}){MONTH_ENDING}[_\s-]{{0,6}}(?P<year>\d{{4}})
        | \.\ ?(?P<dotted>\d\d?)\.(?P<end>\ ?\d{{4}}|(?<=\d\d\.)\d\d)
        | (?<![-/]\d)(?<![-/]\d\d)(?P<joint>[-/])(?P<joined>\d\d?)(?P=joint)(?P<last>\d{{4}}|\d\d)(?![-/]\d)
    )(?!\d|\.\d)""",
    re.IGNORECASE | re.VERBOSE,
)
GROUPED_DIGITS = re.compile(
    r"[0-9](?<![\w.,/-]\d)\d{0,2}(?:(?:[ \xa0\u2009\u202f'’]\d{3})+|([.,])\d{3}(?:\1\d{3})+)(?!\d|[-/]\d)"
)
# "N123", "No.5": a number sign for keyboards that have none.
NUMBER_SIGN = re.compile(r"(?<![^\W_])N[o°º]?\.?(?=\d)", re.IGNORECASE)
LETTER = r"[^\W\d_]"
SPACED_HINT = re.compile(r"[ \xa0][А-яЁё][ \xa0]{1,3}[А-яЁё]\b")
SPACED = re.compile(r"\b[А-ЯЁа-яё](?=([ \xa0]{1,3}))(?:(?<=[А-ЯЁ])(?:\1[А-ЯЁ]\b){3,60}|(?:\1[а-яё]\b){3,60})")
SHORTEST_SPACED = 4
# "01-12 / 345", "59 - ФЗ".
LOOSE_JOINT = re.compile(r"(?<=\d)(?: ?(/) ?(?=\d)| ?([-–—]) ?(?=[А-ЯЁ]{1,4}\b))")
LOOSE_JOINT_HINT = re.compile(r"[-–—/](?:(?<=\d .)|(?<=\d.) )")
DAY_OF_MONTH = re.compile(rf"\b(?P<day>\d\d?) (?P<name>{MONTH}){MONTH_ENDING}(?!\w)", re.IGNORECASE)
GIVEN_NAMES = re.compile(r"([А-ЯЁ])[а-яё]{1,15} ([А-ЯЁ])[а-яё]{1,15}(?:ич(?:[ауе]|ем)?|[вч]н(?:[аыеу]|ой))\b")
STRESS = "\u0301"
INNER_DASH = re.compile(rf"(?<=\d)-(?={LETTER})|(?<={LETTER})-(?=\d)")
# Letters typed apart from their number: "ОГ 3", "Вх. № 8/26"; "123 н", "59 ФЗ".
LOOSE_PREFIX = re.compile(rf"\b(?P<letters>{LETTER}{{1,4}})(?=[.\s№])\.?\s?(?:№\s?)?(?P<number>\d[\w/-]{{0,30}})")
LOOSE_SUFFIX = re.compile(rf"(?P<number>[0-9](?<![\w.,]\d)\d{{0,9}})[ \xa0](?P<letters>{LETTER}{{1,3}})\b")
# No spelling above reaches further than this before its first digit, or after any.
REACH_BEFORE, REACH_AFTER = 10, 32
NEAR_DIGITS = re.compile(rf"[0-9](?:[^0-9]{{0,{REACH_BEFORE + REACH_AFTER}}}+[0-9])*+.{{0,{REACH_AFTER}}}", re.DOTALL)


def around_digits(text: str) -> str:
    """The parts of a text that may hold a date, a sum or a number, so that the patterns need not read the rest."""
    return " | ".join(text[max(near.start() - REACH_BEFORE, 0) : near.end()] for near in NEAR_DIGITS.finditer(text))


def date_term(day: date) -> str:
    return f"{day.day:02}.{day.month:02}.{day.year}"


def dates_in(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each date with its term: «5» марта 2026, 5.03.26, 05/03/2026 and 2026-03-05 are all 05.03.2026."""
    for match in DATE.finditer(text):
        day, year = match["first"], (match["year"] or match["end"] or match["last"]).strip()
        if len(day) == 4:
            day, year = year, day
        elif match["last"] and len(year) == 2:
            # 01-12/25 and the like are registration numbers far more often than dates.
            continue
        month = _month(match["name"]) if match["name"] else match["dotted"] or match["joined"]
        with suppress(ValueError):
            yield match, date_term(date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day)))


def _month(name: str) -> int:
    return 1 + [name.lower().startswith(one) for one in MONTHS].index(True)


def days_in(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each day and month with the term that all its dates have: 5 марта is 05.03."""
    for match in DAY_OF_MONTH.finditer(text):
        yield match, f"{int(match['day']):02}.{_month(match['name']):02}"


def initials_in(text: str) -> Iterator[str]:
    """Those of each first name with a patronymic, by which people look for it."""
    for match in GIVEN_NAMES.finditer(text):
        yield from (initial.lower().replace("ё", "е") for initial in match.groups())


def tidied(text: str) -> str:
    """Without stress marks, spaces between the letters of a word, and spaces around the joints of a number."""
    text = unspaced(text.replace(STRESS, ""))
    return LOOSE_JOINT.sub(r"\1\2", text) if LOOSE_JOINT_HINT.search(text) else text


def sums_in(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each number written in groups of three, with its digits alone."""
    for match in GROUPED_DIGITS.finditer(text):
        yield match, "".join(filter(str.isdigit, match[0]))


def prefixed_in(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each number after a few letters, with the two as one. A preposition is no part of a number, but "ПО 5" is."""
    for match in LOOSE_PREFIX.finditer(text):
        letters = match["letters"]
        if letters.lower() not in CONNECTIVES or (len(letters) > 1 and letters.isupper()):
            yield match, letters + match["number"]


def suffixed_in(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each number before a few letters, with the two as one. Any single letter counts, as in "45 к"."""
    for match in LOOSE_SUFFIX.finditer(text):
        if len(letters := match["letters"]) == 1 or letters not in CONNECTIVES:
            yield match, match["number"] + letters


def spaced_words_in(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each run like П Р И К А З, with the words that it spells."""
    for match in SPACED.finditer(text) if SPACED_HINT.search(text) else ():
        letters, found = "".join(match[0].split()), []
        while letters:
            length = next((length for length in range(len(letters), 1, -1) if is_known(letters[:length])), 1)
            found.append(letters[:length])
            letters = letters[length:]
        if max(map(len, found)) >= SHORTEST_SPACED:
            yield match, " ".join(found)


def unspaced(text: str) -> str:
    pieces, start = [], 0
    for match, spelled in spaced_words_in(text):
        pieces += [text[start : match.start()], spelled]
        start = match.end()
    return "".join(pieces) + text[start:]


def in_one_alphabet(word: str) -> str:
    """A lower-case word without the look-alike letters that slipped in from the other keyboard layout."""
    if not (CYRILLIC.search(word) and LATIN.search(word)):
        return word
    russian, latin = word.translate(TO_RUSSIAN), word.translate(TO_LATIN)
    return russian if not LATIN.search(russian) else latin if latin.isascii() else word


def look_alikes(word: str) -> set[str]:
    """The word, and the one that looks just like it in the other alphabet: ООО and OOO."""
    russian, latin = word.translate(TO_RUSSIAN), word.translate(TO_LATIN)
    return {word, russian, latin} if latin.isascii() and not LATIN.search(russian) else {word}


def glued(number: str) -> str:
    """Without the dashes between letters and digits, which people type or not: ог-3, 59-фз."""
    return INNER_DASH.sub("", number)
