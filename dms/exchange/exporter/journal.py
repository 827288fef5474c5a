"""The journal as a file that imports back to the same journal."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from functools import cache
from io import TextIOWrapper
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.documents.actions.access import log_access
from dms.documents.models import Access, CustomField, Delivery, Document, Result
from dms.documents.visibility import visible_to
from dms.exchange.importer.directories import Directories
from dms.exchange.importer.stored import LISTS, Values, read_stored, translated, unstamp
from dms.exchange.readers.columns import COLUMNS, CUSTOM_PREFIX, JOURNAL
from dms.exchange.readers.journal import as_plain_text
from dms.exchange.readers.names import chains_cell, names_cell
from dms.exchange.readers.tables import CONTINUED, GOES_ON
from dms.exchange.readers.task_trees import converted, tree_cell
from dms.people.models import Correspondent, User
from dms.text.batches import batched
from dms.web.spreadsheets import LONGEST_CELL, write_csv, write_xlsx

FORMATS = ("xlsx", "csv")
ROWS_AT_ONCE = 500
# Spreadsheets count a rare character as two, and a piece carries two marks.
LONGEST_PIECE = LONGEST_CELL // 2 - 2


def export_journal(
    actor: User,
    documents: QuerySet[Document],
    out: IO[bytes],
    suffix: str,
    *,
    restricted: bool = False,
    for_people: bool = False,
) -> None:
    """Write those of the documents that the actor sees, oldest first. Drafts are not in the journal.

    Programs get the columns' names and codes; people get headings and values in their own language.
    """
    chosen = visible_to(actor).filter(pk__in=documents.order_by().values("id")).exclude(state=Document.State.DRAFT)
    if not restricted:
        chosen = chosen.filter(access=Access.ORDINARY)
    custom = list(CustomField.objects.order_by("id"))
    header = [*(map(JOURNAL.label, COLUMNS) if for_people else COLUMNS), *map(_heading, custom)]
    rows = _rows(actor, chosen, [*COLUMNS, *(CUSTOM_PREFIX + field.key for field in custom)], for_people)
    if suffix == "xlsx":
        write_xlsx(out, header, _within_cells(rows))
    else:
        text = TextIOWrapper(out, encoding="utf-8", newline="")
        write_csv(text, header, (list(map(_dotted, row)) for row in rows) if for_people else rows)
        text.detach()


def count_exported(documents: QuerySet[Document]) -> dict[str, int]:
    """How the documents of a list divide into those that an export holds, holds on request, and never holds."""
    is_draft, is_ordinary = Q(state=Document.State.DRAFT), Q(access=Access.ORDINARY)
    return documents.aggregate(
        listed=Count("id"),
        ordinary=Count("id", filter=~is_draft & is_ordinary),
        restricted=Count("id", filter=~is_draft & ~is_ordinary),
        drafts=Count("id", filter=is_draft),
    )


def export_to_path(actor: User, path: Path, *, restricted: bool = False) -> None:
    """The file appears whole or not at all; an older one of that name stays until then."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise ValidationError(_("The file's name must end in .csv or .xlsx."))
    if not path.parent.is_dir():
        raise ValidationError(_("There is no file or folder “%(path)s”.") % {"path": path.parent})
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".dyak-", suffix=".part")
    try:
        with os.fdopen(handle, "wb") as out:
            export_journal(actor, visible_to(actor), out, suffix, restricted=restricted)
            out.flush()
            os.fsync(handle)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _heading(field: CustomField) -> str:
    mistaken = JOURNAL.knows(field.name) or field.name.startswith(CUSTOM_PREFIX)
    return CUSTOM_PREFIX + field.name if mistaken else field.name


def _rows(actor: User, documents: QuerySet[Document], columns: list[str], for_people: bool) -> Iterator[list[Any]]:
    directories = Directories()

    @cache
    def label(model: Any, pk: int) -> str:
        # It may have been added since the export began.
        if pk not in directories[model].by_pk:
            del directories[model]
        return directories[model].label(pk)

    ids = list(documents.order_by("registered_at", "id").values_list("id", flat=True))
    was_secret = set(documents.exclude(access=Access.ORDINARY).values_list("id", flat=True))
    for some in batched(ids, ROWS_AT_ONCE):
        cards = read_stored(some)
        secret = {pk for pk in cards if cards[pk]["access"] != Access.ORDINARY}
        if secret:
            with change():
                for pk in secret & was_secret:
                    log_access(actor, Document(pk=pk, access=cards[pk]["access"]), "export")
        # One that was restricted after the export began is left out.
        for pk in (pk for pk in some if pk not in secret - was_secret):
            cells = _cells(cards[pk] | (_in_words(cards[pk]) if for_people else {}), label)
            if correspondent := cards[pk]["correspondent"]:
                cells["correspondent_address"] = directories[Correspondent].by_pk[correspondent].remark
            found = (cells.get(column) or "" for column in columns)
            yield [as_plain_text(cell) if isinstance(cell, str) else cell for cell in found]


def _cells(card: Values, label: Callable[[Any, int], str]) -> Values:
    cells = translated(card, label, unstamp)
    cells |= {column: names_cell(cells[column]) for column in LISTS}
    cells |= {
        "executors": chains_cell(cells["executors"]),
        "rubric_results": "; ".join(cells["rubric_results"]).strip(),
    }
    if cells["task_tree"]:
        cells["task_tree"] = tree_cell(converted(cells["task_tree"], str, _local_iso))
    return cells


def _in_words(card: Values) -> Values:
    return {
        "access": str(Access(card["access"]).label),
        "card_state": str(Document.State(card["card_state"]).label),
        "delivery": card["delivery"] and str(Delivery(card["delivery"]).label),
        "rubric_results": [result and str(Result(result).label) for result in card["rubric_results"]],
    }


def _dotted(cell: Any) -> Any:
    if isinstance(cell, datetime):
        return f"{timezone.localtime(cell):%d.%m.%Y %H:%M:%S}"
    return f"{cell:%d.%m.%Y}" if isinstance(cell, date) else cell


def _local_iso(time: date) -> str:
    return (timezone.localtime(time) if isinstance(time, datetime) else time).isoformat()


def _within_cells(rows: Iterable[list[Any]]) -> Iterator[list[Any]]:
    """A text too long for a cell goes on in the rows below."""
    for row in rows:
        while True:
            rests = [CONTINUED + cell[LONGEST_PIECE:] if _overflows(cell) else "" for cell in row]
            yield [cell[:LONGEST_PIECE] + GOES_ON if rest else cell for cell, rest in zip(row, rests, strict=True)]
            if not any(rests):
                break
            row = list[Any](rests)


def _overflows(cell: Any) -> bool:
    return isinstance(cell, str) and len(cell) > LONGEST_PIECE and len(cell.encode("utf-16-le")) // 2 > LONGEST_CELL
