"""The heading to the text («О ремонте крыши»), or what can stand in for it."""

import re
from textwrap import shorten

from dms.text.files.legibility import dehyphenated
from dms.text.letters.grammar import capitalised, sentence_case
from dms.text.letters.layout import Line, joined
from dms.text.letters.results import Offer
from dms.text.letters.zones import ABOUT, GREETING, HEADING, LOOSE, MIDDLE, TIGHT, TITLE, Zones, lines_of

LONGEST_HEADING, LONGEST_SENTENCE = 1000, 250
MOST_LINES = 20

SUBJECT = re.compile(r"(?:Subject|Тема|Касательно): *(?:(?:re|fwd?): *)*(?P<text>\S)", re.IGNORECASE)
# «Информационное письмо о …», or «Приказ Минфина России от … № … "Об …"».
AFTER_TITLE = re.compile(rf"(?i:{TITLE.pattern}|от(?= \d))(?: |[^«\"“]*\d\S* (?P<quote>[«\"“]))(?P<text>(?i:{ABOUT}))")
NOT_HEADING = re.compile(r"\((?:в ред|с изм|зарег|вместе с)|список изменяющих|зарегистрирован|\w+: |г\. ?\w+$", re.I)
UNFINISHED = re.compile(r"(?:[,-]|\b(?:[авикосу]|об|по|на|от|для|при|из|за|до|№|N))$", re.IGNORECASE)
SENTENCE_END = re.compile(r"(?<=\w{4}[.!?])\s+(?=[А-ЯЁA-Z])")


def find_heading(zones: Zones) -> tuple[Offer | None, list[Line]]:
    """With the lines that it takes up."""
    head = [line for line in lines_of(zones.head) if line not in zones.addressee]
    for first in head:
        under_title = first.above and TITLE.fullmatch(first.above.text)
        opening = capitalised(first.text) if under_title else first.text
        if found := HEADING.match(opening) or SUBJECT.match(opening) or AFTER_TITLE.match(opening):
            lines = _lines_from(first, zones, set(head))
            whole = joined(lines, "\n")
            text = " ".join(dehyphenated(whole.text[found.start("text") :]).split()).rstrip(".")
            text = re.sub(r"[»\"”]$", "", text) if found.groupdict().get("quote") else text
            text = re.sub("^[О0]6", "Об", text) if text[1] == "6" else re.sub("^0", "О", text)
            value = shorten(capitalised(sentence_case(text)), LONGEST_HEADING, placeholder="…")
            return whole.offer(value, (found.start("text"), len(whole.text))), lines[found.re is AFTER_TITLE :]
    return _first_sentence(zones), []


def _lines_from(first: Line, zones: Zones, head: set[Line]) -> list[Line]:
    lines: list[Line] = []
    for line in list(first.column(LOOSE))[:MOST_LINES]:
        if lines and not (line in head and _runs_on(lines[-1], line)):
            break
        lines.append(line)
        # A narrow justified heading has gaps as wide as those between columns.
        row = next(row for row in zones.head if line in row)
        lines += [one for one in row[row.index(line) + 1 :] if one in head and one.box and one.box.left < MIDDLE]
    return lines


def _runs_on(last: Line, line: Line) -> bool:
    if NOT_HEADING.match(line.text) or SUBJECT.match(last.text):
        return False
    if UNFINISHED.search(last.text) or line.text[0].islower():
        return True
    if last.text.isupper() and len(last.text) > 10:
        return not re.search("[а-я]{3}", line.text)
    return line.gap <= TIGHT and not (TITLE.fullmatch(line.text) or last.text.endswith(".") or len(last.text) > 120)


def _first_sentence(zones: Zones) -> Offer | None:
    # A note of one line has no parts to tell apart.
    rows = zones.body[:12] or (zones.head if len(zones.head) == 1 else [])
    lines = [line for line in lines_of(rows) if not (GREETING.match(line.text) and len(line.text) < 80)]
    if not lines:
        return None
    whole = joined(lines, "\n")
    sentence = SENTENCE_END.split(whole.text, 1)[0]
    value = shorten(dehyphenated(sentence), LONGEST_SENTENCE, placeholder="…")
    return whole.offer(value, (0, min(len(sentence), LONGEST_SENTENCE)), is_guess=True)
