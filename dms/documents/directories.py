"""The lists that cards are filled from, as a user may see them, and finding an entry by typing."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet

from dms.documents.models import CustomField, Journal, Kind, Rubric, Urgency
from dms.documents.visibility import known_correspondents
from dms.people.models import Party, User
from dms.people.permissions import present_parties
from dms.text.names import fold

DIRECTORIES: dict[str, Callable[[User], QuerySet[Any]]] = {
    "journals": lambda _: Journal.objects.all(),
    "kinds": lambda _: Kind.objects.all(),
    "urgencies": lambda _: Urgency.objects.all(),
    "rubrics": lambda _: Rubric.objects.filter(retired=False),
    "custom-fields": lambda _: CustomField.objects.all(),
    "executors": lambda _: present_parties(),
    "employees": lambda _: present_parties().filter(is_unit=False),
    "units": lambda _: present_parties().filter(is_unit=True),
    "parties": lambda _: Party.objects.all(),
    "correspondents": known_correspondents,
}
MOST_WORDS = 8


def named_like(entries: QuerySet[Any], typed: str) -> QuerySet[Any]:
    for word in fold(typed)[:200].split()[:MOST_WORDS]:
        entries = entries.filter(key__contains=word)
    return entries
