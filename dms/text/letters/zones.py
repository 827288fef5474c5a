"""The parts of a letter by ГОСТ Р 7.0.97: the head with the letterhead and addressee, the body, and the signature."""

import re
from dataclasses import dataclass
from itertools import islice, takewhile

from dms.text.letters.grammar import has_verb, is_to_someone
from dms.text.letters.layout import Line, Row, joined
from dms.text.spellings import MONTH

HEAD_ROWS = 60
# Gaps, in heights of a line: within a paragraph, and within a requisite of several paragraphs.
TIGHT, LOOSE = 1.7, 3.5
# What begins further across the page than this is in the right-hand column.
MIDDLE = 0.45
SHORTEST_SENTENCE = 7
# A line of more letters than this is a paragraph of text.
PARAGRAPH = 300

# An order's title is often spaced out: П Р И К А З.
KINDS = "приказ постановление распоряжение решение указ указание протокол письмо записка уведомление запрос справка"
KIND = "|".join(" ?".join(kind) for kind in KINDS.split())
TITLE = re.compile(rf"(?:\w+(?:ое|ая|ый) )?(?:{KIND})\b", re.IGNORECASE)
# Tesseract may take «Об» for 06, and the corner mark before a heading for a bracket or a Г.
ABOUT = r"(?:[О0][бБ6]?[оО]?|Касательно|По вопросу) (?=[«\"]?[^\W\d_]{2}|\d+-)(?!(?:" + MONTH + r")[а-я]{0,4} \d{4})"
HEADING = re.compile(rf"(?:[\[(]|Г )?(?P<quote>[«\"“]?)(?P<text>{ABOUT})")
OUTGOING = r"\bисх(?:одящ[а-я]+)?\b\.?:?"
GREETING = re.compile(r"(?:глубоко|много)?уважаем|дорог(?:ой|ая|ие)\b|здравствуйте|добрый\b|dear\b", re.IGNORECASE)
OPENING = re.compile(
    r"(?:\d\. ?)?(?:Прошу|Просим|Сообща|Направля|Согласно|На основании|Во исполнение|Руководствуясь|Рассмотрев"
    r"|Настоящим|С целью|В (?:соответствии|связи|целях|рамках|ответ)\b|(?i:п ?р ?и ?к ?а ?з ?ы ?в ?а ?ю|постановля))"
)
TO_WHOM = re.compile(r"(?:В|Для) [А-Яа-я«]|(?i:кому|куда|копия|дирекции|руководству|коллективу|г-ну|г-же)\b")
FROM_WHOM = re.compile(r"(?:[Оо]т(?: кого)?|Заявитель):? (?=[^\W\d])")
AFTER_ADDRESSEE = re.compile(rf"{FROM_WHOM.pattern}|{HEADING.pattern}|(?i:{OUTGOING}|{TITLE.pattern})")
POSITION = re.compile(
    r"(?:и\. ?о\. ?|врио |(?:\w+(?:ый|ий) )*)(?:зам\. ?|вице-)?(?:заместител|директор|руководител|начальник|министр"
    r"|председател|глав[аы]|(?:про)?ректор|заведующ|управляющ|президент|губернатор|прокурор|врач|статс-секретар"
    r"|(?<=главный )(?:инженер|бухгалтер|архитектор|редактор))"
    r"(?:[ьая]|ий|его|ая|ей)?\b",
    re.IGNORECASE,
)
SURNAME = r"[А-ЯЁ][а-яёА-ЯЁ]{2,}(?:-[А-ЯЁ][а-яё]+)?"
INITIALS = r"[А-ЯЁ]\. ?(?:[А-ЯЁ]\.)?"
PERSON = re.compile(rf"(?<![\w.])(?:{INITIALS} ?{SURNAME}|{SURNAME} {INITIALS})(?=[\s/)]*$)")
CLOSING = re.compile(r"с уважением[,.!]? ?", re.IGNORECASE)


@dataclass(frozen=True)
class Zones:
    head: list[Row]
    # Lines of the head.
    addressee: set[Line]
    body: list[Row]
    # From the signer's position to the row with the name.
    signature: list[Row]
    foot: list[Row]


def lines_of(rows: list[Row]) -> list[Line]:
    return [line for row in rows for line in row]


def is_on_right(line: Line) -> bool:
    return line.box is not None and line.box.left > MIDDLE


def opens_body(line: Line) -> bool:
    """A greeting, a stock opening, or the start of a sentence: nothing in the head but its heading has a verb."""
    if GREETING.match(line.text) or OPENING.match(line.text):
        return True
    first = line
    while first.above and first.gap < TIGHT and first.text[0].islower():
        first = first.above
    if HEADING.match(first.text) or TITLE.match(first.text):
        return False
    sentence = joined([line, *takewhile(_goes_on, islice(line.column(TIGHT), 1, 6))]).text
    if len(line.text) > PARAGRAPH and not line.text.isupper():
        return True
    return len(sentence.split()) >= SHORTEST_SENTENCE and has_verb(sentence[: 3 * PARAGRAPH])


def _goes_on(line: Line) -> bool:
    """Whether it is in the same sentence as the line above: it has no capital, or that line ran out of room."""
    own, upper = line.box, line.above and line.above.box
    is_wrapped = own and upper and upper.right > max(own.right - 0.02, 0.8) and own.left < min(upper.left + 0.01, 0.25)
    return not line.text[0].isupper() or bool(is_wrapped)


def find_zones(rows: list[Row]) -> Zones:
    start = next((at for at, row in enumerate(rows[:HEAD_ROWS]) if any(map(opens_body, row))), HEAD_ROWS)
    head, rest = rows[:start], rows[start:]
    first, last = _signature(rest)
    return Zones(head, _addressee(head), rest[:first], rest[first:last], rest[last:])


def _addressee(head: list[Row]) -> set[Line]:
    found: set[Line] = set()
    for line in lines_of(head):
        in_a_name = line.text.isupper() and line.above and line.above.text.isupper() and not is_on_right(line)
        is_short = len(line.text.split()) <= SHORTEST_SENTENCE
        if ((is_short and TO_WHOM.match(line.text)) or is_to_someone(line.text)) and not in_a_name:
            block = line.column(LOOSE if is_on_right(line) else TIGHT)
            found.update(takewhile(lambda one: not AFTER_ADDRESSEE.match(one.text), block))
            # The organisation may stand first, in the nominative, with the official under it.
            while is_on_right(line) and line.above and line.gap < TIGHT and is_on_right(line.above):
                line = line.above
                found.add(line)
    return found


def _signature(rows: list[Row]) -> tuple[int, int]:
    """The rows from a position down to a name with initials."""
    for first, row in enumerate(rows):
        text = row[0].text
        if text[0].isupper() and (CLOSING.match(text) or POSITION.match(text)) and not has_verb(text[:1000]):
            for last, following in enumerate(rows[first : first + 8], first + 1):
                if PERSON.search(following[-1].text):
                    return first, last
    return len(rows), len(rows)
