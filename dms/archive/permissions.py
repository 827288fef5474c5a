"""Who may do what in the archive. What anyone sees inside a case file is decided by `visible_to`, card by card."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.archive.models import Act, FileErasure
from dms.documents.models import Document
from dms.documents.permissions import can_manage, is_complained_of
from dms.documents.visibility import can_see
from dms.people.models import Role, User

FINISHED = (Document.State.COMPLETED, Document.State.ARCHIVED, Document.State.ANNULLED)
NEW_LOGIN_PERIOD = timedelta(days=7)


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


def can_take_part(user: User, decision: Act | FileErasure) -> bool:
    if isinstance(decision, Act):
        return can_read_acts(user)
    return can_guard(user, decision.document) and can_see(user, decision.document)


def new_login_obstacle(user: User, decision: Act | FileErasure) -> str:
    """Why this user cannot give the second decision yet. An admin can sign in with a login that they just handed out.

    Such a login waits only if a colleague can act instead, so no office is left unable to erase.
    """
    pair = [user, decision.prepared_by if isinstance(decision, Act) else decision.asked_by]
    since = timezone.now() - NEW_LOGIN_PERIOD
    settled = User.objects.filter(is_active=True).exclude(handed_out_at__gt=since)
    for login in pair:
        if not login.handed_out_at or login.handed_out_at <= since:
            continue
        colleagues = settled.filter(role=login.role).exclude(party__in=[one.party_id for one in pair]).order_by("id")
        if colleague := next((one for one in colleagues if can_take_part(one, decision)), None):
            message = _(
                "The login “%(login)s” was recently made or changed by an administrator, "
                "so it counts as a second person only from %(time)s. %(colleague)s can take its part at once."
            )
            time = f"{timezone.localtime(login.handed_out_at + NEW_LOGIN_PERIOD):%d.%m.%Y %H:%M}"
            return message % {"login": login.username, "time": time, "colleague": colleague}
    return ""


def require_settled_logins(actor: User, decision: Act | FileErasure) -> None:
    if obstacle := new_login_obstacle(actor, decision):
        raise PermissionDenied(obstacle)


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied(_("Your role does not allow this."))
