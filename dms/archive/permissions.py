"""Who may do what in the archive. What anyone sees inside a case file is decided by `visible_to`, card by card."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.archive.models import Act, FileErasure
from dms.documents.models import Document
from dms.documents.permissions import can_manage, is_complained_of
from dms.people.models import Role, User

FINISHED = (Document.State.COMPLETED, Document.State.ARCHIVED, Document.State.ANNULLED)
NEW_LOGIN_DAYS = 7


def keeps_archive(user: User) -> bool:
    """Edit the list, close case files, hold them, and draw up acts."""
    return user.is_active and user.role in (Role.CLERK, Role.ADMIN)


def is_head(user: User) -> bool:
    """A manager with nobody above."""
    return user.role == Role.MANAGER and not user.party.is_unit and user.party.manager_id is None


def can_read_acts(user: User) -> bool:
    return keeps_archive(user) or is_head(user)


def approves_acts(user: User) -> bool:
    return user.is_active and not user.is_operator and (user.role == Role.ADMIN or is_head(user))


def can_approve(user: User, act: Act) -> bool:
    return approves_acts(user) and user.party_id != act.prepared_by.party_id


def can_file(user: User, document: Document) -> bool:
    return document.state in FINISHED and not document.destroyed_at and can_manage(user, document)


def can_guard(user: User, document: Document) -> bool:
    """Hold the document, or take one of the two parts in erasing a file of it."""
    is_admin = user.role == Role.ADMIN and not is_complained_of(user, document)
    return (is_admin or can_manage(user, document)) and not document.destroyed_at


def can_confirm(user: User, erasure: FileErasure) -> bool:
    """Two logins of one employee are one person."""
    is_other = not user.is_operator and user.role != erasure.asked_as and user.party_id != erasure.asked_by.party_id
    return is_other and can_guard(user, erasure.document)


def new_login_obstacle(*logins: User) -> str:
    """Why these cannot decide together yet. An admin can sign in with a login that they have just handed out."""
    for login in logins:
        settled_at = login.handed_out_at and login.handed_out_at + timedelta(NEW_LOGIN_DAYS)
        if settled_at and settled_at > timezone.now():
            message = _(
                "The login “%(login)s” was recently made or changed by an administrator, "
                "so it counts as a second person only from %(time)s."
            )
            return message % {"login": login.username, "time": f"{timezone.localtime(settled_at):%d.%m.%Y %H:%M}"}
    return ""


def require_settled_logins(*logins: User) -> None:
    if obstacle := new_login_obstacle(*logins):
        raise PermissionDenied(obstacle)


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied(_("Your role does not allow this."))
