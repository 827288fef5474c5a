"""The journal as rows of a file."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from dms.documents.card import with_whole_card
from dms.documents.models import CustomField, Document
from dms.exchange.rows import COLUMNS, Row
from dms.resolutions.models import Task
from dms.resolutions.tree import depth_first

NAMED = ("journal", "kind", "urgency", "correspondent", "registrar", "operator", "department")


def exportable(documents: QuerySet[Document]) -> QuerySet[Document]:
    return with_whole_card(documents).prefetch_related("tasks__appointed")


def chains_of(document: Document) -> list[list[str]]:
    """Every path from the top of the task tree to a leaf."""
    paths: dict[int | None, list[str]] = {None: []}
    gone = (Task.State.CANCELLED, Task.State.REPLACED)
    tasks = list(depth_first(task for task in document.tasks.all() if task.state not in gone))
    for task in tasks:
        paths[task.pk] = [*paths[task.parent_id], task.appointed.name]
    parents = {task.parent_id for task in tasks}
    return [paths[task.pk] for task in tasks if task.pk not in parents]


def row_of(document: Document) -> Row:
    values: dict[str, Any] = {column: getattr(getattr(document, column), "name", "") for column in NAMED}
    values["text"], values["executors"] = document.body.text, chains_of(document)
    values["rubrics"] = [rubric.name for rubric in document.filed_under]
    values["addressee"] = [party.name for party in document.addressees]
    values |= {column: getattr(document, column) for column in COLUMNS if column not in values}
    return Row(document.number, values, document.custom)


def journal_table(documents: QuerySet[Document]) -> tuple[list[str], Iterator[list[Any]]]:
    """The header and the rows, oldest first."""
    custom = list(CustomField.objects.order_by("id").values_list("name", flat=True))

    def cells(row: Row) -> list[Any]:
        joined = {column: "; ".join(row.values[column]) for column in ("rubrics", "addressee")}
        values = row.values | joined | {"executors": "; ".join(map(" > ".join, row.values["executors"]))}
        return [values[column] for column in COLUMNS] + [row.custom.get(name, "") for name in custom]

    registered = documents.exclude(state__in=[Document.State.DRAFT, Document.State.ANNULLED])
    ordered = exportable(registered).order_by("registered_at", "id").iterator(chunk_size=500)
    return [*COLUMNS, *custom], (cells(row_of(document)) for document in ordered)
