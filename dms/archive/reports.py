"""The summary under a year's list, and the year's volume of documents."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count
from django.utils.translation import gettext as _

from dms.archive.models import ArchiveRules, CaseFile
from dms.documents.models import Document, Journal
from dms.documents.visibility import visible_to
from dms.people.models import User


@dataclass
class SummaryLine:
    """Counted in volumes, as each is a unit of storage."""

    retention: str
    total: int
    carried_over: int
    for_review: int


def summary(year: int) -> list[SummaryLine]:
    """The last line is the total."""
    rules, cases = ArchiveRules.current(), list(CaseFile.objects.filter(year=year))
    limit = {"years": rules.inventory_over_years}
    groups = {
        _("Permanent"): [case for case in cases if case.permanent],
        _("Over %(years)d years") % limit: [case for case in cases if case.is_long_term(rules) and not case.permanent],
        _("Up to %(years)d years inclusive") % limit: [case for case in cases if not case.is_long_term(rules)],
        _("Total"): cases,
    }
    return [
        SummaryLine(
            name,
            sum(case.volumes for case in some),
            sum(case.volumes for case in some if case.carried_over),
            sum(case.volumes for case in some if case.needs_review),
        )
        for name, some in groups.items()
    ]


@dataclass
class VolumeLine:
    name: str
    # Null in the total.
    journal: int | None
    quarters: list[int]
    total: int
    year_before: int


def volume_report(user: User, year: int) -> list[VolumeLine]:
    """Registered documents by journal and quarter, destroyed ones included. The last line is the total."""
    documents = visible_to(user, counting=True).exclude(state__in=Document.NOT_IN_FORCE).order_by()
    by_quarter = documents.filter(year=year).values_list("journal", "registered_at__quarter").annotate(Count("id"))
    counts = Counter({(journal, quarter): count for journal, quarter, count in by_quarter})
    before = Counter(dict(documents.filter(year=year - 1).values_list("journal").annotate(Count("id"))))

    def line(name: str, journal: int | None, among: list[int]) -> VolumeLine:
        quarters = [sum(counts[pk, quarter] for pk in among) for quarter in range(1, 5)]
        return VolumeLine(name, journal, quarters, sum(quarters), sum(before[pk] for pk in among))

    used = {journal for journal, _quarter in counts} | before.keys()
    lines = [line(one.name, one.pk, [one.pk]) for one in Journal.objects.filter(pk__in=used).order_by("id")]
    return [*lines, line(_("Total"), None, list(used))]
