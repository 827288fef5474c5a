"""Registration numbers. Call these inside a change: its lock keeps two clerks from getting the same one."""

import re

from dms.documents.models import Counter, Document, Journal
from dms.documents.models.directories import PLACEHOLDER

LONGEST_COUNT = 9


def format_number(journal: Journal, year: int, count: int) -> str:
    parts = {"n": str(count), "year": str(year), "yy": f"{year % 100:02}"}
    return PLACEHOLDER.sub(lambda found: parts[found[1]], journal.pattern)


def count_in(number: str, journal: Journal) -> int | None:
    """The counter's value in a number that follows the journal's pattern."""
    shapes = {"n": rf"(\d{{1,{LONGEST_COUNT}}})", "year": r"\d{4}", "yy": r"\d\d"}
    pieces = PLACEHOLDER.split(journal.pattern)
    shape = "".join(shapes[piece] if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
    found = re.fullmatch(shape + r"\D*", number)
    return int(found[1]) if found else None


def issue_numbers(journal: Journal, year: int, wanted: int = 1) -> list[str]:
    """The next free numbers. One that an imported card already has is passed over."""
    counter, _ = Counter.objects.get_or_create(journal=journal, year=year)
    used = Document.objects.filter(journal=journal, year=year).exclude(number="")
    issued: list[str] = []
    while missing := wanted - len(issued):
        offered = [format_number(journal, year, counter.last + step + 1) for step in range(missing)]
        taken = set(used.filter(number__in=offered).values_list("number", flat=True))
        issued += [number for number in offered if number not in taken]
        counter.last += missing
    counter.save()
    return issued


def continue_counter_after(journal: Journal, year: int, count: int) -> None:
    counter, _ = Counter.objects.get_or_create(journal=journal, year=year)
    if counter.last < count:
        counter.last = count
        counter.save()
