"""Numbers and dates: the letter's own, those of the letter that it answers, and the deadline that it sets."""

import re
from collections.abc import Iterator
from itertools import islice

from dms.text.letters.grammar import is_place
from dms.text.letters.layout import Line, Row, joined
from dms.text.letters.results import Letter
from dms.text.letters.zones import ABOUT, OUTGOING, TIGHT, TITLE, Zones, lines_of
from dms.text.spellings import MONTH, dates_in

SIGN = r"(?:№|\bN[eo°º]?\.?(?![a-z])|\bномер\b):?"
NUMBER = (
    r"(?P<number>б/н|(?:[^\W\d_]{1,6}[-/]?){0,2}\d(?:[^\W_]|[.@()]|\ ?[-–—/]\ ?(?=[^\W_])){0,40}"
    r"(?:\ (?!от|г)[а-я]{1,3}(?=\t|$))?)"
)
NUMBERED = re.compile(rf"(?:{SIGN}|{OUTGOING})[\s_]*{NUMBER}", re.IGNORECASE)
# Where the sign is printed on the blank and only the values are typed.
BARE_NUMBER = re.compile(rf"[\s_]+(?:г\.)?[\s_]*(?=\S*[-/]){NUMBER}", re.IGNORECASE)
REPLY = re.compile(
    rf"\b(?:в ответ )?на\s*(?:ваш\w*\s+)?(?:(?:письмо|запрос|обращение|{OUTGOING})\s*)*(?={SIGN}|от\b|(?<=\.)\s*\d)",
    re.IGNORECASE,
)
LABELS = {"от", "года", "год", "дата", "рег", "регистрационный", "регистрации", "номер"}
# A number or a date that is beside or under one of these belongs to something else.
CITATION = re.compile(
    r"\bвх\b|входящ|зарегистрирован|утвержд[её]н(?:[оаы]|\b)|приложени|лицензи|свидетельств|договор|\bв ред\b"
    r"|сертификат|действител|сохранения|(?:школа|сад|лицей|гимназия|больница|поликлиника|училище|приказ(?:у|ом))\W*$",
    re.IGNORECASE,
)
STAMP = re.compile(r"документ (?:создан в электронной форме|зарегистрирован)\.?|электронной подписью", re.IGNORECASE)
STAMP_ROWS = 8
BY = re.compile(
    r"(?:\bдо|\bне позднее|\bне позже|\bсрок\w*(?: \w+){0,2} ?[:–—-]?)"
    r"(?: \d\d?[:.-]\d\d(?: час\w*| ч\.)?(?: \(.{1,30}\)| мск)?)? [«\"]?$",
    re.IGNORECASE,
)
REQUEST = re.compile(
    r"\bпрос(?:им|ит|ьба)|прошу|необходимо|предлага|надлежит|следует|должн|(?:пред|предо)ставить|направить|сообщить"
    r"|в срок|срок (?:исполнения|ответа|представления|предоставления)",
    re.IGNORECASE,
)
YEARLESS = re.compile(rf"\b\d\d? (?:{MONTH})[а-я]*\b(?! \d{{4}})")
PERIOD = re.compile(r"(?:действ|продл|\bс \d|период)[^,;]{0,40}$", re.IGNORECASE)
SENTENCE_START = re.compile(r"(?<=\w{4}[.!?]) (?=[А-ЯЁ\d])")
NUMERALS = {"одного": 1, "двух": 2, "трех": 3, "пяти": 5, "семи": 7, "десяти": 10, "четырнадцати": 14}
NUMERALS |= {"пятнадцати": 15, "двадцати": 20, "тридцати": 30}
WITHIN = re.compile(
    rf"\b(?:в течени[еи]|не позднее|не позже) (?P<length>[1-9]\d?(?!\d)|{'|'.join(NUMERALS)})(?:-?(?:[тм]и|х))?"
    r"(?: \(\w+\))? (?:(?P<working>рабоч\w+ )|календарн\w+ )?(?:дн(?:ей|я)|суток)\b"
    # Counted from anything but this letter's receipt, or backwards, it is no deadline for the card.
    r"(?: (?:со дня|с момента|с даты|после) (?:получения|поступления)"
    r"(?=[,.;]|$| (?:настоящ|данн|эт[оа]|наш|письма|запроса|обращения|\w+ть\b))"
    r"|(?!,? (?:с|со|до|после|от|перед|начиная|следующ\w+)\b))",
    re.IGNORECASE,
)

Span = tuple[int, int]


def own_requisites(zones: Zones, heading: list[Line]) -> Letter:
    """From the first rows of the head that have them and nothing else; failing that, from an electronic stamp."""
    found: Letter = {}
    for row in zones.head:
        lines = [line for line in row if line not in heading and not _is_cited(line)]
        for name, offer in _alone_in(joined(lines, "\t")).items():
            first = found.setdefault(name, offer)
            found[name] = first if first.value == offer.value else first.guessed()
    if "sender_number" not in found:
        found = next((one for one in map(_alone_in, _stamps(zones)) if len(one) == 2), {}) | found
    if not found and not any(re.match(SIGN, line.text) for line in lines_of(zones.head)):
        # With no blank to fill in, people put the date by the signature.
        near = (line for line in lines_of([*zones.signature, *zones.foot[:2]]) if not _is_cited(line))
        dated = next((one for one in map(_alone_in, near) if one.keys() == {"sender_date"}), {})
        return {name: offer.guessed() for name, offer in dated.items()}
    return found


def _is_cited(line: Line) -> bool:
    if re.match(OUTGOING, line.text, re.IGNORECASE) or TITLE.match(line.text):
        return False
    above = line.above.text if line.above and line.gap < TIGHT else ""
    return bool(CITATION.search(above) and not re.search(r"\d{4}", above))


def _stamps(zones: Zones) -> Iterator[Line]:
    rows = [*zones.head, *zones.body, *zones.signature, *zones.foot]
    for index, row in enumerate(rows):
        whole = joined(row, "\t")
        if found := STAMP.search(whole.text):
            # The executor's name may follow on the same line.
            yield Line(re.split("Исполнитель|Страница", _blanked(whole.text, (0, found.end())))[0], whole.words)
            near = rows[max(index - STAMP_ROWS, 0) : index + STAMP_ROWS]
            yield from (line for line in lines_of(near) if not line.text[0].islower() or line.gap > TIGHT)


def _alone_in(row: Line) -> Letter:
    """A date in the middle of a sentence is some other document's, so each must have its cell to itself."""
    # A heading in quotes, after the number in a title line, may cite anything.
    text = re.split(rf'(?<=\s)[«"“]{ABOUT}', row.text)[0]
    if other := REPLY.search(text) or CITATION.search(text):
        # All that follows is about the other document, but for a cell that opens with «Исх.».
        own = re.search(rf"\t{OUTGOING}", text[other.end() :], re.IGNORECASE)
        start = other.start() if other.re is REPLY else text.rfind("\t", 0, other.start()) + 1
        text = _blanked(text, (start, other.end() + own.start() if own else len(text)))
    values = _number_and_date(text)
    rest = _blanked(text, *(span for _, span in values.values()))
    # «Приказ Минфина России от … № …» names the document itself.
    is_title = TITLE.match(text) and "number" in values and text[0].isupper()
    return {
        f"sender_{name}": row.offer(value, (end - len(value) if name == "number" else start, end))
        for name, (value, (start, end)) in values.items()
        if is_title or _has_only_labels(rest[:start].rpartition("\t")[2] + " " + rest[end:].partition("\t")[0])
    }


def _number_and_date(text: str) -> dict[str, tuple[str, Span]]:
    found = {}
    # Gaps that a blank leaves for handwriting do not part a date.
    dates = (one for one in dates_in(text.replace("\t", " ")) if not re.search(rf"{SIGN}\s*$", text[: one[0].start()]))
    if dated := next(dates, None):
        found["date"] = _iso(dated[1]), dated[0].span()
        text = _blanked(text, dated[0].span(), filler="\0")
    if number := NUMBERED.search(text) or (dated and BARE_NUMBER.match(text, dated[0].end())):
        value = re.sub(" ?[-–—] ?", "-", re.sub(" ?/ ?", "/", number["number"])).rstrip(".")
        found["number"] = value, number.span()
    return found


def _iso(term: str) -> str:
    return "-".join(reversed(term.split("."))) if len(term) == 10 else ""


def _blanked(text: str, *spans: Span, filler: str = " ") -> str:
    for start, end in spans:
        text = text[:start] + filler * (end - start) + text[end:]
    return text


def _has_only_labels(text: str) -> bool:
    """«Исх.», «от», the kind of document and the place of issue may stand beside a number or a date."""
    text = re.sub(rf"\b(?:г|с|п|пос|пгт)\. ?[А-ЯЁ][\w-]+|{SIGN}|(?i:{OUTGOING})", " ", TITLE.sub(" ", text))
    words = re.findall(r"[^\W_]+(?:-\w+)?", text.lower())
    return all(word in LABELS or (len(word) == 1 and word.isalpha()) or is_place(word) for word in words)


def answered_letter(zones: Zones) -> Letter:
    """«На № … от …» in the head, or in the words that open the body."""
    for row in [*(joined(row, "\t") for row in zones.head), joined(lines_of(zones.body[:4]))]:
        if found := REPLY.search(row.text):
            text = _blanked(row.text, (0, found.start()))[: found.end() + 60]
            values = _number_and_date(text)
            # The line is often left blank, and then the next column follows.
            if values and re.fullmatch(r"(?:[\W_]|от)*", text[found.end() : min(at for _, (at, _) in values.values())]):
                return {f"reply_to_{name}": row.offer(value, span) for name, (value, span) in values.items()}
    return {}


def stated_deadline(body: list[Row], dated: str) -> Letter:
    """The earliest day by which the letter asks for something."""
    whole, offers = joined(lines_of(body)), []
    for day, (start, end) in _days_in(whole.text, dated):
        before, sentence = _sentence_at(whole.text, start, end)
        if REQUEST.search(sentence) and BY.search(before) and not PERIOD.search(before) and day >= dated:
            offers.append(whole.offer(day, (start, end)))
    if not offers:
        return {}
    first = min(offers, key=lambda offer: offer.value)
    return {"due_on": first if all(offer.value == first.value for offer in offers) else first.guessed()}


def _sentence_at(text: str, start: int, end: int) -> tuple[str, str]:
    """Its part before `start`, and all of it."""
    before = SENTENCE_START.split(text[max(start - 600, 0) : start])[-1]
    return before, before + SENTENCE_START.split(text[start : end + 200])[0]


def stated_period(body: list[Row]) -> Letter:
    """«Просим ответить в течение 10 дней», as "10 days" or "10 working_days". It runs from the day of receipt."""
    whole = joined(lines_of(body))
    text = whole.text.replace("ё", "е")
    for found in WITHIN.finditer(text):
        if REQUEST.search(_sentence_at(text, *found.span())[1]):
            length = NUMERALS.get(found["length"].lower(), found["length"])
            unit = "working_days" if found["working"] else "days"
            return {"due_within": whole.offer(f"{length} {unit}", found.span(), is_guess=True)}
    return {}


def _days_in(text: str, dated: str) -> Iterator[tuple[str, Span]]:
    """«15 января» with no year is the first such day after the letter's date."""
    yield from ((_iso(term), match.span()) for match, term in dates_in(text))
    for match in YEARLESS.finditer(text) if dated else ():
        days = (_iso(term) for years in (0, 1) for _, term in dates_in(f"{match[0]} {int(dated[:4]) + years}"))
        yield from islice(((day, match.span()) for day in days if day >= dated), 1)
