"""Importing rows: checked whole, written in short hidden batches, then published at once."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.documents.models import Batch, Document
from dms.documents.numbers import continue_counter_after, count_in
from dms.documents.search.index import prepare, store, unindex
from dms.exchange.exporting import exportable, row_of
from dms.exchange.models import Origin
from dms.exchange.rows import Row
from dms.exchange.writing import Directories, create_documents, digests_of, update_document
from dms.history.changes import Action, change
from dms.jobs.kinds import Progress, unwatched
from dms.people.models import Role, User
from dms.people.roles import require_role

IMPORTED = Action("document.imported", gettext_lazy("Imported"))
UPDATED = Action("document.reimported", gettext_lazy("Updated by an import"))

ROWS_A_COMMIT = 200

Source = Callable[[], Iterable[Row]]


@dataclass
class Report:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    warnings: list[str] = field(default_factory=list)


def import_rows(
    actor: User, name: str, source: Source, *, journal: str = "", dry_run: bool = False, progress: Progress = unwatched
) -> Report:
    """`source` is read twice, to check and to write, so that a large file is never held in memory."""
    require_role(actor, Role.ADMIN)
    directories, report = Directories(journal), Report()
    total = _check(source(), directories, report)
    if dry_run:
        return report
    batch = Batch.objects.create(source=name[:500])
    try:
        changed = _write(source, directories, batch, lambda done: progress(done / total, _("Writing documents")))
        with change():
            for pk, row in changed:
                _update(actor, pk, row, directories, report)
            IMPORTED.record_each(actor, Document.objects.filter(batch=batch))
            Batch.objects.filter(pk=batch.pk).update(published=True)
    except BaseException:
        _discard(batch)
        raise
    return report


def _chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while chunk := list(islice(remaining, ROWS_A_COMMIT)):
        yield chunk


def _identified(rows: Iterable[Row], directories: Directories) -> Iterator[list[tuple[Row, str, int | None]]]:
    """Chunks of rows, each with its content key and the document that it already is."""
    repeats: Counter[str] = Counter()
    for chunk in _chunks(rows):
        keys = []
        for row in chunk:
            content = digests_of(row) | {"completed_at": "", "due_on": "", "executors": ""}
            digest = hashlib.sha256(repr(sorted(content.items())).encode()).hexdigest()[:24]
            repeats[digest] += 1
            keys.append(f"{digest}-{repeats[digest]}")
        ids = [row.values["external_id"] for row in chunk if row.values.get("external_id")]
        by_id = dict(Document.objects.filter(external_id__in=ids).values_list("external_id", "id"))
        numbered = Document.objects.filter(number__in=[row.values.get("number") or None for row in chunk])
        by_number = {tuple(place): pk for pk, *place in numbered.values_list("id", "journal", "year", "number")}
        by_content = dict(Origin.objects.filter(content_key__in=keys).values_list("content_key", "document"))
        found = []
        for row, key in zip(chunk, keys, strict=True):
            if row.values.get("external_id"):
                pk = by_id.get(row.values["external_id"])
            elif row.values.get("number"):
                pk = by_number.get(_number_of(row, directories))
            else:
                pk = by_content.get(key)
            found.append((row, key, pk))
        yield found


def _number_of(row: Row, directories: Directories) -> tuple[Any, ...]:
    return directories.journal(row).pk, timezone.localdate(row.values["registered_at"]).year, row.values["number"]


def _dated(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        if not row.values.get("registered_at"):
            raise ValidationError(f"{row.place}: " + _("The registration date is missing."))
        yield row


def _check(rows: Iterable[Row], directories: Directories, report: Report) -> int:
    seen: dict[Any, str] = {}
    total = 0
    for chunk in _identified(_dated(rows), directories):
        for row, _key, pk in chunk:
            values = row.values
            identities = [values.get("external_id"), values.get("number") and _number_of(row, directories)]
            for identity in filter(None, identities):
                if seen.setdefault(identity, row.place) != row.place:
                    message = _("The same id or number is in “%(other)s”.") % {"other": seen[identity]}
                    raise ValidationError(f"{row.place}: {message}")
            if values.get("number"):
                journal = directories.journal(row)
                place = journal, timezone.localdate(values["registered_at"]).year
                directories.counts[place] = max(directories.counts[place], count_in(values["number"], journal) or 0)
            if values.get("completed_at") and values["completed_at"] < values["registered_at"]:
                report.warnings.append(f"{row.place}: " + _("Completed before it was registered."))
            total += 1
            report.added += pk is None
    report.unchanged = total - report.added
    return total


def _write(
    source: Source, directories: Directories, batch: Batch, tell: Callable[[int], None]
) -> list[tuple[int, Row]]:
    """Create the new documents, and return the rows that say something new about an old one."""
    changed, done = [], 0
    with change():
        for (journal, year), count in directories.counts.items():
            continue_counter_after(journal, year, count)
    for chunk in _identified(source(), directories):
        known = Origin.objects.filter(pk__in=[pk for *_, pk in chunk if pk])
        before = defaultdict(dict, known.values_list("document", "columns"))
        changed += [(pk, row) for row, _key, pk in chunk if pk and digests_of(row).items() - before[pk].items()]
        with change():
            ids = create_documents([(row, key) for row, key, pk in chunk if pk is None], directories, batch)
        prepared = prepare(ids)
        with change():
            store(prepared)
        done += len(chunk)
        tell(done)
    return changed


def _update(actor: User, pk: int, row: Row, directories: Directories, report: Report) -> None:
    document = exportable(Document.objects.all()).get(pk=pk)
    origin = Origin.objects.filter(pk=pk).first() or Origin(document=document, columns={})
    current, incoming = digests_of(row_of(document)), digests_of(row)
    columns = set()
    for column, digest in incoming.items():
        now, before = current.get(column, ""), origin.columns.get(column, "")
        if column in ("journal", "number") or digest in (now, before):
            continue
        if now == before:
            columns.add(column)
        else:
            report.warnings.append(
                f"{row.place}: " + _("“%(column)s” was changed in Dyak and is kept.") % {"column": column}
            )
    origin.columns |= incoming
    origin.save()
    if columns:
        update_document(document, row, columns, directories)
        UPDATED.record(actor, pk, note=", ".join(sorted(columns)))
        report.updated += 1
        report.unchanged -= 1


def _discard(batch: Batch) -> None:
    while ids := list(batch.document_set.values_list("id", flat=True)[:ROWS_A_COMMIT]):
        with change():
            unindex(ids)
            Document.objects.filter(pk__in=ids).delete()
    batch.delete()
