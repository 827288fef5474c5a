"""More time for a task or for a whole document."""

from dataclasses import dataclass
from datetime import date

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.actions.registration import save_draft
from dms.documents.card import Card, add_participants
from dms.documents.models import Access, Document, Journal, Link, Participant
from dms.documents.visibility import can_see
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import Party, User
from dms.resolutions.deadlines import (
    DeadlineRules,
    Purpose,
    dotted,
    move_tasks,
    require_near,
    set_deadline,
    statutory_extension,
)
from dms.resolutions.models import Extension, Period, Task
from dms.resolutions.permissions import ASK_FOR_TIME, GIVE_TIME, TaskPermissions, manager_logins, require
from dms.resolutions.selectors import decider_of, lead_of, reviewers_to_notify
from dms.resolutions.validators import clean_note
from dms.resolutions.workdays import DAY

ASKED = Action("extension.asked", gettext_lazy("More time requested"))
GRANTED = Action("extension.granted", gettext_lazy("Deadline extended"))
REFUSED = Action("extension.refused", gettext_lazy("Extension refused"))

MOST_DAYS = 3660


@dataclass(frozen=True)
class MoreTime:
    """Why, and how much: a number of calendar days or the new date."""

    reason: str
    days: int | None = None
    new_due_on: date | None = None
    # What the citizen is told, should a task's extension take an appeal past its legal deadline: see `_notice_reason`.
    notice_reason: str | None = None


@change()
def ask_extension(actor: User, subject: Task | Document, wanted: MoreTime) -> Extension:
    """Ask for more time: the author for a task, a manager for a document."""
    if isinstance(subject, Task):
        permissions, party = ASK_FOR_TIME.check(actor, subject), subject.appointed
        above = reviewers_to_notify(subject)
    else:
        permissions, party = _check_document(actor, subject), None
        require(permissions.can_ask_to_extend(subject))
        above = list(
            manager_logins().filter(party__in=subject.participants.values("party")).values_list("party", flat=True)
        )
    extension = _build_extension(permissions, subject, wanted)
    if extension.document.extensions.filter(task=extension.task, state=Extension.State.ASKED).exists():
        raise Conflict(_("An earlier request still awaits a decision."))
    extension.save()
    if (decider := decider_of(extension)) is None:
        raise Conflict(_("Nobody who sees this document can decide the request. A clerk can address it to a manager."))
    if extension.task is None:
        above.append(decider.party_id)
    notify(above, permissions.record(ASKED, extension.document_id, party, **_details(extension, extension.reason)))
    return extension


@change()
def extend_deadline(actor: User, subject: Task | Document, wanted: MoreTime) -> Extension:
    """Give more time without being asked."""
    if isinstance(subject, Task):
        permissions = GIVE_TIME.check(actor, subject)
    else:
        permissions = _check_document(actor, subject)
        if not permissions.can_extend(subject):
            raise _not_a_manager()
    extension = _build_extension(permissions, subject, wanted)
    # Who extends the document itself writes its reason for the citizen.
    _grant(permissions, extension, wanted.notice_reason or (wanted.notice_reason if extension.task else wanted.reason))
    return extension


@change()
def grant_extension(actor: User, extension: Extension, comment: str = "", notice_reason: str | None = None) -> None:
    permissions = require_decider(actor, extension)
    extension.comment = clean_note(comment, "comment", required=False)
    _grant(permissions, extension, notice_reason)


@change()
def refuse_extension(actor: User, extension: Extension, comment: str) -> None:
    permissions = require_decider(actor, extension)
    extension.comment = clean_note(comment, "comment")
    _decide(permissions, extension, Extension.State.REFUSED)
    details = _details(extension, extension.comment)
    event = permissions.record(REFUSED, extension.document_id, _decider(permissions, extension), **details)
    notify([extension.asked_by_id, extension.task.appointed_id if extension.task else None], event)


def _not_a_manager() -> PermissionDenied:
    return PermissionDenied(_("A document's deadline is extended by a manager who is not its executor."))


def _check_document(actor: User, document: Document) -> TaskPermissions:
    document.refresh_from_db()
    require(can_see(actor, document))
    return TaskPermissions(actor)


def require_decider(actor: User, extension: Extension) -> TaskPermissions:
    extension.refresh_from_db()
    if extension.task:
        permissions = GIVE_TIME.check(actor, extension.task)
    else:
        permissions = _check_document(actor, extension.document)
    require(permissions.can_decide(extension))
    if extension.state != Extension.State.ASKED:
        raise Conflict(_("This request has already been decided."))
    return permissions


def _build_extension(permissions: TaskPermissions, subject: Task | Document, wanted: MoreTime) -> Extension:
    task, document = (subject, subject.document) if isinstance(subject, Task) else (None, subject)
    if document.state != Document.State.OPEN or subject.due_on is None:
        raise Conflict(_("There is no deadline to extend."))
    reason, old, rules = clean_note(wanted.reason, "reason"), subject.due_on, DeadlineRules(document)
    field = "days" if wanted.new_due_on is None else "new_due_on"
    require_near(old, field)
    if wanted.new_due_on and wanted.days is None:
        end = new = wanted.new_due_on
    elif wanted.days and 0 < wanted.days <= MOST_DAYS and not wanted.new_due_on:
        # The law counts on from the period's last day, even if a day off had moved the deadline.
        legal = rules.legal()
        end = (legal.ends_on if legal and legal.due_on == old else old) + DAY * wanted.days
        rule = rules.rule(Purpose.APPEAL_EXTENSION if legal else Purpose.WORK)
        new = rules.calendar.moved(end, rule.shift if rule else Period.Shift.BACK, old)
    else:
        raise ValidationError({"days": _("Give either a number of days or the new date.")})
    require_near(new, field)
    if new <= old:
        raise ValidationError({field: _("The new deadline must be after %(day)s.") % {"day": dotted(old)}})
    if new < timezone.localdate():
        raise ValidationError({field: _("This day has passed.")})
    if wanted.new_due_on:
        rules.require_working_day(new, field)
    _is_statutory(rules, new, field, end if field == "days" else None)
    return Extension(
        document=document, task=task, reason=reason, old_due_on=old, new_due_on=new, asked_by=permissions.party
    )


def _is_statutory(rules: DeadlineRules, new: date, field: str, counted_end: date | None = None) -> bool:
    """Whether the date needs an appeal's one extension. Refuses what the law does not allow."""
    legal, current = rules.legal(), rules.document.due_on
    if legal is None or new <= max(legal.due_on, current or legal.due_on):
        return False
    if statutory_extension(rules.document):
        raise ValidationError({field: _("An appeal's deadline can be extended only once.")})
    if timezone.localdate() > legal.due_on:
        message = _("The appeal's deadline passed on %(day)s and can no longer be extended.")
        raise ValidationError({field: message % {"day": dotted(legal.due_on)}})
    longest = rules.count(rules.rule(Purpose.APPEAL_EXTENSION), legal.ends_on)
    if longest is None:
        raise ValidationError({field: _("The office's rules allow no extension of an appeal.")})
    if new > longest.due_on or (counted_end and counted_end > longest.ends_on):
        message = _("An appeal can be extended by at most %(span)s, to %(day)s.")
        raise ValidationError({field: message % {"span": longest.span, "day": dotted(longest.due_on)}})
    return True


def _grant(permissions: TaskPermissions, extension: Extension, notice_reason: str | None) -> None:
    """Move the deadline and those that shared it. An item that outgrows its document extends the document too."""
    task, new = extension.task, extension.new_due_on
    document = task.document if task else extension.document
    old = (task or document).due_on
    if old is None or new <= old:
        raise Conflict(_("The deadline has changed since this was asked."))
    if task:
        _require_within_limits(task, new)

    extension.old_due_on = old
    _decide(permissions, extension, Extension.State.GRANTED)
    moved = move_tasks(document, task, old, new, permissions.held_tasks(document))
    for follower, former in moved:
        _follow(permissions, extension, follower, former)
    if task:
        task.due_on = new
        task.save(update_fields=["due_on"])
        _settle_requests(document, task, new)
    notice = None
    if document.due_on and new > document.due_on and not (task and task.parent_id):
        whole = _follow(permissions, extension, None, document.due_on) if task else extension
        notice = _extend_document(permissions, document, whole, notice_reason)

    details = _details(extension, extension.reason)
    event = permissions.record(GRANTED, document.pk, _decider(permissions, extension), **details)
    told = [extension.asked_by_id, *(one.appointed_id for one in [task, *dict(moved)] if one)]
    notify([*told, document.registrar_id if notice else None], event)


def _require_within_limits(task: Task, new: date) -> None:
    for limit, message in (
        (task.parent, _("The task above is due on %(day)s. Its deadline must be extended first.")),
        (lead_of(task), _("The lead is due on %(day)s, and a co-executor cannot be due later.")),
    ):
        if limit and limit.due_on and new > limit.due_on:
            raise ValidationError(message % {"day": dotted(limit.due_on)})


def _follow(permissions: TaskPermissions, cause: Extension, task: Task | None, old: date) -> Extension:
    """The row of a deadline that moved with `cause`."""
    new = (task and task.due_on) or cause.new_due_on
    _settle_requests(cause.document, task, new)
    follower = Extension(document=cause.document, task=task, old_due_on=old, new_due_on=new)
    follower.reason, follower.asked_by = cause.reason, cause.asked_by
    _decide(permissions, follower, Extension.State.GRANTED)
    return follower


def _settle_requests(document: Document, task: Task | None, due_on: date) -> None:
    document.extensions.filter(task=task, new_due_on__lte=due_on).lapse()


def _extend_document(
    permissions: TaskPermissions, document: Document, extension: Extension, notice_reason: str | None
) -> Document | None:
    """Returns the draft notice to the citizen, if one is due."""
    extension.statutory = _is_statutory(DeadlineRules(document), extension.new_due_on, "new_due_on")
    if not permissions.can_extend(document, clerk_too=not extension.statutory):
        raise _not_a_manager()
    set_deadline(document, extension.new_due_on)
    _settle_requests(document, None, extension.new_due_on)
    if extension.statutory:
        extension.notice = _draft_notice(permissions.user, document, extension, notice_reason)
    extension.save()
    return extension.notice


def _notice_reason(typed: str | None, new: date) -> str:
    """An executor's words are for the office, so the citizen's letter takes only what was written for it.

    None gives a letter with no reason, for the clerk to finish. A page sends "", and so is made to ask.
    """
    if typed is not None and not typed.strip():
        message = _("This uses the appeal's only extension, to %(day)s. Give the reason that the citizen will be told.")
        raise ValidationError({"notice_reason": message % {"day": dotted(new)}})
    return clean_note(typed or "", "notice_reason", required=False)


def _draft_notice(actor: User, appeal: Document, extension: Extension, reason: str | None) -> Document | None:
    """An outgoing draft for a clerk to register and dispatch. An anonymous appeal has nobody to tell."""
    reason = _notice_reason(reason, extension.new_due_on)
    journal = Journal.objects.filter(type=Journal.Type.OUTGOING).order_by("id").first()
    if journal is None or appeal.correspondent is None:
        return None
    facts = {
        "number": appeal.number,
        "registered": dotted(timezone.localdate(appeal.registered_at)),
        "day": dotted(extension.new_due_on),
    }
    with translation.override(settings.LANGUAGE_CODE):
        summary = _("Notice of extension: appeal %(number)s of %(registered)s") % facts
        text = _("The deadline for your appeal %(number)s of %(registered)s is extended to %(day)s.") % facts
        text += " " + _("Reason: %(reason)s") % {"reason": reason} if reason else ""
    card = Card(journal=journal, summary=summary, text=text, access=appeal.access)
    card["correspondent"], card["co_applicants"] = appeal.correspondent, list(appeal.co_applicants.all())
    notice = save_draft(actor, card)
    Link.objects.create(source=notice, target=appeal, type=Link.Type.INTERIM_REPLY)
    if appeal.access != Access.ORDINARY and appeal.registrar:
        # Only its registrar sees such a draft, and it takes a clerk to send it.
        notice.registrar = appeal.registrar
        notice.save(update_fields=["registrar"])
        add_participants(notice, [appeal.registrar], Participant.Reason.REGISTRAR)
    return notice


def _decide(permissions: TaskPermissions, extension: Extension, state: str) -> None:
    extension.state, extension.decided_by, extension.decided_at = state, permissions.party, timezone.now()
    extension.save()


def _decider(permissions: TaskPermissions, extension: Extension) -> Party | None:
    return extension.task.author if extension.task else permissions.principal(extension.document)


def _details(extension: Extension, words: str) -> dict[str, object]:
    dates = f"{dotted(extension.old_due_on)} → {dotted(extension.new_due_on)}"
    return {"extension": extension.pk, "task": extension.task_id, "note": f"{dates}: {words}"}
