"""How many of the found documents there are of each kind, rubric and state."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, TypedDict

from django.db.models import Count, QuerySet

from dms.documents.models import Document, Kind, Rubric


class Facet(TypedDict):
    id: int | str
    name: str
    count: int


def facets(documents: QuerySet[Document]) -> dict[str, list[Facet]]:
    documents = documents.order_by()
    kinds: Counter[int | None] = Counter()
    states: Counter[str] = Counter()
    # One pass over the cards gives both.
    for state, kind, count in documents.values_list("state", "kind").annotate(count=Count("*")):
        states[state] += count
        kinds[kind] += count
    filed = documents.filter(filings__isnull=False).values_list("filings__rubric").annotate(count=Count("*"))
    rubrics = dict(filed)
    return {
        "kind": _named(kinds, dict(Kind.objects.values_list("id", "name"))),
        "rubric": _named(rubrics, dict(Rubric.objects.filter(pk__in=rubrics).values_list("id", "name"))),
        "state": _named(states, dict(Document.State.choices)),
    }


def _named(counts: Mapping[Any, int], names: Mapping[Any, Any]) -> list[Facet]:
    found = [Facet(id=pk, name=str(names[pk]), count=count) for pk, count in counts.items() if pk in names]
    return sorted(found, key=lambda facet: (-facet["count"], facet["name"]))
