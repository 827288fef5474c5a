"""Signing in, the first admin, and a user's own page."""

from functools import partial
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth import login, logout, update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dms.people.actions import accounts, second_factor, tokens
from dms.people.forms import CodeForm, FirstAdminForm, SignInForm
from dms.people.middleware import complete_sign_in, user_awaiting_code
from dms.people.models import User
from dms.people.permissions import current_user
from dms.people.selectors import has_admin, has_second_factor
from dms.people.setup import setup_key
from dms.web.forms import form_page, posted, refusals_shown_on
from dms.web.idempotency import submit_once


class SignIn(auth_views.LoginView):
    """The password, and then the code if the session is waiting for one."""

    form_class = SignInForm
    template_name = "people/sign_in.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if user := user_awaiting_code(request):
            return self.ask_for_code(user)
        return super().get(request, *args, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "username" in request.POST:
            return super().post(request, *args, **kwargs)
        if "cancel" in request.POST:
            logout(request)
        elif user := user_awaiting_code(request):
            return self.ask_for_code(user)
        return redirect(request.get_full_path())

    def ask_for_code(self, user: User) -> HttpResponse:
        form = CodeForm(posted(self.request))
        if form.is_valid():
            with refusals_shown_on(form):
                second_factor.require_code(user, form.cleaned_data["code"])
                complete_sign_in(self.request)
                return redirect(self.get_success_url())
        return render(self.request, self.template_name, self.get_context_data(form=form, awaiting_code=True))

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_admin=has_admin(), **kwargs)


def change_password(request: HttpRequest) -> HttpResponse:
    user = current_user(request)

    def save(new_password1: str, **typed: str) -> None:
        accounts.change_password(user, new_password1)
        update_session_auth_hash(request, user)
        messages.success(request, _("Your password has been changed."))

    form = PasswordChangeForm(user, posted(request))
    return form_page(request, form, save, _("Change password"), reverse("people:profile"))


@login_not_required
def setup(request: HttpRequest) -> HttpResponse:
    if has_admin() or not constant_time_compare(request.GET.get("key", ""), setup_key()):
        raise Http404
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            typed = form.cleaned_data
            admin = accounts.add_first_admin(typed["username"], typed["employee"], typed["password1"])
            login(request, admin, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("home")
    context = {"form": form, "title": _("Create the first administrator"), "submit": _("Create")}
    return render(request, "web/form_page.html", context)


@never_cache
def profile(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    context = {
        "new_token": _issue_token_once(request, user) if request.method == "POST" else None,
        "tokens": user.tokens.order_by("-id"),
        "has_second_factor": has_second_factor(user),
    }
    return render(request, "people/profile.html", context)


def _issue_token_once(request: HttpRequest, user: User) -> str | None:
    """A reload sends the same form again. That makes no second token, and the first cannot be shown twice."""
    token = None

    def issue() -> User:
        nonlocal token
        token = tokens.issue_token(user, user)
        return user

    submit_once(request, issue)
    if token is None:
        messages.warning(request, _("The token was shown once. If you did not copy it, revoke it and make a new one."))
    return token


@never_cache
def switch_second_factor(request: HttpRequest) -> HttpResponse:
    import segno

    user, form = current_user(request), CodeForm(request.POST or None)
    title, back = _("Two-step sign-in"), reverse("people:profile")
    if has_second_factor(user):
        return form_page(request, form, partial(second_factor.turn_off, user, user), title, back, submit=_("Turn off"))
    link = second_factor.enrolment_link(user)
    return form_page(
        request,
        form,
        partial(second_factor.turn_on, user),
        title,
        back,
        template="people/second_factor.html",
        submit=_("Turn on"),
        lead=_("Scan this with an authenticator app, then enter the code that it shows."),
        qr=segno.make(link).svg_data_uri(scale=4),
        secret=QueryDict(urlsplit(link).query)["secret"],
    )


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    tokens.revoke_token(user, get_object_or_404(user.tokens, pk=pk))
    return redirect("people:profile")
