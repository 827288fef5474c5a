"""Importing a row again: what the file changed is taken, and what was changed in Dyak is kept."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext_lazy

from dms.documents.actions.access import restrict_copies
from dms.documents.models import Body, Document, FieldValue, Filing, Participant
from dms.documents.search.index import reindex
from dms.exchange.importer.open_work import cancel_leavers_tasks
from dms.exchange.importer.stored import (
    BODY_FIELDS,
    CARD_FIELDS,
    TIMES,
    CoApplicant,
    Values,
    digest,
    digests_of,
    read_stored,
    results_column,
    tree_of,
    unstamp,
    work_columns,
)
from dms.exchange.importer.writer import write_related, write_trees
from dms.exchange.models import Origin, PendingUpdate
from dms.exchange.readers.columns import CUSTOM_PREFIX, JOURNAL
from dms.files.actions.attachments import attach_content
from dms.files.models import Content
from dms.history.actions import Action
from dms.history.models import Event
from dms.people.models import operator
from dms.resolutions.models import Resolution, Task, Term

IMPORTED = Action("document.imported", gettext_lazy("Imported"))
UPDATED = Action("document.reimported", gettext_lazy("Updated by an import"))

FIXED = {"journal", "number"}
TREE = {"executors", "task_tree"}
# A change to any of these makes the tasks anew.
WORK = {*TREE, "registered_at", "due_on", "completed_at", "card_state"}
MERGED = "_merged"
WORK_ACTIONS = ("task.", "resolution.", "extension.", "term.")


@dataclass
class StoredCard:
    """A stored document beside what the last import said of it. A card registered in Dyak has no origin."""

    values: Values
    origin: Origin | None
    has_work_history: bool
    is_destroyed: bool

    def changed_here(self, column: str) -> bool:
        return self.origin is None or digest(self.values.get(column)) != self.origin.wrote.get(column)

    def split_conflicts(self, offered: Values) -> tuple[Values, set[str]]:
        """Of the columns that the file has changed: those to take, and those in conflict."""
        if "task_tree" in offered or "executors" in offered:
            merged = self.values | {"task_tree": None} | offered
            offered = offered | {
                name: value for name, value in work_columns(tree_of(merged), merged).items() if name in offered
            }
        differing = {name: value for name, value in offered.items() if digest(value) != digest(self.values.get(name))}
        kept = {column for column in differing if column in FIXED or self.changed_here(column)}
        if "registered_at" in differing and _year(differing["registered_at"]) != _year(self.values["registered_at"]):
            kept.add("registered_at")
        if self.is_destroyed or (
            self.values["card_state"] == Document.State.ANNULLED and self.changed_here("card_state")
        ):
            kept |= differing.keys()
        loses_details = "executors" in differing and self.values["task_tree"] and "task_tree" not in differing
        worked_on = self.has_work_history or any(map(self.changed_here, [*TREE, "card_state"]))
        if loses_details or worked_on:
            kept |= WORK & differing.keys()
        return {column: value for column, value in differing.items() if column not in kept}, kept


def _year(stamped: str) -> int:
    moment = unstamp(stamped)
    assert isinstance(moment, datetime)
    return timezone.localdate(moment).year


def actions_since_import(ids: Collection[int]) -> list[tuple[Any, str]]:
    events = Event.objects.filter(document_id__in=ids).exclude(action__in=[IMPORTED.code, UPDATED.code])
    return list(events.order_by().values_list("document_id", "action"))


def read_stored_cards(ids: Sequence[int]) -> dict[int, StoredCard]:
    if not ids:
        return {}
    origins = Origin.objects.in_bulk(ids)
    actions, cards = actions_since_import(ids), read_stored(ids)
    worked_on = {pk for pk, action in actions if action.startswith(WORK_ACTIONS)}
    # A card that has only followed a merge of two names is still as the import wrote it.
    only_merged = {pk for pk, _action in actions} - {pk for pk, action in actions if not action.endswith(MERGED)}
    for pk in only_merged & origins.keys():
        origins[pk].wrote = digests_of(cards[pk])
    destroyed = set(Document.objects.filter(pk__in=ids).exclude(destroyed_at=None).values_list("id", flat=True))
    return {pk: StoredCard(values, origins.get(pk), pk in worked_on, pk in destroyed) for pk, values in cards.items()}


def frozen_among(ids: Sequence[int]) -> set[int]:
    """The signed and the destroyed. Every column of theirs is kept anyway, and they take no files either."""
    return set(
        Document.objects.filter(pk__in=ids).exclude(signed_at=None, destroyed_at=None).values_list("id", flat=True)
    )


def apply_updates(updates: Sequence[PendingUpdate]) -> None:
    """Call it inside a change. Each card is compared once more, since someone may have changed it meanwhile."""
    known = read_stored_cards([update.document_id for update in updates if update.values])
    changes, frozen = {}, frozen_among([update.document_id for update in updates if update.files])
    for update in updates:
        pk = update.document_id
        if update.values and (taken := known[pk].split_conflicts(update.values)[0]):
            _write(pk, taken, known[pk].values | taken)
            if "access" in taken:
                restrict_copies(update.actor or operator(), Document.objects.get(pk=pk))
            changes[update] = taken.keys()
        for name, content in update.files.items():
            # As the operator, so that a file which someone has since removed stays removed.
            if pk not in frozen and (stored := Content.objects.filter(pk=content).first()):
                attach_content(operator(), Document(pk=pk), name, stored)
    after = read_stored([update.document_id for update in changes])
    for update, columns in changes.items():
        pk, origin = update.document_id, known[update.document_id].origin
        assert origin
        origin.said |= {column: update.said.get(column) for column in columns}
        origin.wrote |= {name: digest(after[pk].get(name)) for name in columns | (TREE if WORK & columns else set())}
        origin.save()
        UPDATED.record(update.actor or operator(), pk, note=", ".join(map(JOURNAL.label, columns)))
    if after:
        reindex(list(after))


def _write(pk: int, taken: Values, card: Values) -> None:
    fields = {
        CARD_FIELDS[column]: unstamp(value) if value and column in TIMES else value
        for column, value in taken.items()
        if column in CARD_FIELDS
    }
    Document.objects.filter(pk=pk).update(**fields, version=F("version") + 1)
    Body.objects.filter(pk=pk).update(**{name: taken[name] for name in BODY_FIELDS if name in taken})
    if "due_on" in taken:
        Term.objects.filter(document=pk).delete()
    related, participants = dict(taken), Participant.objects.filter(document=pk)
    if taken.keys() & {"rubrics", "rubric_results"}:
        filings = Filing.objects.filter(document=pk)
        results = dict(filings.values_list("rubric", "result"))
        kept = results_column([results.get(rubric, "") for rubric in card["rubrics"]])
        related |= {"rubrics": card["rubrics"], "rubric_results": taken.get("rubric_results", kept)}
        filings.delete()
    for column, reason in (("registrar", Participant.Reason.REGISTRAR), ("addressee", Participant.Reason.ADDRESSEE)):
        if column in taken:
            participants.filter(reason=reason).delete()
    if "co_applicants" in taken:
        CoApplicant.objects.filter(document=pk).delete()
    keys = [column.removeprefix(CUSTOM_PREFIX) for column in taken if column.startswith(CUSTOM_PREFIX)]
    FieldValue.objects.filter(document=pk, field__key__in=keys).delete()
    write_related({pk: related})
    if WORK & taken.keys():
        Resolution.objects.filter(document=pk).delete()
        participants.filter(reason=Participant.Reason.WORK).delete()
        cancel_leavers_tasks([card])
        write_trees({pk: tree_of(card)})
        if card["card_state"] != Document.State.OPEN and "task_tree" not in taken:
            Task.objects.filter(document=pk, state__in=Task.UNFINISHED).update(state=Task.State.ARCHIVED)
