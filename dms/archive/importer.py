"""Reading a year's list of case files from a spreadsheet, laid out as offices print it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.archive.actions.cases import save_case
from dms.archive.models import CaseFile, index_key
from dms.archive.permissions import keeps_archive, require
from dms.db.transaction import Conflict, change
from dms.exchange.options import ImportOptions
from dms.exchange.readers.columns import IGNORED, Vocabulary
from dms.exchange.readers.headers import Header, find_header
from dms.exchange.readers.tables import DateCell, Sheet, open_table
from dms.files.storage import require_size
from dms.people.models import User
from dms.text.names import fold, one_line
from dms.web.spreadsheets import unguarded

MOST_CASES = 2000
MOST_PROBLEMS = 20

CASE_LIST = Vocabulary(
    columns={
        "index": (gettext_lazy("Index"), "Индекс|Индекс дела|Индекс дела (тома, части)|Номер дела|Шифр дела"),
        "title": (
            gettext_lazy("Title of the case file"),
            "Заголовок|Заголовок дела|Заголовок дела (тома, части)|Наименование|Наименование дела|Название дела",
        ),
        "volumes": (gettext_lazy("Volumes"), "Количество томов|Количество дел"),
        "retention": (gettext_lazy("Retention"), "Срок хранения|Срок хранения дела"),
        "article": (gettext_lazy("Article"), "Статья|Статья по перечню|Номер статьи|Номер статьи по перечню"),
        "note": (gettext_lazy("Note"), "Примечание|Примечания"),
        "section": (gettext_lazy("Unit or section"), "Подразделение|Структурное подразделение|Раздел|Отдел"),
    },
    guesses={},
    required="title",
    otherwise=IGNORED,
)
# The long headings are worded differently in every office, but begin alike.
HEADING_STARTS = {"срок": "retention", "кол": "volumes", "заголов": "title", "индекс": "index", "стать": "article"}

ARTICLE = re.compile(r"(?<!\w)(?:стать[яи]|ст|пункт|пп?)\.?\s*\d.*", re.IGNORECASE)
REVIEW_MARK = re.compile(r"(?<![^\W\d])Э[ПК]К?\b", re.IGNORECASE)
PERMANENT = re.compile(r"(?:пост(?:оянно|\.)?|permanently)(?!\w)", re.IGNORECASE)
YEARS = re.compile(r"(\d{1,3})(?:\s*[/-]\s*(\d{1,3}))?\s*(?:(?:года?|лет|years?|[гл])(?!\w)\.?|$)", re.IGNORECASE)
CONDITIONAL = re.compile(r"(?:дмн|дзн|до|until)\b", re.IGNORECASE)
FOOTNOTE = re.compile(r"\(\d\)|[*¹²³]")
SUMMARY_START = re.compile(r"итоговая запись|по срокам хранения")


@dataclass
class ListReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    # Rows that were passed over, each with its place.
    skipped: list[str] = field(default_factory=list)


def read_retention(text: str) -> dict[str, Any]:
    """The fields in a cell such as `5 л. ЭПК, ст. 154`. Of `50/75 лет` the longer term is taken."""
    article = ARTICLE.search(text)
    term = one_line(FOOTNOTE.sub(" ", REVIEW_MARK.sub(" ", text[: article.start()] if article else text)))
    term = term.strip(" ,;(")
    fields: dict[str, Any] = {"permanent": False, "years": None, "needs_review": bool(REVIEW_MARK.search(text))}
    if found := PERMANENT.match(term):
        fields["permanent"] = True
    elif found := YEARS.match(term):
        fields["years"] = max(int(years) for years in found.groups() if years)
    elif not CONDITIONAL.match(term):
        raise ValidationError(_("The retention “%(text)s” is not years, “постоянно” or “ДМН”.") % {"text": text[:80]})
    fields["condition"] = term[found.end() if found else 0 :].strip(" ,;.()")
    return fields | ({"article": article[0].strip(" ()")} if article else {})


def import_list(actor: User, file: "File[Any]", year: int, *, dry_run: bool = False) -> ListReport:
    """A case file is matched by its index, and none is ever removed. With any bad row nothing is saved."""
    require(keeps_archive(actor))
    require_size(file.size)
    report, rows = ListReport(), []
    with NamedTemporaryFile() as copy:
        copy.writelines(file.chunks())
        copy.flush()
        with open_table(Path(copy.name), CASE_LIST) as sheets:
            for row in (row for sheet in sheets if not sheet.hidden for row in _rows(sheet, report)):
                rows.append(row)
                if len(rows) + len(report.skipped) > MOST_CASES:
                    raise ValidationError(_("A list may have at most %(limit)d case files.") % {"limit": MOST_CASES})
    if not rows:
        raise ValidationError(_("No case files were found. The table needs an index, a title and a retention."))
    with change():
        _save(actor, year, rows, report)
        transaction.set_rollback(dry_run)
    return report


def _columns(header: Header) -> dict[str, int]:
    places = {column: place for place, column in reversed(list(enumerate(header.columns))) if column != IGNORED}
    for place, heading in enumerate(header.headings):
        for start, column in HEADING_STARTS.items():
            if place not in places.values() and fold(heading).startswith(start):
                places.setdefault(column, place)
    return places


def _rows(sheet: Sheet, report: ListReport) -> Iterator[tuple[str, dict[str, str]]]:
    header = find_header(sheet, CASE_LIST, ImportOptions())
    if header is None:
        return
    places, section = _columns(header), ""
    if not {"index", "title", "retention"} <= places.keys():
        report.skipped.append(sheet.place(header.row))
        return
    for number, line in header.lines_of(sheet):
        filled = list(dict.fromkeys(one_line(cell) for cell in line if cell.strip()))
        if not filled or header.is_repeated_by(line):
            continue
        if SUMMARY_START.match(fold(filled[0])):
            return
        cells = {column: line[place] if place < len(line) else "" for column, place in places.items()}
        if isinstance(cells["index"], DateCell):
            message = _("The spreadsheet has turned this index into a date. Make the column text and type it again.")
            raise ValidationError(f"{sheet.place(number)}: {message}")
        row = {column: one_line(unguarded(cell)) for column, cell in cells.items()}
        # A unit's heading is a cell of its own, or its code beside its name. A case's index has two parts.
        is_heading = not row["retention"] and (
            len(filled) == 1 or (len(filled) == 2 and row["index"].strip(".").isdecimal())
        )
        if is_heading and not re.fullmatch(r"[\d\W]+", filled[-1]):
            section = " ".join(filled)
        elif row["retention"] or (row["index"] and row["title"] and fold(row["title"]) != "резерв"):
            section = row.get("section") or section
            yield sheet.place(number), row | {"section": section}
        else:
            report.skipped.append(sheet.place(number))


def _fields(row: dict[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = row | read_retention(row["retention"])
    fields["article"] = row.get("article") or fields.get("article", "")
    if "переходящ" in fold(row.get("note", "")):
        fields["carried_over"] = True
    del fields["retention"]
    # The column is empty, or has a dash, until the year is over.
    if (volumes := re.match(r"\d{1,5}", fields.pop("volumes", ""))) and int(volumes[0]):
        fields["volumes"] = int(volumes[0])
    return fields


def _save(actor: User, year: int, rows: list[tuple[str, dict[str, str]]], report: ListReport) -> None:
    stored = {case.key: case for case in CaseFile.objects.filter(year=year)}
    seen, problems = set(), []
    for place, row in rows:
        key = index_key(row["index"])
        try:
            if key and key in seen:
                raise ValidationError(_("The index %(index)s is in the file twice.") % {"index": row["index"]})
            seen.add(key)
            case, fields = stored.get(key), _fields(row)
            if case and "volumes" in fields:
                fields["volumes"] = max(fields["volumes"], case.volumes)
            if case and all(getattr(case, name) == value for name, value in fields.items()):
                report.unchanged += 1
                continue
            save_case(actor, case, year=year, **fields)
            report.added, report.updated = report.added + (case is None), report.updated + (case is not None)
        except ValidationError as refusal:
            problems.append(f"{place}: {_in_words(refusal)}")
        except Conflict as conflict:
            problems.append(f"{place}: {conflict}")
    if problems:
        raise ValidationError(problems[:MOST_PROBLEMS])


def _in_words(refusal: ValidationError) -> str:
    if not hasattr(refusal, "error_dict"):
        return " ".join(refusal.messages)
    return " ".join(f"{CASE_LIST.label(name)}: {' '.join(said)}" for name, said in refusal.message_dict.items())
