"""API tokens."""

import secrets

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.people.models import ApiToken, Role, User
from dms.people.permissions import require_role

TOKEN_ISSUED = Action("token.issued", gettext_lazy("API token issued"))
TOKEN_REVOKED = Action("token.revoked", gettext_lazy("API token revoked"))


@change()
def issue_token(actor: User, owner: User) -> str:
    """Only the token's hash is kept, so this is the one time that it can be shown."""
    if not actor.is_operator and actor != owner:
        raise PermissionDenied
    token = secrets.token_hex(24)
    ApiToken.objects.create(user=owner, digest=ApiToken.digest_of(token), hint=token[:6])
    TOKEN_ISSUED.record(actor, owner=owner.username)
    return token


@change()
def revoke_token(actor: User, token: ApiToken) -> None:
    if actor != token.user:
        require_role(actor, Role.ADMIN)
    TOKEN_REVOKED.record(actor, owner=token.user.username)
    token.delete()


@change()
def revoke_all_tokens(actor: User, owner: User) -> None:
    for token in owner.tokens.all():
        revoke_token(actor, token)
