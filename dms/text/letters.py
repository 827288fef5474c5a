"""What a letter says about itself: its subject, and its sender's number and date."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from textwrap import shorten

from dms.text.spellings import MONTHS

HEAD_LINES = 60
LONGEST_LINE = 1000
LONGEST_SUMMARY = 250
# A line longer than this is a paragraph of the body.
PROSE = 300

MONTH = "|".join(MONTHS)
DATE = (
    rf"[«\"“]?\s*(?P<day>\d\d?)\s*[»\"”]?[\s./]*(?P<month>(?<=[\s./])\d\d?|(?:{MONTH})[а-я]*)[\s./]+"
    r"(?P<year>\d{4}|\d\d)(?!\d)\s*(?:года|г\b\.?)?"
)
NUMBER = r"(?P<number>б/н|(?:[^\W\d]{1,6}[-/]?)?\d[\w./@-]{0,40})"
SIGN = r"(?:№|Ne|No?\.?|N[°º])"
OUTGOING = r"исх(?:одящий)?\.?"
# A requisite opens a line or a table cell; a date in the middle of a sentence belongs to some other document.
OPENING = r"(?:^|\t|\s\s)\s*"
REQUISITES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:{OPENING}{SIGN}|\b{OUTGOING}\s*{SIGN}?)\s*{NUMBER}\s+(?:от\s*)?{DATE}",
        rf"(?:{OPENING}|\b{OUTGOING}\s*)(?:от\s*)?{DATE}\s*(?:{OUTGOING}\s*)?{SIGN}\s*{NUMBER}",
        rf"(?:{OPENING}{SIGN}|\b{OUTGOING}\s*{SIGN}?)\s*{NUMBER}\s*(?:\t|$)",
        rf"^(?:от\s*|дата:?\s*)?{DATE}\s*(?:\t|$)",
    )
]
OTHER_DOCUMENT = re.compile(rf"\b(?:на\s+(?:ваш\w*\s+)?(?:{SIGN}|исх)|вх\.|входящий)[^\t]*(?:\t+от[^\t]*)?", re.I)
GREETING = re.compile(r"уважаем|здравствуйте|добрый\b|dear\b", re.IGNORECASE)
BODY = re.compile(
    r"Прошу|Просим|Сообща|Направля|Довожу|Доводим|Обраща|Согласно|На основании|Во исполнение|Руководствуясь"
    r"|В (?:соответствии|связи|целях|ответ)\b"
)
HEADING = re.compile(r"(?:^|\t)[«\"]?(О[бБ]?[оО]?\s+[^\t]{3,})")
SUBJECT = re.compile(r"(?:Subject|Тема):\s*(?:(?:re|fwd?):\s*)*(.+)", re.IGNORECASE)
SENTENCE_END = re.compile(r"(?<=\w{4}[.!?])\s+(?=[А-ЯЁA-Z])")


@dataclass(frozen=True)
class Letter:
    summary: str = ""
    number: str = ""
    dated: date | None = None


def read_letter(text: str) -> Letter:
    """Whatever is not plainly there is left empty."""
    lines = [line[:LONGEST_LINE].strip() for line in text.split("\n", 3 * HEAD_LINES)]
    lines = [re.sub(r"[_ ]{3,}", "  ", line).replace("_", " ").strip() for line in lines]
    starts = (
        index for index, line in enumerate(lines) if GREETING.match(line) or BODY.match(line) or len(line) > PROSE
    )
    body_start = next(starts, len(lines))
    head = lines[:body_start]
    number, dated = _requisites([line for line in head if line][:HEAD_LINES])
    summary = _heading(head) or _first_sentence(lines[body_start:] or lines)
    return Letter(shorten(summary, LONGEST_SUMMARY, placeholder="…"), number, dated)


def _requisites(head: list[str]) -> tuple[str, date | None]:
    number, dated = "", None
    for line in head:
        if HEADING.match(line):
            break
        line = OTHER_DOCUMENT.sub("", line)
        if found := next(filter(None, (pattern.search(line) for pattern in REQUISITES)), None):
            parts = found.groupdict()
            if "number" in parts and "day" in parts:
                return parts["number"].rstrip("."), _date(parts)
            number = number or parts.get("number", "").rstrip(".")
            dated = dated or _date(parts)
    return number, dated


def _date(parts: dict[str, str]) -> date | None:
    with suppress(KeyError, ValueError):
        name, year = parts["month"].lower(), int(parts["year"])
        month = int(name) if name.isdigit() else 1 + [name.startswith(one) for one in MONTHS].index(True)
        return date(year + 2000 if year < 100 else year, month, int(parts["day"]))
    return None


def _heading(head: list[str]) -> str:
    for index, line in enumerate(head):
        if found := HEADING.search(line):
            heading = [found[1]]
            rest = head[index + 1 :]
            for following in filter(None, rest) if found[1].isupper() else rest:
                # A long heading goes on in the case that it began in.
                if not following or not (following.isupper() if found[1].isupper() else following[0].islower()):
                    break
                heading.append(following)
            return " ".join(heading).rstrip(".")
    return next((found[1] for line in head[:3] if (found := SUBJECT.match(line))), "")


def _first_sentence(lines: list[str]) -> str:
    lines = [line for line in lines if not (GREETING.match(line) and len(line) < 80)]
    paragraph = "\n".join(lines).strip().split("\n\n")[0]
    return SENTENCE_END.split(paragraph, 1)[0]
