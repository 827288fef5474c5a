"""Destruction acts: drawing one up, approving it, and carrying it out."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.archive.actions.filing import UNFILED
from dms.archive.apps import ERASE
from dms.archive.erasure.cards import erase_cards, former_cards
from dms.archive.models import Act, ArchiveRules, CaseFile, Placement
from dms.archive.permissions import can_approve, can_read_acts, keeps_archive, require, require_settled_logins
from dms.archive.selectors import acts, obstacles, protected, reworked
from dms.db.transaction import Conflict, change
from dms.documents.models import Document
from dms.documents.visibility import visible_to
from dms.files.models import Attachment
from dms.history.actions import Action
from dms.jobs.queue import enqueue
from dms.people.models import User, operator
from dms.text.names import one_line

PREPARED = Action("archive.act_prepared", gettext_lazy("Destruction act drawn up"))
WITHDRAWN = Action("archive.act_withdrawn", gettext_lazy("Destruction act withdrawn"))
APPROVED = Action("archive.act_approved", gettext_lazy("Destruction act approved"))
CARRIED_OUT = Action("archive.act_carried_out", gettext_lazy("Destruction act carried out"))
DESTROYED = Action("document.destroyed", gettext_lazy("Destroyed"))

# Cards in one change, so that others wait for the lock only briefly.
BATCH = 200


@change()
def prepare_act(actor: User, cases: Sequence[CaseFile], minutes: str = "") -> Act:
    require(keeps_archive(actor) and not actor.is_operator)
    stored = CaseFile.objects.filter(pk__in=[case.pk for case in cases])
    if not stored:
        raise ValidationError({"cases": _("Choose at least one case file.")})
    if taken := stored.exclude(act=None).first():
        raise Conflict(f"{taken}: {_('This case file is on a destruction act, so it cannot be changed.')}")
    filed = Placement.objects.filter(case__in=stored)
    if unseen := filed.exclude(document__in=visible_to(actor).filter(placement__case__in=stored)).first():
        message = _("It has documents that you may not see. The act is drawn up by someone who sees them all.")
        raise Conflict(f"{unseen.case}: {message}")
    act = Act(prepared_by=actor, minutes=one_line(minutes))
    act.clean_fields(exclude=["number", "approved_by", "approved_at", "done_at"])
    _require_destroyable(act, list(stored))
    act.save()
    stored.update(act=act)
    PREPARED.record(actor, act=act.pk, cases=[case.pk for case in cases])
    return act


def _require_destroyable(act: Act, cases: list[CaseFile]) -> None:
    if found := obstacles(cases):
        raise Conflict(" ".join(f"{case}: {found[case.pk]}" for case in cases if case.pk in found))
    if ArchiveRules.current().requires_review and not act.minutes and any(case.needs_review for case in cases):
        raise ValidationError({"minutes": _("A case file is marked ЭПК. Give the number and date of the minutes.")})


def _still_a_draft(act: Act) -> Act:
    stored = acts().filter(pk=act.pk, state=Act.State.DRAFT).first()
    if stored is None:
        raise Conflict(_("This act has already been approved or withdrawn."))
    return stored


@change()
def withdraw_act(actor: User, act: Act) -> None:
    require(can_read_acts(actor))
    WITHDRAWN.record(actor, act=act.pk)
    _still_a_draft(act).delete()


@change()
def approve_act(actor: User, act: Act) -> Act:
    """There is no way back: a job starts on it at once."""
    if not can_approve(actor, act):
        raise PermissionDenied(_("An act is approved by the head or an administrator, and not by its own author."))
    act = _still_a_draft(act)
    require_settled_logins(actor, act)
    _require_destroyable(act, list(act.cases.all()))
    this_year = Act.objects.filter(approved_at__year=timezone.localdate().year)
    act.number = (this_year.aggregate(last=Max("number"))["last"] or 0) + 1
    act.state, act.approved_by, act.approved_at = Act.State.APPROVED, actor, timezone.now()
    act.save()
    APPROVED.record(actor, act=act.pk, note=str(act))
    enqueue(ERASE)
    return act


def remaining_documents(act: Act) -> QuerySet[Document]:
    return Document.objects.filter(placement__case__act=act, destroyed_at=None)


def _spared(act: Act, ids: set[int]) -> set[int]:
    """What was reopened, held or given a file since the approval leaves its case file, and waits to be filed again."""
    new_files = Attachment.objects.filter(document__in=ids, added_at__gt=act.approved_at)
    changed = Q(pk__in=new_files.values("document")) | Q(pk__in=reworked().filter(document__in=ids).values("document"))
    return set((protected() | Document.objects.filter(changed)).filter(pk__in=ids).values_list("id", flat=True))


@change()
def destroy_batch(act: Act) -> bool:
    """Destroy the next cards of an approved act. Returns whether there were any."""
    act = acts().get(pk=act.pk)
    if act.state != Act.State.APPROVED or act.approved_by is None:
        return False
    ids = set(remaining_documents(act).order_by("id").values_list("id", flat=True)[:BATCH])
    if not ids:
        act.state, act.done_at = Act.State.DONE, timezone.now()
        act.save()
        CARRIED_OUT.record(operator(), act=act.pk, note=str(act))
        return False
    spared = _spared(act, ids)
    Placement.objects.filter(document__in=spared).delete()
    UNFILED.record_many(operator(), {pk: {"act": act.pk, "note": str(act)} for pk in spared})
    if doomed := ids - spared:
        doomed |= former_cards(doomed)
        erase_cards(sorted(doomed))
        DESTROYED.record_many(act.approved_by, {pk: {"act": act.pk, "note": str(act)} for pk in sorted(doomed)})
    return True
