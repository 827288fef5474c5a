"""Reads of the archive. Counts and dates come from the cards that the reader sees, as the lists behind them do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Count, F, Max, Min, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from dms.archive.models import Act, ArchiveRules, CaseFile, FileErasure, Hold, Placement
from dms.archive.permissions import FINISHED, approves_acts
from dms.documents.models import Document, Link
from dms.documents.visibility import visible_to
from dms.inbox.models import Item
from dms.outgoing.models import RepeatingItem
from dms.people.models import User, operator

SHEETS = Sum(Coalesce("sheets", 1))


def case_files() -> QuerySet[CaseFile]:
    return CaseFile.objects.select_related("act", "hold").order_by("year", "key")


def open_cases() -> QuerySet[CaseFile]:
    return CaseFile.objects.filter(closed_on=None).order_by("-year", "key")


def listed_years() -> list[int]:
    return list(CaseFile.objects.order_by("-year").values_list("year", flat=True).distinct())


def contents_of(user: User, case: CaseFile) -> QuerySet[Document]:
    return visible_to(user).filter(placement__case=case)


def unfiled(user: User, year: int) -> QuerySet[Document]:
    """Finished documents of this year that are in no case file yet."""
    finished = visible_to(user).filter(year=year, state__in=FINISHED, placement=None, destroyed_at=None)
    # The former card of a re-registered document shares its successor's fate.
    return finished.exclude(pk__in=Link.objects.filter(type=Link.Type.REREGISTERED).values("target"))


def held_documents() -> Q:
    holds = Hold.objects.all()
    in_held_cases = Placement.objects.filter(case__in=holds.exclude(case=None).values("case"))
    return Q(pk__in=holds.exclude(document=None).values("document")) | Q(pk__in=in_held_cases.values("document"))


def protected() -> QuerySet[Document]:
    """Never destroyed: what is open or on hold, an order whose items repeat, a card whose letter is in the inbox."""
    repeating = Q(pk__in=RepeatingItem.objects.exclude(next_on=None).values("task__document"))
    in_inbox = Q(pk__in=Item.objects.filter(state__in=Item.OPEN).exclude(document=None).values("document"))
    return Document.objects.filter(Q(state=Document.State.OPEN) | held_documents() | repeating | in_inbox)


def reworked() -> QuerySet[Placement]:
    """Taken back into work and finished after their case file was closed, so that its retention is not theirs."""
    again = Placement.objects.filter(document__completed_at__gt=F("filed_at"))
    return again.filter(document__completed_at__date__gt=F("case__closed_on"))


def visible_holds(user: User) -> QuerySet[Hold]:
    holds = Hold.objects.select_related("document", "case", "placed_by")
    return holds.filter(Q(document=None) | Q(document__in=visible_to(user).filter(hold__isnull=False)))


def visible_erasures(user: User) -> QuerySet[FileErasure]:
    seen = visible_to(user).filter(pk__in=FileErasure.objects.values("document"))
    return FileErasure.objects.filter(document__in=seen).select_related(
        "document", "file__content", "asked_by__party", "confirmed_by__party"
    )


def acts() -> QuerySet[Act]:
    return Act.objects.select_related("prepared_by__party", "approved_by__party")


def acts_to_approve(user: User) -> QuerySet[Act]:
    if not approves_acts(user):
        return Act.objects.none()
    return acts().filter(state=Act.State.DRAFT).exclude(prepared_by__party=user.party_id).order_by("id")


def digest_sections(user: User) -> list[tuple[StrOrPromise, QuerySet[Act]]]:
    return [(_("Destruction acts that await your approval"), acts_to_approve(user))]


@dataclass
class Extent:
    """How much a case file or a volume holds."""

    documents: int = 0
    sheets: int = 0
    first: date | None = None
    last: date | None = None

    @property
    def dates(self) -> str:
        return " – ".join(f"{day:%d.%m.%Y}" for day in dict.fromkeys([self.first, self.last]) if day)


def extents(documents: QuerySet[Document], by: str) -> dict[int, Extent]:
    totals = Count("id"), SHEETS, Min("registered_at"), Max("registered_at")
    named = {f"total_{place}": total for place, total in enumerate(totals)}
    rows: Iterable[tuple[int, int, int, datetime, datetime]] = documents.order_by().values_list(by).annotate(**named)
    return {
        key: Extent(count, sheets, timezone.localdate(first), timezone.localdate(last))
        for key, count, sheets, first, last in rows
    }


@dataclass
class CaseRow:
    """A case file as one reader sees it."""

    case: CaseFile
    extent: Extent
    due_on: date | None
    # Its place in the list, from 1.
    serial: int
    obstacle: str = ""

    @property
    def pk(self) -> int:
        return self.case.pk


def rows_of(user: User, cases: Iterable[CaseFile]) -> list[CaseRow]:
    cases, rules = list(cases), ArchiveRules.current()
    filled = extents(visible_to(user).filter(placement__case__in=cases), "placement__case")
    return [
        CaseRow(case, filled.get(case.pk, Extent()), case.due_on(rules), serial) for serial, case in enumerate(cases, 1)
    ]


def obstacles(cases: Sequence[CaseFile]) -> dict[int, str]:
    """By case file, why it cannot be destroyed today. The words name no card, as the reader may not see it."""
    rules, today, found = ArchiveRules.current(), timezone.localdate(), {}
    held = set(Hold.objects.filter(case__in=cases).values_list("case", flat=True))
    blocked = set(protected().filter(placement__case__in=cases).values_list("placement__case", flat=True))
    outdated = set(reworked().filter(case__in=cases).values_list("case", flat=True))
    for case in cases:
        if (case.due_on(rules) or date.max) > today:
            found[case.pk] = _("Its retention has not run out.")
        elif case.pk in held:
            found[case.pk] = _("The case file is on hold.")
        elif case.pk in blocked:
            found[case.pk] = _("A document in it is in progress or on hold.")
        elif case.pk in outdated:
            found[case.pk] = _("A document in it was finished after it was closed. Reopen it and close it again.")
    return found


def due_rows(user: User) -> list[CaseRow]:
    """The case files whose retention has run out and that are on no act."""
    rules, today = ArchiveRules.current(), timezone.localdate()
    closed = case_files().filter(act=None, permanent=False).exclude(closed_on=None)
    cases = [case for case in closed if (case.due_on(rules) or date.max) <= today]
    return with_obstacles(rows_of(user, cases))


def act_rows(act: Act) -> list[CaseRow]:
    """Unlike any other list, this counts every card: whoever approves an act must know how much it destroys."""
    rows = rows_of(operator(), case_files().filter(act=act))
    return with_obstacles(rows) if act.state == Act.State.DRAFT else rows


def with_obstacles(rows: list[CaseRow]) -> list[CaseRow]:
    found = obstacles([row.case for row in rows])
    for row in rows:
        row.obstacle = found.get(row.pk, "")
    return rows


def inventory_rows(user: User, year: int, *, permanent: bool) -> list[CaseRow]:
    """Permanent and long-term case files go on inventories of their own."""
    rules, closed = ArchiveRules.current(), case_files().filter(year=year, permanent=permanent).exclude(closed_on=None)
    return rows_of(user, [case for case in closed if case.is_long_term(rules)])
