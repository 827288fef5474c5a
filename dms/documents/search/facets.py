"""How many of the found documents there are of each kind, rubric and state."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypedDict

from django.db.models import Count, QuerySet

from dms.db.bulk import among
from dms.documents.models import Document, Filing, Kind, Rubric

# An index row has a limited size.
MOST_IN_A_KEY, TOO_MANY = 20, "*"


class Facet(TypedDict):
    id: int | str
    name: str
    count: int


def rubric_key(rubrics: Collection[int]) -> str:
    """A document's rubrics as one value, so that a single pass over one index gives every count."""
    return " ".join(map(str, sorted(rubrics))) if len(rubrics) <= MOST_IN_A_KEY else TOO_MANY


def outdated_keys(ids: Sequence[int]) -> dict[int, str]:
    """The right `rubric_key` of each of these documents that has another."""
    filed: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for pk, stored, rubric in Document.objects.filter(among(ids)).values_list("id", "rubric_key", "filings__rubric"):
        filed[pk, stored] += [rubric] if rubric else []
    return {pk: key for (pk, stored), rubrics in filed.items() if (key := rubric_key(rubrics)) != stored}


def facets(documents: QuerySet[Document]) -> dict[str, list[Facet]]:
    documents = documents.order_by()
    kinds: Counter[int | None] = Counter()
    states: Counter[str] = Counter()
    keys: Counter[str] = Counter()
    for state, kind, key, count in documents.values_list("state", "kind", "rubric_key").annotate(count=Count("*")):
        states[state] += count
        kinds[kind] += count
        keys[key] += count
    rubrics: Counter[int] = Counter()
    if keys.pop(TOO_MANY, 0):
        filings = Filing.objects.filter(document__in=documents.filter(rubric_key=TOO_MANY))
        rubrics.update(filings.values_list("rubric", flat=True))
    for key, count in keys.items():
        for rubric in key.split():
            rubrics[int(rubric)] += count
    return {
        "kind": _named(kinds, dict(Kind.objects.values_list("id", "name"))),
        "rubric": _named(rubrics, dict(Rubric.objects.filter(among(rubrics)).values_list("id", "name"))),
        "state": _named(states, dict(Document.State.choices)),
    }


def _named(counts: Mapping[Any, int], names: Mapping[Any, Any]) -> list[Facet]:
    found = [Facet(id=pk, name=str(names[pk]), count=count) for pk, count in counts.items() if pk in names]
    return sorted(found, key=lambda facet: (-facet["count"], facet["name"]))
