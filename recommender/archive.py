"""The office's documents as cases."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from dms.documents.models import Document, FieldValue, Filing, Kind, Participant, Rubric
from dms.documents.visibility import learnable
from dms.people.models import Party
from dms.resolutions.models import Task
from recommender.learning.cases import Case, Chain, History

FIELDS = ("journal", "urgency", "access", "correspondent", "registrar", "operator", "department")
CHUNK = 2000
# Work that was sent back or called off says nothing about who should have had it.
MISTAKEN = (Task.State.RETURNED, Task.State.REPLACED, Task.State.CANCELLED)


def in_days(moment: datetime) -> float:
    return moment.timestamp() / 86400


def office_history() -> History:
    return History(list(cases_of(learnable())), office_names())


def office_names() -> dict[Any, dict[int, str]]:
    directories: dict[str, Any] = {"kind": Kind, "rubric": Rubric, "executor": Party}
    return {task: dict(model.objects.values_list("id", "name")) for task, model in directories.items()}


def cases_of(documents: QuerySet[Document]) -> Iterator[Case]:
    """Oldest first."""
    columns = ("id", "registered_at", "completed_at", "state", "summary", "body__text", "kind", *FIELDS)
    cards = documents.order_by("registered_at", "id").values_list(*columns).iterator(CHUNK)
    while chunk := list(islice(cards, CHUNK)):
        ids = [card[0] for card in chunk]
        rubrics = _grouped(Filing.objects.filter(document__in=ids).values_list("document", "rubric"))
        extra, chains = _other_fields(ids), _chains(ids)
        for pk, registered, completed, state, summary, text, kind, *values in chunk:
            fields = {name: (str(value),) for name, value in zip(FIELDS, values, strict=True) if value is not None}
            days = in_days(completed) - in_days(registered) if completed and completed >= registered else None
            yield Case(
                id=pk,
                at=in_days(registered),
                summary=summary,
                text=text,
                fields=fields | extra[pk],
                kind=kind,
                rubrics=tuple(rubrics[pk]),
                chains=tuple(chains[pk]),
                days=days,
                is_open=state == Document.State.OPEN,
            )


def _grouped(pairs: Any) -> defaultdict[int, list[Any]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def _other_fields(ids: list[int]) -> defaultdict[int, dict[str, tuple[str, ...]]]:
    fields: defaultdict[int, dict[str, tuple[str, ...]]] = defaultdict(dict)
    values = FieldValue.objects.filter(document__in=ids, field__filled_later=False)
    for pk, field, key in values.values_list("document", "field", "key"):
        fields[pk][f"custom:{field}"] = (key,)
    addressed = Participant.objects.filter(document__in=ids, reason=Participant.Reason.ADDRESSEE)
    for pk, parties in _grouped(addressed.values_list("document", "party")).items():
        fields[pk]["addressee"] = tuple(map(str, parties))
    return fields


def _chains(ids: list[int]) -> defaultdict[int, list[Chain]]:
    tasks = Task.objects.filter(document__in=ids).exclude(state__in=MISTAKEN).exclude(role=Task.Role.INFORMATION)
    paths: dict[int | None, Chain] = {None: ()}
    leaves: dict[int | None, int] = {}
    for pk, document, parent, appointed in tasks.values_list("id", "document", "parent", "appointed"):
        if parent in paths:
            paths[pk], leaves[pk] = (*paths[parent], appointed), document
            leaves.pop(parent, None)
    return _grouped((document, paths[pk]) for pk, document in leaves.items())
