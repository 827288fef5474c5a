"""The first reading of an import: every row is checked and matched with a stored document, and nothing is saved."""

import hashlib
import sqlite3
from array import array
from collections import defaultdict
from contextlib import closing
from functools import lru_cache
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.documents.models import Access, CustomField, Document, Journal
from dms.documents.models.cards import LONGEST_SUMMARY, LONGEST_TEXT
from dms.documents.visibility import visible_among, visible_to
from dms.exchange import limits
from dms.exchange.importer.directories import Directories
from dms.exchange.importer.preview import Preview, participants_of
from dms.exchange.importer.stored import Values, digest, results_column, translated
from dms.exchange.models import Origin
from dms.exchange.options import ImportOptions
from dms.exchange.readers.columns import CUSTOM_PREFIX, FILLED_LATER, JOURNAL, heading_key
from dms.exchange.readers.destinations import Destinations
from dms.exchange.readers.rows import Row, state_of
from dms.exchange.readers.task_trees import too_many_tasks
from dms.exchange.report import ImportReport, quoted
from dms.people.models import Party, User, operator
from dms.resolutions.models import MOST_TASK_LEVELS, MOST_TASKS
from dms.text.names import fold

ROWS_A_CHUNK = 200
NEW, LEFT_OUT = 0, -1
LONGEST = {"external_id": limits.LONGEST_ID, "dispatch_method": limits.LONGEST_ID, "summary": LONGEST_SUMMARY}
LONGEST |= dict.fromkeys(["number", "sender_number"], limits.LONGEST_NUMBER) | {"text": LONGEST_TEXT}
LONGEST |= {
    name: Document._meta.get_field(name).max_length or 0  # type: ignore[union-attr]
    for name in ("sender_signer", "sender_email", "sender_phone")
}
# These are filled in as the work goes on, so they are no part of what makes a row the same row.
LATER = {"executors", "task_tree", "due_on", "completed_at", "card_state", "rubric_results", "annulment_reason"}
LIKENESS = ("number", "summary", "text")

_folded = lru_cache(1000)(fold)


def columns_of(row: Row) -> Values:
    """All that the row says, with its custom fields. An empty number or journal says nothing."""
    values = {
        name: value for name, value in row.values.items() if value or name not in ("journal", "number", "external_id")
    }
    address = values.pop("correspondent_address", "")
    if values.get("correspondent") and address:
        values["correspondent"] += f"\n{address}"
    if "completed_at" in values or values.pop("card_state", ""):
        values["card_state"] = state_of(row.values)
    if "rubric_results" in values:
        values["rubric_results"] = results_column(values["rubric_results"])
    return values | {CUSTOM_PREFIX + _folded(name): value for name, value in row.custom.items()}


def changed_in_file(values: Values, origin: Origin | None) -> Values:
    if origin is None:
        return values
    return {column: value for column, value in values.items() if digest(value) != origin.said.get(column)}


class Validator:
    """After `finish`, `matches` has for each row the id of the document that it already is, NEW or LEFT_OUT."""

    def __init__(self, actor: User, options: ImportOptions, report: ImportReport) -> None:
        self.actor, self.options, self.report = actor, options, report
        self.directories, self.matches = Directories(), array("q")
        self.destinations, self.preview = Destinations(options), Preview(self.directories, report)
        # On disk, so that memory does not grow with the file.
        self.seen = sqlite3.connect("")
        self.seen.execute("CREATE TABLE seen (identity PRIMARY KEY, place) WITHOUT ROWID")
        self.seen.execute("CREATE TABLE content (position INTEGER PRIMARY KEY, key)")
        self.seen.execute("CREATE TABLE repeats (digest PRIMARY KEY, count) WITHOUT ROWID")

    def closing(self) -> closing[sqlite3.Connection]:
        return closing(self.seen)

    def journal_of(self, row: Row) -> Journal:
        name = row.values.get("journal") or row.journal
        return self.destinations.named(name) if name else self.destinations.default

    def values_of(self, row: Row) -> Values:
        values = columns_of(row)
        return values | {"journal": self.journal_of(row).name} if "journal" in values else values

    def content_key(self, position: int) -> str:
        found = self.seen.execute("SELECT key FROM content WHERE position = ?", [position]).fetchone()
        return found[0] if found else ""

    def add(self, rows: list[Row]) -> None:
        rows = [row for row in rows if self._is_valid(row)]
        matches = self._match(rows)
        origins = Origin.objects.in_bulk([pk for pk in matches if pk > NEW])
        for row, pk in zip(rows, matches, strict=True):
            if pk == NEW:
                self.preview.add(row, self.journal_of(row))
                self._want(row, self.values_of(row) | {"journal": self.journal_of(row).name})
            elif pk != LEFT_OUT:
                self._want(row, changed_in_file(self.values_of(row), origins.get(pk)))
        self.matches.extend(matches)
        if len(self.matches) > limits.MOST_ROWS:
            raise ValidationError(_("One import may have at most %(limit)d documents.") % {"limit": limits.MOST_ROWS})

    def finish(self) -> None:
        for directory in self.directories.values():
            directory.resolve(self.options.names, self.report)
        self.preview.finish(self.destinations.stored)

    def _is_valid(self, row: Row) -> bool:
        values, causes = row.values, []
        registered, completed = values.get("registered_at"), values.get("completed_at")
        if not registered:
            causes.append(_("The registration date is missing."))
        elif registered.year > timezone.now().year + 1:
            causes.append(_("The registration date is in the year %(year)d.") % {"year": registered.year})
        elif completed and completed < registered:
            self.report.warn(row.place, _("Completed before it was registered. Its duration is not learned from."))
        for column, limit in LONGEST.items():
            if len(values.get(column, "")) > limit:
                message = _("“%(column)s” is longer than %(limit)d characters.")
                causes.append(message % {"column": JOURNAL.label(column), "limit": limit})
        lengths = list(map(len, values.get("executors", ())))
        if max(lengths, default=0) > MOST_TASK_LEVELS or len(lengths) > MOST_TASKS:
            causes += too_many_tasks().messages
        if values.get("correspondent_address") and not values.get("correspondent"):
            self.report.warn(row.place, _("The address has no correspondent, and is not kept."))
        for cause in causes:
            self.report.refuse(row.place, cause)
        return not causes

    def _is_first(self, identity: str, row: Row) -> bool:
        if self.seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", [identity, row.place]).rowcount:
            return True
        [other] = self.seen.execute("SELECT place FROM seen WHERE identity = ?", [identity]).fetchone()
        self.report.refuse(row.place, _("The same id or number is in “%(other)s”.") % {"other": other})
        return False

    def _new_content_key(self, row: Row, position: int) -> str:
        """Rows that are alike are told apart by their order."""
        values = columns_of(row) | row.unmarked | {"journal": self.journal_of(row).name}
        lasting = (
            one
            for one in values
            if one not in LATER and heading_key(one.removeprefix(CUSTOM_PREFIX)) not in FILLED_LATER
        )
        content = sorted((column, str(values[column])) for column in lasting if values[column])
        digested = hashlib.sha256(repr(content).encode()).hexdigest()[:24]
        counted = "INSERT INTO repeats VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count"
        key = f"{digested}-{self.seen.execute(counted, [digested]).fetchall()[0][0]}"
        self.seen.execute("INSERT INTO content VALUES (?, ?)", [position, key])
        return key

    def _match(self, rows: list[Row]) -> list[int]:
        stored = visible_to(operator())
        ids = [row.values.get("external_id") for row in rows]
        numbers = [self.number_of(row) for row in rows]
        keys = [
            "" if ids[index] or numbers[index] else self._new_content_key(row, len(self.matches) + index)
            for index, row in enumerate(rows)
        ]
        by_id = dict(stored.filter(external_id__in=[*filter(None, ids)]).values_list("external_id", "id"))
        by_number = self.holders_of(numbers, stored)
        keyed = stored.filter(origin__content_key__in=[*filter(None, keys)])
        by_content = dict(keyed.values_list("origin__content_key", "id"))
        elsewhere = self._imported_elsewhere(rows, stored)
        matches = []
        for row, external_id, number, key in zip(rows, ids, numbers, keys, strict=True):
            pk = by_id.get(external_id or "") or by_content.get(key) or NEW
            holder = by_number.get(number)
            if not pk and holder:
                pk = holder["id"]
                if self._is_another(row, holder):
                    self.report.refuse(row.place, taken_number(row))
            if not pk and (twins := elsewhere.get(self._likeness(row))):
                pk = self._twin(row, twins)
            identities = [external_id and f"id {external_id}", number and f"number {number}", pk and f"card {pk}"]
            matches.append(pk if all(self._is_first(one, row) for one in identities if one) else LEFT_OUT)
        seen = set(
            visible_to(self.actor).filter(pk__in=[pk for pk in matches if pk > NEW]).values_list("id", flat=True)
        )
        for index, pk in enumerate(matches):
            # The same words whatever the card holds, so that a file cannot be used to guess at it.
            if pk > NEW and pk not in seen:
                self.report.warn(rows[index].place, _("An import by you cannot change this card. The row is left out."))
                matches[index] = LEFT_OUT
        return matches

    @staticmethod
    def _likeness(row: Row) -> tuple[Any, ...]:
        """What stays the same in a row whichever journal it is sent to."""
        return row.values["registered_at"], *(digest(row.values.get(column)) for column in LIKENESS)

    def _imported_elsewhere(self, rows: list[Row], stored: QuerySet[Document]) -> dict[Any, list[Any]]:
        """The cards that earlier imports made of rows like these, by `_likeness`."""
        unbound = (row.values for row in rows if not (row.values.get("external_id") or row.values.get("journal")))
        alike = stored.filter(registered_at__in={values["registered_at"] for values in unbound}, origin__isnull=False)
        if len(journals := {self.journal_of(row).pk for row in rows if self.journal_of(row).pk}) == 1:
            alike = alike.exclude(journal__in=journals)
        found = defaultdict(list)
        for card in alike.order_by("id").values("id", "registered_at", "journal__name", "origin__said"):
            found[card["registered_at"], *map(card["origin__said"].get, LIKENESS)].append(card)
        return found

    def _twin(self, row: Row, cards: list[Any]) -> int:
        """The card in another journal that the row is, if the person says so; or else NEW."""
        journal = self.journal_of(row).name
        card = next((one for one in cards if one["journal__name"] != journal), None)
        if card is None or row.values.get("external_id") or row.values.get("journal"):
            return NEW
        names = {"old": card["journal__name"], "new": journal}
        text = _("Rows for “%(new)s” have already been imported into “%(old)s”. To move them, undo that import first.")
        choices = {"same": _("They are the same documents: leave them there"), "new": _("Add them again")}
        # A card hidden from the actor follows the answer, but never prompts the question.
        report = self.report if visible_among(self.actor, {card["id"]}) else ImportReport()
        if report.ask(self.options, "{old} / {new}".format(**names), row.place, text % names, choices) != "same":
            return NEW
        cards.remove(card)
        return int(card["id"])

    def number_of(self, row: Row) -> tuple[str, int, str] | None:
        number = row.values.get("number")
        return (self.journal_of(row).name, row.values["registered_at"].year, number) if number else None

    def holders_of(self, numbers: list[Any], documents: QuerySet[Document]) -> dict[Any, Any]:
        """The documents that have these numbers."""
        wanted = defaultdict(list)
        holders: dict[Any, Any] = {}
        for journal, year, number in filter(None, numbers):
            wanted[journal, year].append(number)
        for (journal, year), some in wanted.items():
            numbered = documents.filter(journal=self.destinations.named(journal).pk or 0, year=year).exclude(number="")
            fields = ("id", "number", "external_id", "registered_at", "summary", "origin")
            holders |= {(journal, year, one["number"]): one for one in numbered.filter(number__in=some).values(*fields)}
        return holders

    def _is_another(self, row: Row, holder: dict[str, Any]) -> bool:
        """Whether the row only shares its number with this card. A card hidden from the actor tells nothing."""
        other_day = timezone.localdate(holder["registered_at"]) != row.values["registered_at"].date()
        unlike = other_day and holder["summary"] != row.values.get("summary", holder["summary"])
        differs = unlike or bool(holder["external_id"] and row.values.get("external_id"))
        return differs and bool(visible_among(self.actor, {holder["id"]}))

    def _want(self, row: Row, values: Values) -> None:
        def want(model: Any, label: str) -> None:
            self.directories[model].want(label, row.place)

        if row.values.get("access", Access.ORDINARY) != Access.ORDINARY:
            self.directories[Party].admitted |= participants_of(row)

        if row.people:
            self.directories[Party].details = row.people
        if department := values.get("department"):
            self.directories[Party].units.add(department)
        translated(values, want, bool)
        for name, value in row.custom.items():
            if value:
                want(CustomField, name)


def taken_number(row: Row) -> str:
    return _("The number %(value)s belongs to another document in this journal and year.") % quoted(
        row.values["number"]
    )
