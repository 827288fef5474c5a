"""The office's documents as cases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from django.db.models import QuerySet

from dms.db.bulk import listed
from dms.documents.models import Document, FieldValue, Filing, Participant, Urgency
from dms.documents.visibility import learnable
from dms.resolutions.models import Extension, Task
from dms.resolutions.selectors import item_tasks, parties_at_work
from dms.text.batches import batched
from recommender.data.cards import FIELDS, build_case, days_allowed, in_days
from recommender.data.catalog import office_catalog
from recommender.data.texts import stored_texts
from recommender.learning.cases import Case, Chain, History

CHUNK = 2000
# Work that was sent back or called off says nothing about who should have had it.
MISTAKEN = (Task.State.RETURNED, Task.State.REPLACED, Task.State.CANCELLED)


def _days_taken(start: datetime, end: datetime | None) -> float | None:
    return in_days(end) - in_days(start) if end and end >= start else None


def office_history() -> History:
    return history_of(list(cases_of(learnable())))


def history_of(cases: Sequence[Case]) -> History:
    urgencies = Urgency.objects.order_by("rank", "id").values_list("id", flat=True)
    return History(cases, office_catalog(), [str(pk) for pk in urgencies])


def cases_of(documents: QuerySet[Document]) -> Iterator[Case]:
    """Oldest first."""
    columns = ("id", "registered_at", "completed_at", "due_on", "state", "summary", "kind", *FIELDS)
    cards = documents.order_by("registered_at", "id").values_list(*columns).iterator(CHUNK)
    for chunk in batched(cards, CHUNK):
        ids = [card[0] for card in chunk]
        rubrics = _grouped(Filing.objects.filter(document__in=listed(ids)).values_list("document", "rubric"))
        # A journal's default addressee says nothing about the letter.
        addressed = Participant.objects.filter(
            document__in=listed(ids), reason=Participant.Reason.ADDRESSEE, by_default=False
        )
        addressees = _grouped(addressed.values_list("document", "party"))
        custom, chains, texts = custom_keys(ids), _chains(ids), stored_texts(ids)
        first_due = _first_due(Extension.objects.filter(document__in=listed(ids), task=None), "document")
        for pk, registered, completed, due_on, state, summary, kind, *values in chunk:
            yield build_case(
                registered,
                first_due.get(pk, due_on),
                dict(zip(FIELDS, values, strict=True)),
                addressees[pk],
                custom[pk],
                id=pk,
                summary=summary,
                text=texts.get(pk, ""),
                kind=kind,
                rubrics=tuple(rubrics[pk]),
                chains=tuple(chains[pk]),
                days=_days_taken(registered, completed),
                is_open=state == Document.State.OPEN,
            )


def case_of(document: Document) -> Case:
    [case] = cases_of(Document.objects.filter(pk=document.pk))
    return case


def task_cases(cards: Sequence[Case]) -> dict[int, Case]:
    """The tasks on these cards by id, oldest first. Each is its card with the task's own times and executor."""
    by_id, found = {card.id: card for card in cards}, {}
    columns = ("id", "document", "level", "appointed", "state", "created_at", "completed_at", "due_on")
    for chunk in batched(by_id, CHUNK):
        first_due = _first_due(Extension.objects.filter(document__in=listed(chunk)), "task")
        for pk, document, level, appointed, state, created, completed, due_on in _work(chunk).values_list(*columns):
            found[pk] = replace(
                by_id[document],
                at=in_days(created),
                # A forecast looks only at how deep the task is and who has it.
                chains=((appointed,) * level,),
                days=_days_taken(created, completed) if state == Task.State.DONE else None,
                is_open=state in Task.UNFINISHED,
                days_allowed=days_allowed(created, first_due.get(pk, due_on)),
            )
    return dict(sorted(found.items(), key=lambda task: task[1].at))


def _first_due(extensions: QuerySet[Extension], of: str) -> dict[int, date]:
    """Deadlines as first set. An extended one would give away that the work took long."""
    return dict(extensions.order_by("-id").values_list(of, "old_due_on"))


def _work(ids: list[int]) -> QuerySet[Task]:
    return Task.objects.filter(document__in=listed(ids)).exclude(state__in=MISTAKEN).exclude(role=Task.Role.INFORMATION)


def _grouped(pairs: Any) -> defaultdict[int, list[Any]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def custom_keys(ids: list[int]) -> defaultdict[int, dict[int, str]]:
    """By document and custom field, the key of each value that is known at registration."""
    keys: defaultdict[int, dict[int, str]] = defaultdict(dict)
    values = FieldValue.objects.filter(document__in=listed(ids), field__filled_later=False)
    for pk, field, key in values.values_list("document", "field", "key"):
        keys[pk][field] = key
    return keys


def _chains(ids: list[int]) -> defaultdict[int, list[Chain]]:
    # After a handover a task is newer than its children.
    tasks = _work(ids).order_by("level", "id")
    columns = ("id", "document", "parent", "appointed", "item", "role")
    paths: dict[int | None, Chain] = {None: ()}
    order: dict[int | None, tuple[tuple[int, bool, int], ...]] = {None: ()}
    leaves: dict[int | None, int] = {}
    for pk, document, parent, appointed, item, role in tasks.values_list(*columns):
        if parent in paths:
            paths[pk], leaves[pk] = (*paths[parent], appointed), document
            order[pk] = (*order[parent], (item, role != Task.Role.LEAD, pk))
            leaves.pop(parent, None)
    in_order = sorted(leaves, key=order.__getitem__)
    return _grouped((leaves[pk], paths[pk]) for pk in in_order)


def executor_question(document: Document, parent: Task | None = None) -> tuple[Case, set[int]]:
    """The card as a question about who works under `parent`, and who must not be offered."""
    tasks = {task.pk: task for task in document.tasks.only("document", "parent", "appointed", "state")}
    above: Chain = ()
    step = parent
    while step:
        above, step = (step.appointed_id, *above), tasks.get(step.parent_id or 0)
    declined = (Task.State.RETURNED, Task.State.REPLACED)
    barred = {
        document.subject_id,
        *above,
        *(parties_at_work(item_tasks(parent)) if parent else ()),
        *(task.appointed_id for task in tasks.values() if task.state in declined),
    }
    return replace(case_of(document), chains=(above,) if above else ()), {pk for pk in barred if pk}
