"""The lists that cards are filled from, as a user may see them, and finding an entry by typing."""

import re
from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet

from dms.documents.models import CustomField, Journal, Kind, Rubric, Urgency
from dms.documents.visibility import known_correspondents
from dms.people.models import Correspondent, Party, User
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
MOST_MATCHES = 25
MOST_CANDIDATES = 900


def nameable_entries(user: User, directory: str) -> QuerySet[Any]:
    """What a card may name. That is more than is offered: an old card keeps a leaver, or a retired rubric."""
    offered = DIRECTORIES[directory](user)
    return offered if offered.model is Correspondent else offered.model.objects.all()


def named_like(entries: QuerySet[Any], typed: str) -> QuerySet[Any]:
    for word in fold(typed)[:200].split()[:MOST_WORDS]:
        entries = entries.filter(key__contains=word)
    return entries


def entries_meant(entries: QuerySet[Any], typed: str) -> tuple[list[Any], bool]:
    """The entries that the typed name stands for, and whether it is their whole name.

    Short of the whole name, only whole words count: «Петров» is neither «Петрова» nor «Петровна».
    """
    key = fold(typed)
    if not key:
        return [], False
    if exact := list(entries.filter(key=key).order_by("id")[:MOST_MATCHES]):
        return exact, True
    words = set(_words(key))
    candidates = list(named_like(entries, typed).values_list("id", "key")[: MOST_CANDIDATES + 1])
    if not words or len(candidates) > MOST_CANDIDATES:
        return [], False
    ids = [pk for pk, other in candidates if words <= set(_words(other))]
    return list(entries.filter(pk__in=ids).order_by("key", "id")[:MOST_MATCHES]), False


def _words(key: str) -> list[str]:
    return re.findall(r"\w+", key)
