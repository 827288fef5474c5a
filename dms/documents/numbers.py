"""Registration numbers. Call these inside a change: its lock keeps two clerks from getting the same one."""

import re
from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.documents.models import Counter, Document, Journal
from dms.documents.models.directories import PLACEHOLDER

LONGEST_COUNT = 9
# In a sample of the pattern, and for an imported row that has no number.
NO_CASE = "00-00"
BARE_COUNT = re.compile(r"([0-9]{1,6})(?:\D{0,2}|\W?дсп)", re.IGNORECASE)


def format_number(journal: Journal, year: int, count: int, case: str = "") -> str:
    parts = {"year": str(year), "yy": f"{year % 100:02}", "case": case or NO_CASE}
    return PLACEHOLDER.sub(lambda found: parts.get(found[1]) or str(count).zfill(len(found[1])), journal.pattern)


def count_in(number: str, journal: Journal) -> int | None:
    """The counter's value in a number that follows the journal's pattern."""
    counter, shapes = rf"(\d{{1,{LONGEST_COUNT}}})", {"year": r"\d{4}", "yy": r"\d\d", "case": r"\S+?"}
    pieces = PLACEHOLDER.split(journal.pattern)
    shape = "".join(shapes.get(piece, counter) if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
    found = re.fullmatch(shape + r"\D*", number, re.IGNORECASE)
    return int(found[1]) if found else None


def count_to_continue(number: str, journal: Journal) -> int:
    """What the counter must pass for this number: a bare one counts under any pattern."""
    bare = BARE_COUNT.fullmatch(number)
    return count_in(number, journal) or (int(bare[1]) if bare else 0)


def highest_count(journal: Journal, year: int) -> int:
    numbers = Document.objects.filter(journal=journal, year=year).values_list("number", flat=True)
    return max((count_to_continue(number, journal) for number in numbers), default=0)


def last_count(journal: Journal, year: int) -> int:
    return Counter.objects.filter(journal=journal.pk or 0, year=year).values_list("last", flat=True).first() or 0


def free_numbers(journal: Journal, year: int, after: int, wanted: int = 1, case: str = "") -> dict[int, str]:
    """The next numbers by their counts. One that an imported card already has is passed over."""
    used = Document.objects.filter(journal=journal.pk or 0, year=year).exclude(number="")
    free: dict[int, str] = {}
    while missing := wanted - len(free):
        counts = range(after + 1, after + 1 + missing)
        offered = {count: format_number(journal, year, count, case) for count in counts}
        taken = set(used.filter(number__in=offered.values()).values_list("number", flat=True))
        free |= {count: number for count, number in offered.items() if number not in taken}
        after += missing
    return free


def next_number(journal: Journal, year: int) -> str:
    [number] = free_numbers(journal, year, last_count(journal, year)).values()
    return number


def next_numbers(journals: Collection[Journal], year: int) -> dict[Journal, str]:
    """`next_number` of each, in two queries unless one has to be passed over."""
    last = dict(Counter.objects.filter(year=year).values_list("journal", "last"))
    offered = {one: format_number(one, year, last.get(one.pk, 0) + 1) for one in journals}
    used = Document.objects.filter(journal__in=journals, year=year, number__in=offered.values()).exclude(number="")
    taken = set(used.values_list("journal", "number"))
    return {one: next_number(one, year) if (one.pk, number) in taken else number for one, number in offered.items()}


def issue_numbers(journal: Journal, year: int, wanted: int = 1, case: str = "") -> list[str]:
    counter, _ = Counter.objects.get_or_create(journal=journal, year=year)
    issued = free_numbers(journal, year, counter.last, wanted, case)
    counter.last = max(issued)
    counter.save()
    return list(issued.values())


def give_number(document: Document) -> None:
    """Put its journal's next number on the card, unsaved."""
    if "{case}" in document.journal.pattern and not document.case_index:
        raise ValidationError({"case_index": _("This journal's numbers include the index of a case file. Give it.")})
    [document.number] = issue_numbers(document.journal, document.year, case=document.case_index)


def continue_counter_after(journal: Journal, year: int, count: int) -> None:
    counter, _ = Counter.objects.get_or_create(journal=journal, year=year)
    if counter.last < count:
        counter.last = count
        counter.save()


def recount_on_new_pattern(instance: Journal, raw: bool, **signal: Any) -> None:
    """Before a journal is saved: under a new pattern, it goes on after the highest number that fits."""
    if not raw and instance.pk and Journal.objects.filter(pk=instance.pk).exclude(pattern=instance.pattern).exists():
        for year in Document.objects.filter(journal=instance).values_list("year", flat=True).distinct():
            continue_counter_after(instance, year, highest_count(instance, year))
