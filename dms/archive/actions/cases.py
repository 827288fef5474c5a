"""Keeping a year's list of case files."""

from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.forms.models import model_to_dict
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.archive.models import LAST_YEAR, ArchiveRules, CaseFile, Hold, index_key
from dms.archive.permissions import keeps_archive, require
from dms.db.transaction import Conflict, change
from dms.documents.card import Card, as_text
from dms.documents.models import Document
from dms.history.actions import Action
from dms.people.models import Role, User
from dms.people.permissions import require_role
from dms.text.names import one_line

SAVED = Action("archive.case_saved", gettext_lazy("Case file saved"))
DELETED = Action("archive.case_deleted", gettext_lazy("Case file deleted"))
CLOSED = Action("archive.case_closed", gettext_lazy("Case file closed"))
REOPENED = Action("archive.case_reopened", gettext_lazy("Case file reopened"))
ROLLED = Action("archive.list_rolled", gettext_lazy("List of case files copied into the next year"))
RULES_SET = Action("archive.rules_set", gettext_lazy("Archive rules changed"))

# What the next year's list takes over.
COPIED = ["index", "title", "section", "permanent", "years", "condition", "needs_review", "article", "note"]
EDITED = ["year", *COPIED, "volumes", "carried_over"]
RULES = ["counts_from_next_year", "inventory_over_years", "requires_review", "sheets_per_volume"]


def _changeable(actor: User, case: CaseFile) -> CaseFile:
    """As it is stored now."""
    require(keeps_archive(actor))
    stored = CaseFile.objects.filter(pk=case.pk).first()
    if stored is None:
        raise Conflict(_("This case file has been deleted."))
    if stored.act_id:
        raise Conflict(_("This case file is on a destruction act, so it cannot be changed."))
    return stored


def _changes(before: dict[str, Any], row: CaseFile | ArchiveRules) -> dict[str, list[str]]:
    after = model_to_dict(row, list(before))
    return {name: [as_text(before[name]), as_text(after[name])] for name in before if before[name] != after[name]}


@change()
def save_case(actor: User, case: CaseFile | None = None, **fields: Any) -> CaseFile:
    """Add a case file, or change the given fields of one."""
    require(keeps_archive(actor))
    case = _changeable(actor, case) if case else CaseFile()
    before = model_to_dict(case, EDITED)
    for name, value in fields.items():
        setattr(case, name, one_line(value) if isinstance(value, str) else value)
    case.index = "".join(case.index.split())
    case.key = index_key(case.index)
    case.clean_fields(exclude=["key"])
    if errors := _errors(case, before["year"]):
        raise ValidationError(errors)
    if changes := _changes(before, case):
        case.save()
        SAVED.record(actor, case=case.pk, note=str(case), changes=changes)
    return case


def _errors(case: CaseFile, former_year: int | None) -> dict[str, str]:
    errors = {}
    last_used = case.placements.aggregate(last=Max("volume"))["last"] if case.pk else None
    if not case.key:
        errors["index"] = _("An index has digits or letters in it, such as 01-12.")
    elif CaseFile.objects.filter(year=case.year, key=case.key).exclude(pk=case.pk).exists():
        errors["index"] = _("This year's list already has this index.")
    if case.permanent == bool(case.years or (case.condition and not case.permanent)):
        errors["years"] = _("Either mark it permanent, or give the years or a condition.")
    if last_used and case.volumes < last_used:
        errors["volumes"] = _("Volume %(number)d has documents in it.") % {"number": last_used}
    if case.year != former_year and (last_used or case.closed_on):
        errors["year"] = _("A case file that is closed or has documents stays in its year.")
    return errors


@change()
def delete_case(actor: User, case: CaseFile) -> None:
    case = _changeable(actor, case)
    if case.placements.exists() or Hold.objects.filter(case=case).exists():
        raise Conflict(_("A case file that has documents or is on hold cannot be deleted."))
    DELETED.record(actor, case=case.pk, note=str(case))
    case.delete()


@change()
def close_case(actor: User, case: CaseFile, closed_on: date | None = None) -> None:
    """Without a date, a past year's case file is closed as of that year's end, or of its last document if later."""
    case, today = _changeable(actor, case), timezone.localdate()
    documents = Document.objects.filter(placement__case=case)
    if case.closed_on:
        raise Conflict(_("This case file is closed."))
    if documents.filter(state=Document.State.OPEN).exists():
        raise Conflict(_("A document in this case file is in progress again."))
    moments = documents.aggregate(Max("registered_at"), Max("completed_at")).values()
    earliest = max([date(case.year, 1, 1), *(timezone.localdate(moment) for moment in moments if moment)])
    case.closed_on = closed_on or min(today, max(date(case.year, 12, 31), earliest))
    if not earliest <= case.closed_on <= today:
        message = _("The day of closing cannot be in the future, or before the case file's year or its last document.")
        raise ValidationError({"closed_on": message})
    case.save()
    CLOSED.record(actor, case=case.pk, note=str(case), closed_on=case.closed_on)


@change()
def reopen_case(actor: User, case: CaseFile) -> None:
    case = _changeable(actor, case)
    if case.closed_on:
        case.closed_on = None
        case.save()
        REOPENED.record(actor, case=case.pk, note=str(case))


@change()
def roll_list(actor: User, year: int) -> int:
    """Copy into the next year the case files whose indexes it lacks. Returns how many."""
    require(keeps_archive(actor))
    if year >= LAST_YEAR or not CaseFile.objects.filter(year=year).exists():
        raise ValidationError(_("This year has no list of case files."))
    missing = CaseFile.objects.filter(year=year).exclude(key__in=CaseFile.objects.filter(year=year + 1).values("key"))
    copies = CaseFile.objects.bulk_create(CaseFile(year=year + 1, **row) for row in missing.values("key", *COPIED))
    if copies:
        ROLLED.record(actor, year=year + 1, cases=len(copies))
    return len(copies)


@change()
def set_rules(actor: User, **fields: Any) -> ArchiveRules:
    require_role(actor, Role.ADMIN)
    before = model_to_dict(ArchiveRules.current(), RULES)
    rules = ArchiveRules(pk=1, **before | fields)
    rules.clean_fields()
    if changes := _changes(before, rules):
        rules.save()
        RULES_SET.record(actor, changes=changes)
    return rules


def check_case_index(document: Document, card: Card, **signal: Any) -> None:
    """Receives `card_validating`: an index on a card is in its year's list, and is spelled as it is there."""
    if "case_index" in card and (typed := one_line(document.case_index)):
        case = CaseFile.objects.filter(year=document.year, key=index_key(typed)).first()
        if case is None:
            message = _("The list of case files for %(year)d has no such index.") % {"year": document.year}
            raise ValidationError({"case_index": message})
        document.case_index = case.index
