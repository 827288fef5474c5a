"""Importing rows: checked whole, written in short hidden batches, then published at once."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from dms.db.bulk import alongside, insert, unsynced, vacuum
from dms.db.transaction import change
from dms.documents.models import Batch, CustomField, Document, Journal
from dms.documents.search.index import prepare, store
from dms.exchange.importer.batches import exclusive_import, move_counters, open_batch, publish
from dms.exchange.importer.stored import Values, digests_of, stamp, translated
from dms.exchange.importer.updates import IMPORTED, StoredCard, actions_since_import, frozen_among, read_stored_cards
from dms.exchange.importer.validation import LEFT_OUT, NEW, ROWS_A_CHUNK, Validator, changed_in_file, taken_number
from dms.exchange.importer.writer import NewDocument, create_documents
from dms.exchange.models import NewEntry, Origin, PendingUpdate
from dms.exchange.options import ImportOptions
from dms.exchange.readers.columns import JOURNAL
from dms.exchange.readers.rows import Opener, Row, state_of
from dms.exchange.report import ImportReport
from dms.files.models import Attachment
from dms.files.storage import receive
from dms.jobs.kinds import Progress, unwatched
from dms.people.models import Party, Role, User
from dms.people.named import LONGEST_NAME
from dms.people.permissions import require_role
from dms.text.batches import batched
from dms.text.names import one_line

Reader = Callable[[ImportReport], Iterable[Row]]
"""Gives the same rows each time. It is read twice, so that a large file is never held in memory."""

CHECKING_SHARE = 0.2
MANY_ROWS = 1000


def import_rows(
    actor: User, name: str, source: Callable[[], Iterable[Row]], *, progress: Progress = unwatched
) -> ImportReport:
    """Import rows that a program makes."""
    report = ImportReport()
    run_import(actor, name, lambda _report: source(), ImportOptions(), report, progress=progress)
    return report


def run_import(
    actor: User,
    name: str,
    read: Reader,
    options: ImportOptions,
    report: ImportReport,
    *,
    dry_run: bool = False,
    progress: Progress = unwatched,
) -> None:
    require_role(actor, Role.ADMIN)
    with nullcontext() if dry_run else exclusive_import(progress):
        # Opened before the directories are read: from now on their entries are not merged.
        batch = None if dry_run else open_batch(one_line(name)[:LONGEST_NAME])
        validator = Validator(actor, options, report)
        with validator.closing():
            for rows in batched(read(report), ROWS_A_CHUNK):
                validator.add(rows)
                # The length of the file is not known yet, so the bar only nears the end of its share.
                share = CHECKING_SHARE * len(validator.matches) / (len(validator.matches) + 20_000)
                progress(share, _("Checked rows: %(count)d") % {"count": len(validator.matches)})
            validator.finish()
            report.require_clean()
            report.added = validator.matches.count(NEW)
            if batch or report.added < len(validator.matches):
                _Import(validator, batch).run(read, progress)
    if report.added >= MANY_ROWS and not dry_run:
        vacuum()


class _Import:
    """The second reading. With no batch it only compares, for the report of a dry run."""

    def __init__(self, validator: Validator, batch: Batch | None) -> None:
        self.validator, self.batch, self.report, self.directories = (
            validator,
            batch,
            validator.report,
            validator.directories,
        )

    def run(self, read: Reader, progress: Progress) -> None:
        matches, done = self.validator.matches, 0
        if self.batch:
            with change():
                counts = self.validator.preview.counts.items()
                move_counters(self.batch, {(self._id(Journal, name), year): count for (name, year), count in counts})
                self._note_new_entries()
            if self.report.added == len(matches):
                self._make_entries()
        # Nothing counts until the batch is published, and that commit is a usual one.
        with unsynced(), alongside() as start:
            for rows in batched(read(ImportReport()), ROWS_A_CHUNK):
                chunk = list(zip(range(done, done + len(rows)), rows, matches[done : done + len(rows)], strict=False))
                done += len(rows)
                if self.batch and (new := [(position, row) for position, row, pk in chunk if pk == NEW]):
                    start(partial(_index, self._create(new, self.batch)))
                self._compare({pk: row for _position, row, pk in chunk if pk not in (NEW, LEFT_OUT)})
                share = CHECKING_SHARE + (1 - CHECKING_SHARE) * done / max(done, len(matches))
                progress(share, _("Writing documents") if self.batch else _("Comparing with the journal"))
        if done != len(matches):
            raise _file_changed()
        self.report.unchanged = done - self.report.added - self.report.updated
        if self.batch:
            self._publish(self.batch)

    @change()
    def _publish(self, batch: Batch) -> None:
        for entry in self.directories[Party].adopted:
            Party.objects.filter(pk=entry.pk or 0).update(external_id=entry.tag)
        IMPORTED.record_each(self.validator.actor, Document.objects.filter(batch=batch))
        publish(batch)
        self.report.batch = batch.pk

    def _id(self, model: Any, label: str, *, create: bool = True) -> int:
        try:
            return self.directories[model].id_of(label, create=create)
        except KeyError:
            raise _file_changed() from None

    def _stored(self, row: Row, values: Values) -> Values:
        """Inside a change: makes the entries that the values need."""
        for name, value in row.custom.items():
            if value:
                self._id(CustomField, name)
        return translated(values, self._id, stamp)

    def _make_entries(self) -> None:
        """When every row is new, every new name will be used, and need not wait for its row."""
        for directory in self.directories.values():
            for entries in batched(directory.unlinked_new_entries(), MANY_ROWS):
                with change():
                    directory.make_all(entries)
                    self._note_new_entries()

    def _note_new_entries(self) -> None:
        made = self.directories.take_made()
        insert(
            NewEntry,
            [{"batch": self.batch and self.batch.pk, "directory": label, "entry_id": pk} for label, pk in made],
        )

    def _create(self, rows: list[tuple[int, Row]], batch: Batch) -> Sequence[int]:
        validator = self.validator
        with change():
            self._require_free([row for _position, row in rows])
            new = []
            for position, row in rows:
                said = validator.values_of(row)
                whole = said | {"journal": validator.journal_of(row).name, "card_state": state_of(row.values)}
                year = row.values["registered_at"].year
                new.append(
                    NewDocument(self._stored(row, whole), year, digests_of(said), validator.content_key(position))
                )
            self._note_new_entries()
            ids = create_documents(new, batch)
        for pk, (_position, row) in zip(ids, rows, strict=True):
            self._postpone(pk, {}, {}, row.files)
        return ids

    def _require_free(self, rows: list[Row]) -> None:
        """A clerk may have registered a document since the check."""
        numbers = list(map(self.validator.number_of, rows))
        taken = self.validator.holders_of(numbers, Document.objects.all())
        for row, number in zip(rows, numbers, strict=True):
            if number in taken:
                self.report.refuse(row.place, taken_number(row))
        ids = {row.values["external_id"]: row for row in rows if row.values.get("external_id")}
        for external_id in Document.objects.filter(external_id__in=ids).values_list("external_id", flat=True):
            self.report.refuse(ids[external_id].place, _("Another document has this external id."))
        self.report.require_clean()

    def _compare(self, rows: dict[int, Row]) -> None:
        if not rows:
            return
        origins = Origin.objects.in_bulk(list(rows))
        said = {pk: self.validator.values_of(row) for pk, row in rows.items()}
        offered = {pk: changed_in_file(said[pk], origins.get(pk)) for pk in rows}
        touched = {pk for pk, _action in actions_since_import(list(rows))}
        known = read_stored_cards([pk for pk in rows if offered[pk] or pk in touched])
        taken = {pk: self._accepted_columns(rows[pk], known[pk], said[pk], offered[pk]) for pk in known}
        annulled = {pk for pk in known if known[pk].values["card_state"] == Document.State.ANNULLED}
        frozen = frozen_among(list(rows))
        stored: dict[int, Values] = {}
        if self.batch and any(taken.values()):
            with change():
                stored = {pk: self._stored(rows[pk], values) for pk, values in taken.items() if values}
                self._note_new_entries()
        for pk, row in rows.items():
            files = {
                name: opener for name, opener in row.files.items() if pk not in annulled and _is_new(pk, name, opener)
            }
            if files and pk in frozen:
                self.report.warn(
                    row.place, _("This document has been signed or destroyed, so the new files are not added to it.")
                )
                files = {}
            self.report.updated += bool(taken.get(pk) or files)
            self._postpone(pk, stored.get(pk, {}), digests_of(taken.get(pk, {})), files)

    def _accepted_columns(self, row: Row, known: StoredCard, said: Values, offered: Values) -> Values:
        """The columns to take from the row, as the file has them. Conflicts go into the report."""
        taken, kept = known.split_conflicts(translated(offered, lambda *entry: self._id(*entry, create=False), stamp))
        kept |= {column for column in said if column not in offered and known.changed_here(column)}
        if kept:
            self.report.conflicts += 1
            message = _("Conflict: the card in Dyak differs from the file, and is kept as it is: %(columns)s.")
            self.report.warn(
                row.place, message % {"columns": ", ".join(JOURNAL.label(one) for one in said if one in kept)}
            )
        return {column: offered[column] for column in taken}

    def _postpone(self, pk: int, values: Values, said: dict[str, int], files: dict[str, Opener]) -> None:
        if self.batch and (values or files):
            actor = None if self.validator.actor.is_operator else self.validator.actor
            contents = {name: _keep(name, opener) for name, opener in files.items()}
            PendingUpdate.objects.create(
                batch=self.batch, document_id=pk, actor=actor, values=values, said=said, files=contents
            )


def _index(ids: Sequence[int]) -> None:
    # Outside the change, which leaves the lock to clerks.
    prepared = prepare(ids)
    with change():
        store(prepared)


def _file_changed() -> ValidationError:
    return ValidationError(_("The file changed while it was being imported. Nothing was saved."))


def _is_new(pk: int, name: str, opener: Opener) -> bool:
    with opener() as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    return not Attachment.objects.filter(document=pk, name=name, content__sha256=digest).exists()


def _keep(name: str, opener: Opener) -> int:
    with opener() as file:
        content = File(file, name)
        # Its size was checked against the export's listing, and is checked again as it is copied.
        content.size = 0
        with receive(content) as received, change():
            return received.keep(name).pk
