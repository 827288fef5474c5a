"""Logins and their passwords."""

from axes.models import AccessAttempt
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.people.actions.directories import ENTRY_SAVED, mark_handed_out, save_entry
from dms.people.actions.tokens import revoke_all_tokens
from dms.people.models import Party, Role, User, operator
from dms.people.permissions import require_role
from dms.people.selectors import has_admin
from dms.text.names import fold, one_line

LOCKOUT_LIFTED = Action("user.lockout_lifted", gettext_lazy("Lock-out lifted"))


@change()
def add_user(actor: User, username: str, role: Role, employee: str = "", password: str | None = None) -> User:
    """`employee` names an existing person or unit, or a new person. Without it the login gets a person of its own."""
    require_role(actor, Role.ADMIN)
    namesakes = list(Party.objects.filter(key=fold(employee))) if employee else []
    known = [party for party in namesakes if not party.has_left] or namesakes
    if len(known) > 1:
        message = _("Several employees are called “%(name)s”. Add this login in the administration pages.")
        raise ValidationError({"employee": message % {"name": employee}})
    party = known[0] if known else save_entry(actor, Party(name=one_line(employee or username)))
    user = User(username=username, role=role, party=party)
    user.set_password(password)
    return save_entry(actor, user)


@change()
def add_first_admin(username: str, employee: str, password: str) -> User:
    if has_admin():
        raise PermissionDenied
    return add_user(operator(), username, Role.ADMIN, employee, password)


def change_password(user: User, password: str) -> None:
    """By its owner, who has shown the old one. Their tokens stay."""
    # Hashing is slow by design, so it is done before the lock.
    user.set_password(password)
    _save_password(user, user)


def reset_password(actor: User, user: User, password: str) -> None:
    """The old password may be in wrong hands, and so may every token that was made with it."""
    require_role(actor, Role.ADMIN)
    user.set_password(password)
    with change():
        _save_password(actor, user)
        if actor != user:
            mark_handed_out(actor, user)
        revoke_all_tokens(actor, user)
        lift_lockout(actor, user)


@change()
def _save_password(actor: User, user: User) -> None:
    user.save(update_fields=["password"])
    ENTRY_SAVED.record(actor, directory="people.user", id=user.pk, note=str(user), changes={"password": ["", ""]})


@change()
def lift_lockout(actor: User, user: User) -> None:
    """Forget the login's wrong passwords, from every address."""
    require_role(actor, Role.ADMIN)
    forgotten, _by_model = AccessAttempt.objects.filter(username=user.username).delete()
    if forgotten:
        LOCKOUT_LIFTED.record(actor, owner=user.username)
