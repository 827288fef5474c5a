"""Moving documents when the rubric list changes, while reports on past periods stay as they were."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db import connection
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy

from dms.db.bulk import insert
from dms.db.transaction import change
from dms.documents.models import Document, Filing, FormerFiling, Rubric
from dms.documents.search.jobs import reindex_soon
from dms.documents.signals import documents_refiled, merge_requested
from dms.history.actions import Action
from dms.people.models import Role, User
from dms.people.permissions import require_role

REFILED = Action("document.refiled", gettext_lazy("Moved by a change to the rubric list"))

Filed = tuple[int, str]
"""A rubric's id and the result under it."""


@change()
def refile_documents(actor: User, filings: Mapping[int, Sequence[Filed]]) -> dict[int, list[Filed]]:
    """Give each document these filings instead of its own, and return those that they had."""
    require_role(actor, Role.ADMIN)
    merge_requested.send(Rubric)
    ids, now = list(filings), timezone.now()
    before: dict[int, list[Filed]] = {pk: [] for pk in ids}
    current = Filing.objects.filter(document__in=ids)
    for pk, rubric, result in current.values_list("document", "rubric", "result"):
        before[pk].append((rubric, result))
    former: dict[int, Any] = {pk: filed or [(None, "")] for pk, filed in before.items()}
    insert(FormerFiling, _rows(former, until=connection.ops.adapt_datetimefield_value(now)))
    current.delete()
    insert(Filing, _rows(filings))
    documents_refiled.send(Document, before=before, after=filings)
    moved = Document.objects.filter(pk__in=ids)
    moved.update(version=F("version") + 1)
    names = dict(Rubric.objects.values_list("id", "name"))
    changes = {pk: ["; ".join(names[rubric] for rubric, _result in one[pk]) for one in (before, filings)] for pk in ids}
    REFILED.record_many(actor, {pk: {"changes": {"rubrics": both}} for pk, both in changes.items()})
    reindex_soon(ids)
    return before


def _rows(filings: Mapping[int, Sequence[tuple[int | None, str]]], **rest: Any) -> list[dict[str, Any]]:
    return [{"document": pk, "rubric": one, "result": result, **rest} for pk in filings for one, result in filings[pk]]


def filings_as_of(documents: QuerySet[Document], day: date) -> Iterator[tuple[int, int, str]]:
    """(document, rubric, result) as the rubric list stood at the end of `day`."""
    day_end = datetime.combine(day + timedelta(days=1), time(), timezone.get_current_timezone())
    later = FormerFiling.objects.filter(until__gte=day_end)
    untouched = Filing.objects.filter(~Exists(later.filter(document=OuterRef("document"))), document__in=documents)
    yield from untouched.order_by().values_list("document", "rubric", "result")

    first_move: dict[int, datetime] = {}
    moved = later.filter(document__in=documents).order_by("until", "id")
    for pk, rubric, result, until in moved.values_list("document", "rubric", "result", "until"):
        if first_move.setdefault(pk, until) == until and rubric is not None:
            yield pk, rubric, result


def with_descendants(rubric_id: int) -> list[int]:
    children = defaultdict(list)
    for pk, parent in Rubric.objects.exclude(parent=None).values_list("id", "parent"):
        children[parent].append(pk)
    found = [rubric_id]
    for pk in found:
        found.extend(children.pop(pk, []))
    return found
