"""Who may do what with an appeal. Each `can_` presumes a card that the user sees."""

from collections.abc import Callable

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from dms.appeals.models import Decision, Ground
from dms.db.prepared import prepared
from dms.db.transaction import Conflict
from dms.documents.models import Document, Journal
from dms.documents.permissions import can_manage, can_set_results, is_complained_of, require_impartial, require_in_force
from dms.documents.visibility import can_see, is_journal_clerk, kept_journals
from dms.people.models import Role, User
from dms.people.permissions import require_role
from dms.resolutions.deadlines import is_appeal
from dms.resolutions.models import Task
from dms.resolutions.permissions import TaskPermissions


def can_forward(user: User, document: Document) -> bool:
    """Also whoever is at work on it: they only draft the letters, and it takes a clerk to send them."""
    if not is_appeal(document) or is_complained_of(user, document):
        return False
    at_work = document.tasks.filter(Task.LIVE_WORK)
    return can_set_results(user, document) or at_work.filter(TaskPermissions(user).appointed()).exists()


def can_edit_particulars(user: User, document: Document) -> bool:
    return is_appeal(document) and can_manage(user, document)


def usable_grounds(user: User) -> QuerySet[Ground]:
    grounds = Ground.objects.order_by("id")
    return grounds if user.role == Role.MANAGER else grounds.filter(ends_correspondence=False)


def can_call_off(user: User, document: Document, decision: Decision) -> bool:
    is_author = decision.author_id == user.party_id and not is_complained_of(user, document)
    return can_set_results(user, document) or (is_author and not decision.done_at)


def require(can: Callable[[User, Document], bool], actor: User, document: Document) -> None:
    """Also brings `document` up to date, as it was read before the lock was taken."""
    document.refresh_from_db()
    if not (can_see(actor, document) and can(actor, document)):
        require_impartial(actor, document)
        raise PermissionDenied(_("You cannot do this with this document."))
    require_in_force(document)


def require_open(appeal: Document) -> None:
    if appeal.state != Document.State.OPEN:
        raise Conflict(_("This appeal is closed. Take it back into work first."))


def reception_journals(user: User) -> QuerySet[Journal]:
    return kept_journals(user).filter(type=Journal.Type.APPEALS)


def require_receptionist(actor: User) -> None:
    if not reception_journals(actor).exists():
        raise PermissionDenied(_("You do not keep a journal of appeals."))


_appeal_journals = prepared(Journal.objects.filter(type=Journal.Type.APPEALS).values_list("id", flat=True).all)


def can_report(user: User) -> bool:
    """Make the federal report, and map rubrics to the national classifier for it."""
    return user.role == Role.ADMIN or (
        user.role == Role.CLERK and any(is_journal_clerk(user, pk) for pk in _appeal_journals())
    )


def require_reporter(actor: User) -> User:
    if require_role(actor, Role.CLERK, Role.ADMIN).role == Role.CLERK:
        require_receptionist(actor)
    return actor
