"""Turning rows into cards and tasks."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.documents.card import value_key, write_related
from dms.documents.models import (
    Batch,
    Body,
    CustomField,
    Document,
    FieldValue,
    Filing,
    Journal,
    Kind,
    Participant,
    Rubric,
    Urgency,
)
from dms.documents.numbers import issue_numbers
from dms.documents.search.index import reindex
from dms.exchange.models import Origin
from dms.exchange.rows import FILLED_LATER, Row
from dms.people.models import Correspondent, Party
from dms.resolutions.models import Resolution, Task
from dms.text.names import fold

REFERENCES: dict[str, Any] = {"kind": Kind, "urgency": Urgency, "correspondent": Correspondent}
REFERENCES |= {"registrar": Party, "operator": Party, "department": Party}
PLAIN = ("external_id", "summary", "access", "registered_at", "due_on", "completed_at")


def digests_of(row: Row) -> dict[str, str]:
    def digest(column: str, value: Any) -> str:
        if isinstance(value, datetime):
            value = value.timestamp()
        text = str(value) if column in ("text", "summary") else fold(str(value))
        return hashlib.blake2s(text.encode(), digest_size=6).hexdigest() if value else ""

    return {column: digest(column, value) for column, value in (row.values | row.custom).items()}


class Directories:
    """Names to entries, creating those not seen before."""

    def __init__(self, default_journal: str) -> None:
        journals = list(Journal.objects.order_by("-id"))
        self.journals = {one.type: one for one in journals} | {one.key: one for one in journals}
        self.default_journal = default_journal or Journal.Type.INCOMING
        self.counts: Counter[tuple[Journal, int]] = Counter()
        self.entries: dict[Any, dict[str, Any]] = {}

    def journal(self, row: Row) -> Journal:
        name = row.values.get("journal") or self.default_journal
        if fold(name) not in self.journals:
            raise ValidationError(f"{row.place}: " + _("There is no journal “%(name)s”.") % {"name": name})
        return self.journals[fold(name)]

    def entry(self, model: Any, name: str, **defaults: Any) -> Any:
        if model not in self.entries:
            self.entries[model] = {one.key: one for one in model.objects.order_by("-id")}
        known, key = self.entries[model], fold(name)
        if key and key not in known:
            known[key] = model.objects.create(name=name, **defaults)
        return known.get(key)

    def field(self, name: str) -> CustomField:
        return self.entry(CustomField, name, filled_later=fold(name) in FILLED_LATER)  # type: ignore[no-any-return]


def _set_columns(document: Document, values: dict[str, Any], directories: Directories) -> None:
    for column, value in values.items():
        if column in PLAIN:
            setattr(document, column, value)
        elif column in REFERENCES:
            defaults = {"is_unit": True} if column == "department" else {}
            setattr(document, column, directories.entry(REFERENCES[column], value, **defaults))
    if "completed_at" in values:
        document.state = Document.State.COMPLETED if document.completed_at else Document.State.OPEN


def _task_fields(document: Document) -> dict[str, Any]:
    states: dict[str, str] = {Document.State.OPEN: Task.State.OPEN, Document.State.COMPLETED: Task.State.DONE}
    state, ended = states.get(document.state, Task.State.ARCHIVED), document.completed_at
    return {"state": state, "due_on": document.due_on, "completed_at": ended, "closed_at": ended}


def create_documents(rows: Sequence[tuple[Row, str]], directories: Directories, batch: Batch) -> list[int]:
    documents, unnumbered = [], defaultdict(list)
    for row, _key in rows:
        year = timezone.localdate(row.values["registered_at"]).year
        document = Document(journal=directories.journal(row), year=year, number=row.values.get("number", ""))
        document.state, document.batch = Document.State.ARCHIVED, batch
        _set_columns(document, row.values, directories)
        documents.append(document)
        if not document.number:
            unnumbered[document.journal, year].append(document)
    for (journal, year), waiting in unnumbered.items():
        for document, number in zip(waiting, issue_numbers(journal, year, len(waiting)), strict=True):
            document.number = number
    Document.objects.bulk_create(documents)

    related: defaultdict[Any, list[Any]] = defaultdict(list)
    for document, (row, key) in zip(documents, rows, strict=True):
        pk = document.pk
        related[Body].append(Body(document_id=pk, text=row.values.get("text", "")))
        related[Origin].append(Origin(document_id=pk, content_key=key, columns=digests_of(row)))
        for name in row.values.get("rubrics", ()):
            related[Filing].append(Filing(document_id=pk, rubric=directories.entry(Rubric, name)))
        for name, value in row.custom.items():
            field = directories.field(name)
            if value:
                related[FieldValue].append(FieldValue(document_id=pk, field=field, value=value, key=value_key(value)))
        taking_part = [(directories.entry(Party, name), 2) for name in row.values.get("addressee", ())]
        for party, reason in [(document.registrar, Participant.Reason.REGISTRAR), *taking_part]:
            if party:
                related[Participant].append(Participant(document_id=pk, party=party, reason=reason))
    for model, objects in related.items():
        model.objects.bulk_create(objects)
    _create_tasks([(document, row) for document, (row, _key) in zip(documents, rows, strict=True)], directories)
    return [document.pk for document in documents]


def _create_tasks(rows: Sequence[tuple[Document, Row]], directories: Directories) -> None:
    levels: defaultdict[int, list[Task]] = defaultdict(list)
    resolutions, participants = [], {}
    for document, row in rows:
        if not row.values.get("executors"):
            continue
        resolution = Resolution(document=document, created_at=document.registered_at)
        resolutions.append(resolution)
        nodes: dict[tuple[int, ...], Task] = {}
        for chain in row.values["executors"]:
            path: tuple[int, ...] = ()
            for party in (directories.entry(Party, name) for name in chain):
                parent, path = nodes.get(path), (*path, party.pk)
                if path not in nodes:
                    has_lead = any(other[:-1] == path[:-1] for other in nodes)
                    task = Task(document=document, resolution=resolution, parent=parent, level=len(path))
                    task.role = Task.Role.CO if has_lead else Task.Role.LEAD
                    task.appointed, task.author, task.created_at = (
                        party,
                        parent.appointed if parent else None,
                        resolution.created_at,
                    )
                    vars(task).update(_task_fields(document))
                    nodes[path] = task
                    levels[len(path)].append(task)
                    participants[document.pk, party.pk] = Participant(document=document, party=party, reason=3)
    Resolution.objects.bulk_create(resolutions)
    for level in sorted(levels):
        Task.objects.bulk_create(levels[level])
    Participant.objects.bulk_create(participants.values(), ignore_conflicts=True)


def update_document(document: Document, row: Row, columns: set[str], directories: Directories) -> None:
    values = {column: value for column, value in row.values.items() if column in columns}
    _set_columns(document, values, directories)
    document.version += 1
    document.save()
    card: Any = {"custom": {directories.field(name).name: row.custom[name] for name in columns & row.custom.keys()}}
    if "text" in values:
        card["text"] = values["text"]
    if "rubrics" in values:
        card["rubrics"] = [directories.entry(Rubric, name) for name in values["rubrics"]]
    if "addressee" in values:
        card["addressees"] = [directories.entry(Party, name) for name in values["addressee"]]
    write_related(document, card)
    if "executors" in values:
        document.resolutions.all().delete()
        document.participants.filter(reason=Participant.Reason.WORK).delete()
        _create_tasks([(document, row)], directories)
    elif columns & {"completed_at", "due_on"}:
        document.tasks.update(**_task_fields(document))
    reindex([document.pk])
