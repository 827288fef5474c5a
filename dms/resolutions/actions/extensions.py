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
from dms.documents.card import Card
from dms.documents.models import Access, Document, Journal, Link
from dms.documents.visibility import can_see, is_journal_clerk
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import Party, User
from dms.resolutions import permissions
from dms.resolutions.models import Extension, Period, Task
from dms.resolutions.notes import note
from dms.resolutions.terms import (
    Purpose,
    Rules,
    dotted,
    move_tasks,
    require_near,
    set_document_term,
    statutory_extension,
)
from dms.resolutions.workdays import DAY

ASKED = Action("extension.asked", gettext_lazy("More time requested"))
GRANTED = Action("extension.granted", gettext_lazy("Term extended"))
REFUSED = Action("extension.refused", gettext_lazy("Extension refused"))

MOST_DAYS = 3660


@dataclass(frozen=True)
class MoreTime:
    """Why, and how much: a number of calendar days or the new date."""

    reason: str
    days: int | None = None
    new_due_on: date | None = None


def may_ask_for_document(standing: permissions.TaskPermissions, document: Document) -> bool:
    if is_journal_clerk(standing.user, document.journal_id):
        return True
    return document.tasks.filter(standing.works(), state=Task.State.OPEN).exclude(role=Task.Role.INFORMATION).exists()


@change()
def ask_extension(actor: User, subject: Task | Document, wanted: MoreTime) -> Extension:
    if isinstance(subject, Task):
        standing, party, above = (
            permissions.ASK.begin(actor, subject),
            subject.appointed,
            permissions.to_tell_above(subject),
        )
    else:
        standing, party = _begin_on_document(actor, subject), None
        if not may_ask_for_document(standing, subject):
            raise PermissionDenied(_("This is not yours to do."))
        above = list(
            subject.participants.filter(party__in=permissions.managing().values("party")).values_list(
                "party", flat=True
            )
        )
    extension = _drafted(standing, subject, wanted)
    if extension.document.extensions.filter(task=extension.task, state=Extension.State.ASKED).exists():
        raise Conflict(_("An earlier request still awaits a decision."))
    extension.save()
    notify(above, standing.record(ASKED, extension.document_id, party, **_details(extension, extension.reason)))
    return extension


@change()
def extend_term(actor: User, subject: Task | Document, wanted: MoreTime) -> Extension:
    """Give more time without being asked."""
    if isinstance(subject, Task):
        standing = permissions.EXTEND.begin(actor, subject)
    else:
        standing = _begin_on_document(actor, subject)
        if not standing.manages(subject):
            raise PermissionDenied(_("Only a manager extends a document's term."))
    extension = _drafted(standing, subject, wanted)
    _grant(standing, extension)
    return extension


@change()
def grant_extension(actor: User, extension: Extension, comment: str = "") -> None:
    standing = require_decider(actor, extension)
    extension.comment = note(comment, "comment", required=False)
    _grant(standing, extension)


@change()
def refuse_extension(actor: User, extension: Extension, comment: str) -> None:
    standing = require_decider(actor, extension)
    extension.comment = note(comment, "comment")
    _decide(standing, extension, Extension.State.REFUSED)
    details = _details(extension, extension.comment)
    event = standing.record(REFUSED, extension.document_id, _decider(standing, extension), **details)
    notify([extension.asked_by_id, extension.task.appointed_id if extension.task else None], event)


def _begin_on_document(actor: User, document: Document) -> permissions.TaskPermissions:
    document.refresh_from_db()
    if not can_see(actor, document):
        raise PermissionDenied
    return permissions.TaskPermissions(actor)


def require_decider(actor: User, extension: Extension) -> permissions.TaskPermissions:
    extension.refresh_from_db()
    if extension.task:
        standing = permissions.EXTEND.begin(actor, extension.task)
    else:
        standing = _begin_on_document(actor, extension.document)
    if not permissions.may_decide(standing, extension):
        raise PermissionDenied(_("This is not yours to do."))
    if extension.state != Extension.State.ASKED:
        raise Conflict(_("This request has already been decided."))
    return standing


def _drafted(standing: permissions.TaskPermissions, subject: Task | Document, wanted: MoreTime) -> Extension:
    task, document = (subject, subject.document) if isinstance(subject, Task) else (None, subject)
    if document.state != Document.State.OPEN or subject.due_on is None:
        raise Conflict(_("There is no running term to extend."))
    reason, old, rules = note(wanted.reason, "reason"), subject.due_on, Rules(document)
    field = "days" if wanted.new_due_on is None else "new_due_on"
    require_near(old, field)
    if wanted.new_due_on and wanted.days is None:
        end = new = wanted.new_due_on
    elif wanted.days and 0 < wanted.days <= MOST_DAYS and not wanted.new_due_on:
        # The law counts on from the term's last day, even if a day off had moved the term.
        legal = rules.legal()
        end = (legal.ends_on if legal and legal.due_on == old else old) + DAY * wanted.days
        rule = rules.rule(Purpose.APPEAL_EXTENSION if legal else Purpose.WORK)
        new = rules.calendar.moved(end, rule.shift if rule else Period.Shift.BACK, old)
    else:
        raise ValidationError({"days": _("Give either a number of days or the new date.")})
    require_near(new, field)
    if new <= old:
        raise ValidationError({field: _("The new term must end after %(day)s.") % {"day": dotted(old)}})
    if new < timezone.localdate():
        raise ValidationError({field: _("This day has passed.")})
    _passes_legal_term(rules, new, field, end if field == "days" else None)
    return Extension(
        document=document, task=task, reason=reason, old_due_on=old, new_due_on=new, asked_by=standing.party
    )


def _passes_legal_term(rules: Rules, new: date, field: str, counted_end: date | None = None) -> bool:
    """Whether the date needs an appeal's one extension. Refuses what the law does not allow."""
    legal, current = rules.legal(), rules.document.due_on
    if legal is None or new <= max(legal.due_on, current or legal.due_on):
        return False
    if statutory_extension(rules.document):
        raise ValidationError({field: _("An appeal's term can be extended only once.")})
    if timezone.localdate() > legal.due_on:
        message = _("The appeal's term ran out on %(day)s and can no longer be extended.")
        raise ValidationError({field: message % {"day": dotted(legal.due_on)}})
    longest = rules.count(rules.rule(Purpose.APPEAL_EXTENSION), legal.ends_on)
    if longest is None:
        raise ValidationError({field: _("The office's rules allow no extension of an appeal.")})
    if new > longest.due_on or (counted_end and counted_end > longest.ends_on):
        message = _("An appeal can be extended by at most %(span)s, to %(day)s.")
        raise ValidationError({field: message % {"span": longest.span, "day": dotted(longest.due_on)}})
    return True


def _grant(standing: permissions.TaskPermissions, extension: Extension) -> None:
    """Move the term and those that shared it. An item that outgrows its document extends the document too."""
    task, new = extension.task, extension.new_due_on
    document = task.document if task else extension.document
    old = (task or document).due_on
    if old is None or new <= old:
        raise Conflict(_("The term has changed since this was asked."))
    if task and task.parent and task.parent.due_on and new > task.parent.due_on:
        message = _("The task above is due on %(day)s. Its term must be extended first.")
        raise ValidationError(message % {"day": dotted(task.parent.due_on)})

    extension.old_due_on = old
    _decide(standing, extension, Extension.State.GRANTED)
    moved = move_tasks(document, task, old, new)
    for follower, former in moved:
        _follow(standing, extension, follower, former)
    if task:
        task.due_on = new
        task.save(update_fields=["due_on"])
        _settle_requests(document, task, new)
    notice = None
    if document.due_on and new > document.due_on and not (task and task.parent_id):
        whole = _follow(standing, extension, None, document.due_on) if task else extension
        notice = _extend_document(standing, document, whole)

    details = _details(extension, extension.reason)
    event = standing.record(GRANTED, document.pk, _decider(standing, extension), **details)
    told = [extension.asked_by_id, *(one.appointed_id for one in [task, *dict(moved)] if one)]
    notify([*told, document.registrar_id if notice else None], event)


def _follow(standing: permissions.TaskPermissions, cause: Extension, task: Task | None, old: date) -> Extension:
    """Every term that moves gets a row of its own, so that a report can tell what it was on any day."""
    new = (task and task.due_on) or cause.new_due_on
    _settle_requests(cause.document, task, new)
    follower = Extension(document=cause.document, task=task, old_due_on=old, new_due_on=new)
    follower.reason, follower.asked_by = cause.reason, cause.asked_by
    _decide(standing, follower, Extension.State.GRANTED)
    return follower


def _settle_requests(document: Document, task: Task | None, due_on: date) -> None:
    document.extensions.filter(task=task, new_due_on__lte=due_on).lapse()


def _extend_document(
    standing: permissions.TaskPermissions, document: Document, extension: Extension
) -> Document | None:
    """Returns the draft notice to the citizen, if one is due."""
    extension.statutory = _passes_legal_term(Rules(document), extension.new_due_on, "new_due_on")
    if not (
        standing.manages(document) or (is_journal_clerk(standing.user, document.journal_id) and not extension.statutory)
    ):
        raise PermissionDenied(_("Only a manager extends a document's term."))
    set_document_term(document, extension.new_due_on)
    _settle_requests(document, None, extension.new_due_on)
    if extension.statutory:
        extension.notice = _draft_notice(standing.user, document, extension)
    extension.save()
    return extension.notice


def _draft_notice(actor: User, appeal: Document, extension: Extension) -> Document | None:
    """An outgoing draft for a clerk to register and dispatch. An anonymous appeal has nobody to tell."""
    journal = Journal.objects.filter(type=Journal.Type.OUTGOING).order_by("id").first()
    if journal is None or appeal.correspondent is None:
        return None
    facts = {
        "number": appeal.number,
        "registered": dotted(timezone.localdate(appeal.registered_at)),
        "day": dotted(extension.new_due_on),
        "reason": extension.reason,
    }
    with translation.override(settings.LANGUAGE_CODE):
        summary = _("Notice of extension: appeal %(number)s of %(registered)s") % facts
        text = _("The term for your appeal %(number)s of %(registered)s is extended to %(day)s. Reason: %(reason)s")
    card = Card(journal=journal, summary=summary, text=text % facts, access=appeal.access)
    card["correspondent"], card["co_applicants"] = appeal.correspondent, list(appeal.co_applicants.all())
    notice = save_draft(actor, card)
    Link.objects.create(source=notice, target=appeal, type=Link.Type.INTERIM_REPLY)
    if appeal.access != Access.ORDINARY and appeal.registrar:
        # Only its registrar sees such a draft, and it takes a clerk to send it.
        notice.registrar = appeal.registrar
        notice.save(update_fields=["registrar"])
    return notice


def _decide(standing: permissions.TaskPermissions, extension: Extension, state: str) -> None:
    extension.state, extension.decided_by, extension.decided_at = state, standing.party, timezone.now()
    extension.save()


def _decider(standing: permissions.TaskPermissions, extension: Extension) -> Party | None:
    return extension.task.author if extension.task else standing.principal(extension.document)


def _details(extension: Extension, words: str) -> dict[str, object]:
    dates = f"{dotted(extension.old_due_on)} → {dotted(extension.new_due_on)}"
    return {"extension": extension.pk, "task": extension.task_id, "note": f"{dates}: {words}"}
