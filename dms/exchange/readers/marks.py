"""What offices note beside a document in their own words: that it is restricted, and that it has been carried out."""

import re

from django.utils.translation import gettext as _

from dms.documents.models import Access, Document
from dms.exchange.options import ImportOptions
from dms.exchange.readers.columns import CUSTOM_PREFIX, JOURNAL
from dms.exchange.readers.dates import DATE_INSIDE, parse_moment
from dms.exchange.readers.rows import Row, set_completion
from dms.exchange.report import ImportReport, quoted
from dms.text.names import fold, one_line
from dms.text.spellings import LATIN, in_one_alphabet

RESTRICTED = r"(?<![а-я])д\.? ?с\.? ?п(?![а-я])|(?:для )?служ\w*\.? ?польз\w*"
ACCESS_WORD = re.compile(
    rf"(?P<restricted>{RESTRICTED})|(?P<confidential>\bконфиденциальн\w*|^конф\.?$)"
    r"|\b(?:сов\.)?секретно\b|\b(?:коммерческ|служебн)\w+ тайн\w"
    r"|\bограниченн\w+ (?:доступ|распространени|пользовани)\w*|\bдоступ ограничен\b",
    re.MULTILINE,
)
MAY_BE_MARKED = ("number", "sender_number", "kind", "urgency", "journal", "summary")
BESIDE_A_MARK = re.compile(r"(?:гриф|пометка|экз\w*|[\W\d])*")
# In a sentence ДСП may be chipboard, so a summary counts only where the word stands apart.
APART_BEFORE, APART_AFTER = re.compile(r"(?:^|[(\[.,;:—–-] ?|гриф\w* |пометк\w+ )$"), re.compile(r"$| ?[^\w\s]")
REMARKS = re.compile("пометк|отметк|примеч")
UNRESTRICTED = re.compile(
    r"[-–— ]*|общ\w+(?: доступ)?|открыт\w*|обычн\w+|без (?:гриф|огранич|пометк)\w*"
    r"|не ?(?:секрет|конфиденц|огранич|установлен|присвоен|указан|задан|требуется|имеет)\w*"
)
NO = re.compile("нет|0|false|отсутствует")
# Under such a heading “нет” may close the card.
ASKS_IF_OPEN = re.compile(r"\b(?:откры|общ|свободн|публичн|разреш)")

IN_PROGRESS = re.compile(
    r"^\W*$|^(?:нет|0|false|нов\w+|открыт\w*|зарегистрирован\w?|просрочен\w?)$"
    r"|\bне ?(?:исп|вып|заверш|закр|снят|рассм|отвеч|списан|дан\b|направ|отправ|готов)|\bготовится"
    r"|\bв (?:работе|процессе)|\bна (?:контрол|исполнени|рассмотрени|согласовани|подпис|доработк)"
    r"|продл[её]|частичн|промежуточн|исполняется|выполняется"
)
FINISHED = re.compile(
    r"^(?:да|\+|1|true|v|[✓✔]|исп|вып|ок|готово?|ответ)(?:$|\W)|^исх\b|\b(?:исполнен|выполнен|завершен|рассмотрен)[оаы]?\b"
    r"|\bзакрыт|\bснят|\bсписан|\bв дело|\bархив|\bотвечен|\bк сведению|(?:дан|направлен|отправлен) ответ"
)
# These turn a word or a date of finished work into a plan, a denial or an executor's name.
DOUBTFUL = re.compile(
    r"\b(?:не|нет|до|будет|долж\w+|ожида\w+|проект\w*|(?<!в )срок[: ]*\d+|к \d+)\b|^исп[.: ]+(?!в срок)[а-я]{3}"
)
MIXED_WORD = re.compile(r"\b(?=\w*[a-z])\w+")


def _plain(cell: str) -> str:
    """Without line breaks, double spaces and Latin look-alikes."""
    text = one_line(cell).lower()
    return MIXED_WORD.sub(lambda word: in_one_alphabet(word[0]), text) if LATIN.search(text) else text


def _access_word(*cells: str) -> re.Match[str] | None:
    return ACCESS_WORD.search("\n".join(_plain(cell) for cell in cells if not cell.isascii()))


def _stands_apart(word: re.Match[str]) -> bool:
    before = word.string[max(word.start() - 12, 0) : word.start()]
    return not before or bool(APART_BEFORE.search(before) and APART_AFTER.match(word.string, word.end()))


class Marks:
    """Reads the marks of one file. What is in doubt becomes a question, asked once for all rows like it."""

    def __init__(self, options: ImportOptions, report: ImportReport) -> None:
        self.options, self.report = options, report

    def read_access(self, row: Row, columns: set[str], title: str) -> None:
        """`columns` are the custom fields that hold nothing but access marks; `title` heads the whole sheet."""
        own = {column: row.values.get(column) or "" for column in MAY_BE_MARKED}
        if not (columns or _access_word(title, *own.values(), *row.custom.values())):
            return
        levels = {self._access_in(name, cell, name in columns, row) for name, cell in row.custom.items() if cell}
        for column, cell in own.items():
            word = _access_word(cell)
            if word and column.endswith("number") and word.lastgroup:
                levels.add(word.lastgroup)
            elif word and (column != "summary" or _stands_apart(word)):
                levels.add(self._ask_access(JOURNAL.label(column), word[0], word.string, row))
        if word := _access_word(title):
            levels.add(self._ask_access(row.sheet or _("Title"), word[0], title, row))
        if level := next((one for one in (Access.RESTRICTED, Access.CONFIDENTIAL) if one in levels), None):
            row.unmarked["access"] = row.values.get("access")
            row.values["access"] = level.value

    def _access_in(self, heading: str, cell: str, holds_marks: bool, row: Row) -> str:
        word = _access_word(cell)
        is_alone = word and BESIDE_A_MARK.fullmatch(word.string[: word.start()] + word.string[word.end() :])
        if word and word.lastgroup and is_alone and (holds_marks or REMARKS.search(heading.lower())):
            return word.lastgroup
        if holds_marks:
            mark = fold(cell)
            is_open = UNRESTRICTED.fullmatch(mark) or (NO.fullmatch(mark) and not ASKS_IF_OPEN.search(fold(heading)))
            return "" if is_open else self._ask_access(heading, mark, cell, row)
        return self._ask_access(heading, word[0], cell, row) if word else ""

    def _ask_access(self, heading: str, mark: str, cell: str, row: Row) -> str:
        text = _("“%(column)s” holds “%(value)s”. What access do cards with such a mark get?")
        choices = {one.value: str(one.label) for one in reversed(Access)}
        name = f"{heading}: {quoted(mark)['value']}"
        return self.report.ask(self.options, name, row.place, text % (quoted(cell) | {"column": heading}), choices)

    def read_completion(self, row: Row, heading: str) -> None:
        """A mark with a date completes the card on that day. Work finished on an unknown day goes to the archive."""
        heading = heading.removeprefix(CUSTOM_PREFIX)
        if row.values.get("completed_at") or row.values.get("card_state"):
            return
        cell = row.custom.get(heading, "")
        mark, dates = fold(cell), DATE_INSIDE.findall(cell)
        is_bare_date = dates and not re.search("[а-я]{3}", fold(DATE_INSIDE.sub("", cell)))
        if mark != "+" and IN_PROGRESS.search(mark):
            is_finished = False
        elif (FINISHED.search(mark) or is_bare_date) and not DOUBTFUL.search(mark):
            is_finished = True
        else:
            text = _("“%(column)s” holds marks that do not say whether the work is finished, such as “%(value)s”.")
            choices = {"finished": _("It is finished"), "open": _("It is still in progress")}
            answer = self.report.ask(
                self.options, heading, row.place, text % (quoted(cell) | {"column": heading}), choices
            )
            self.report.warn(row.place, _("The mark “%(value)s” is not understood.") % quoted(cell))
            is_finished = answer == "finished"
        set_completion(row.values, parse_moment(dates[-1]) if is_finished and dates else None)
        if is_finished and not dates:
            row.values["card_state"] = Document.State.ARCHIVED.value
