from typing import Any

from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions

from dms.people.models import User
from dms.people.selectors import token_owner


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Any]:
        owner = token_owner(key)
        if owner is None:
            raise exceptions.AuthenticationFailed(_("This token is not valid."))
        return owner, None
