"""Signing in, the first admin, and a user's own page."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login, password_validation
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dms.people import accounts
from dms.people.directories import ENTRY_SAVED
from dms.people.roles import acting
from dms.people.setup import setup_key
from dms.web.forms import refusals_shown_on


class SignIn(auth_views.LoginView):
    template_name = "people/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_admin=accounts.has_admin(), **kwargs)


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "web/form_page.html"
    success_url = reverse_lazy("people:profile")
    title = _("Change password")

    def form_valid(self, form: PasswordChangeForm) -> HttpResponse:
        user = acting(self.request)
        ENTRY_SAVED.record(user, directory="people.user", id=user.pk, note=str(user), changes={"password": ["", ""]})
        messages.success(self.request, _("Your password has been changed."))
        return super().form_valid(form)


class FirstAdminForm(forms.Form):
    employee = forms.CharField(label=_("Your name"), max_length=200)
    username = forms.CharField(label=_("Login"), max_length=150)
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[password_validation.validate_password],
    )


@login_not_required
def setup(request: HttpRequest) -> HttpResponse:
    if accounts.has_admin() or not constant_time_compare(request.GET.get("key", ""), setup_key()):
        raise Http404
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            admin = accounts.add_first_admin(**form.cleaned_data)
            login(request, admin, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("home")
    context = {"form": form, "title": _("Create the first administrator"), "submit": _("Create")}
    return render(request, "web/form_page.html", context)


@never_cache
def profile(request: HttpRequest) -> HttpResponse:
    user = acting(request)
    new_token = accounts.issue_token(user, user) if request.method == "POST" else None
    return render(request, "people/profile.html", {"tokens": user.tokens.order_by("-id"), "new_token": new_token})


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    user = acting(request)
    accounts.revoke_token(user, get_object_or_404(user.tokens, pk=pk))
    return redirect("people:profile")
