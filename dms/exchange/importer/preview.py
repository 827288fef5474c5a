"""What the new cards of an import come to, told before anything is saved."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from dms.documents.models import Access, Document, Journal
from dms.documents.numbers import count_in, count_to_continue, free_numbers, last_count
from dms.exchange.importer.directories import Directories, Entry
from dms.exchange.importer.open_work import leavers
from dms.exchange.readers.rows import Row, state_of
from dms.exchange.readers.task_trees import people_of
from dms.exchange.report import ImportReport, quoted
from dms.people.models import Party, User
from dms.people.permissions import with_headed_units
from dms.resolutions.models import Task


def participants_of(row: Row) -> set[str]:
    """The names of those who will see the card even if it is restricted."""
    values = row.values
    in_tree = people_of(values["task_tree"]) if values.get("task_tree") else []
    executors = (name for chain in values.get("executors", ()) for name in chain)
    return {values.get("registrar", ""), *values.get("addressee", ()), *executors, *in_tree} - {""}


def _working_on(row: Row) -> set[str]:
    if tree := row.values.get("task_tree"):
        return {task["appointed"] for task in tree["tasks"] if task["state"] in Task.UNFINISHED}
    return {name for chain in row.values.get("executors", ()) for name in chain}


class Preview:
    def __init__(self, directories: Directories, report: ImportReport) -> None:
        self.directories, self.report = directories, report
        self.journals: dict[str, Journal] = {}
        self.added, self.states, self.open_work = Counter[str](), Counter[str](), Counter[str]()
        # By journal and year: the highest count among the file's numbers, and how many rows have no number.
        self.counts: defaultdict[tuple[str, int], int] = defaultdict(int)
        self.unnumbered = Counter[tuple[str, int]]()
        self.unpatterned: set[str] = set()
        # The restricted cards, counted by who takes part in them.
        self.circles = Counter[frozenset[str]]()

    def add(self, row: Row, journal: Journal) -> None:
        self.journals[journal.name] = journal
        self.added[journal.name] += 1
        self.states[state := state_of(row.values)] += 1
        if state == Document.State.OPEN:
            self.open_work.update(_working_on(row))
        if row.values.get("access", Access.ORDINARY) != Access.ORDINARY:
            self.circles[frozenset(participants_of(row))] += 1
        number, place = row.values.get("number"), (journal.name, row.values["registered_at"].year)
        self.counts[place] = max(self.counts[place], count_to_continue(number, journal) if number else 0)
        self.unnumbered[place] += not number
        if number and journal.name not in self.unpatterned and count_in(number, journal) is None:
            self.unpatterned.add(journal.name)
            message = _(
                "“%(value)s” is kept, but new numbers in “%(journal)s” will look like %(pattern)s. "
                "To go on with the old numbers, change the journal's pattern, before or after the import."
            )
            self.report.warn(row.place, message % (quoted(number) | {"journal": journal, "pattern": journal.pattern}))

    def finish(self, stored: Sequence[Journal]) -> None:
        """Call it once the names are resolved."""
        report = self.report
        report.states, report.restricted = dict(self.states), self.circles.total()
        for name, journal in ({one.name: one for one in stored} | self.journals).items():
            report.journals.append({"name": name, "added": self.added[name], "next_number": self._next_number(journal)})
        for model, directory in self.directories.items():
            if names := sorted(map(_described, directory.new_entries())):
                report.new_names.append({"directory": str(capfirst(model._meta.verbose_name_plural)), "names": names})
        self._warn_of_unseen_cards()
        self._warn_of_leavers()

    def _next_number(self, journal: Journal) -> str:
        year = timezone.localdate().year
        last = max(last_count(journal, year), self.counts.get((journal.name, year), 0))
        [number] = free_numbers(journal, year, last + self.unnumbered[journal.name, year]).values()
        return number

    def _party(self, label: str) -> int | None:
        entry = self.directories[Party].found.get(label)
        return entry.pk if entry else None

    def _warn_of_unseen_cards(self) -> None:
        logins = User.objects.filter(is_active=True)
        if not self.circles or logins.filter(is_custodian=True).exists():
            return
        present = with_headed_units(set(logins.values_list("party", flat=True)))
        if unseen := sum(count for names, count in self.circles.items() if present.isdisjoint(map(self._party, names))):
            message = _(
                "Restricted cards that nobody will see, since no one named on them has a login: %(count)d. "
                "Give those people logins, or name a custodian."
            )
            self.report.warnings.insert(0, message % {"count": unseen})

    def _warn_of_leavers(self) -> None:
        gone = leavers()
        for name, count in self.open_work.items():
            if self._party(name) in gone:
                message = _(
                    "%(name)s has left. Their open tasks are imported as cancelled, to be given out anew: %(count)d."
                )
                self.report.warnings.insert(0, message % {"name": name, "count": count})


def _described(entry: Entry) -> str:
    remark = _("unit") if entry.fields.get("is_unit") else entry.remark
    if "type" in entry.fields:
        remark = str(Journal.Type(entry.fields["type"]).label)
    return f"{entry.name} ({remark})" if remark else entry.name
