"""The authorisation code flow of OpenID Connect, with PKCE."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from joserfc.errors import JoseError
from requests import RequestException

from dms.sso.identity import DirectoryDown, Identity

TIMEOUT_SECONDS = 5


@contextmanager
def _client() -> Iterator[Any]:
    provider = settings.OIDC_PROVIDER
    issuer = f"{provider.origin}/{provider.path}".rstrip("/")
    options = {"scope": "openid profile email", "code_challenge_method": "S256", "default_timeout": TIMEOUT_SECONDS}
    try:
        yield OAuth().register(
            "provider",
            client_id=provider.user,
            client_secret=provider.password,
            server_metadata_url=f"{issuer}/.well-known/openid-configuration",
            client_kwargs=options,
        )
    except RequestException as failure:
        raise DirectoryDown(type(failure).__name__) from failure
    except (AuthlibBaseError, JoseError) as refusal:
        raise ValidationError(_("The sign-in service did not confirm who you are. Try again.")) from refusal


def redirect_to_provider(request: HttpRequest, callback: str) -> HttpResponse:
    with _client() as client:
        return client.authorize_redirect(request, callback)  # type: ignore[no-any-return]


def identity_from(request: HttpRequest) -> Identity:
    """Who the provider's answer names, once its state, signature, issuer, audience and nonce are checked."""
    with _client() as client:
        wanted = {"iss": client.load_server_metadata()["issuer"], "aud": client.client_id}
        options = {name: {"essential": True, "value": value} for name, value in wanted.items()}
        token = client.authorize_access_token(request, claims_options=options)
        if not (claims := token.get("userinfo")):
            raise AuthlibBaseError("no_id_token")
    groups = claims.get("groups") or []
    return Identity(
        subject=f"{claims['iss']} {claims['sub']}",
        username=claims.get("preferred_username") or claims["sub"],
        name=claims.get("name", ""),
        email=claims.get("email", ""),
        # Keycloak gives a group's path.
        groups=frozenset(str(group).lstrip("/") for group in (groups if isinstance(groups, list) else [groups])),
    )
