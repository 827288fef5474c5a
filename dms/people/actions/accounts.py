"""Changes to logins and API tokens."""

import hashlib
import secrets

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.people.actions.directories import save_entry
from dms.people.models import ApiToken, Party, Role, User, operator
from dms.people.permissions import require_role
from dms.text.names import fold, one_line

TOKEN_ISSUED = Action("token.issued", gettext_lazy("API token issued"))
TOKEN_REVOKED = Action("token.revoked", gettext_lazy("API token revoked"))


@change()
def add_user(actor: User, username: str, role: Role, employee: str = "", password: str | None = None) -> User:
    """`employee` names an existing person or unit, or a new person. Without it the login gets a person of its own."""
    require_role(actor, Role.ADMIN)
    known = list(Party.objects.filter(key=fold(employee))) if employee else []
    if len(known) > 1:
        message = _("Several employees are called “%(name)s”. Add this login in the administration pages.")
        raise ValidationError({"employee": message % {"name": employee}})
    party = known[0] if known else save_entry(actor, Party(name=one_line(employee or username)))
    user = User(username=username, role=role, party=party)
    user.set_password(password)
    return save_entry(actor, user)


def has_admin() -> bool:
    return User.objects.filter(role=Role.ADMIN).exists()


@change()
def add_first_admin(username: str, employee: str, password: str) -> User:
    if has_admin():
        raise PermissionDenied
    return add_user(operator(), username, Role.ADMIN, employee, password)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@change()
def issue_token(actor: User, owner: User) -> str:
    """Only the token's hash is kept, so this is the one time that it can be shown."""
    if not actor.is_operator and actor != owner:
        raise PermissionDenied
    token = secrets.token_hex(24)
    ApiToken.objects.create(user=owner, digest=_digest(token), hint=token[:6])
    TOKEN_ISSUED.record(actor, owner=owner.username)
    return token


@change()
def revoke_token(actor: User, token: ApiToken) -> None:
    if actor != token.user:
        require_role(actor, Role.ADMIN)
    TOKEN_REVOKED.record(actor, owner=token.user.username)
    token.delete()


def token_owner(token: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(token), is_active=True).first()


def active_login(name: str) -> User:
    user = User.objects.filter(username=name, is_active=True).first()
    if user is None:
        raise ValidationError(_("There is no active login “%(name)s”.") % {"name": name})
    return user
