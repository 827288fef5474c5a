"""Signing in through OpenID Connect. LDAP needs no page: it takes the usual form's password."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET

from dms.sso.actions import admit
from dms.sso.backends import outage_as_refusal
from dms.sso.models import DirectoryAccount

NEXT = "oidc_next"


@login_not_required
@require_GET
def oidc(request: HttpRequest) -> HttpResponse:
    """Sends the visitor to the provider, and takes them back from it."""
    if not settings.OIDC_PROVIDER.host:
        raise Http404
    from dms.sso.oidc import identity_from, redirect_to_provider

    try:
        with outage_as_refusal():
            if not {"code", "error"} & set(request.GET):
                request.session[NEXT] = request.GET.get("next", "")
                return redirect_to_provider(request, request.build_absolute_uri(reverse("sso:oidc")))
            user = admit(DirectoryAccount.Source.OIDC, identity_from(request))
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))
        return redirect("people:sign-in")
    wanted = request.session.pop(NEXT, "")
    login(request, user, backend="dms.sso.backends.OidcBackend")
    return redirect(wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "home")
