"""Signing in, the first admin, and a user's own page."""

from functools import partial
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.contrib.auth import login, password_validation
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dms.people.actions import accounts, second_factor
from dms.people.actions.directories import ENTRY_SAVED
from dms.people.permissions import current_user
from dms.people.setup import setup_key
from dms.web.forms import form_page, refusals_shown_on


def code_field(**options: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True})
    return forms.CharField(label=_("Code from the authenticator app"), max_length=20, widget=widget, **options)


class SignInForm(AuthenticationForm):
    def confirm_login_allowed(self, user: Any) -> None:
        super().confirm_login_allowed(user)
        if second_factor.has_second_factor(user):
            # The form comes back with one more field, and the password still in place.
            self.fields["code"] = code_field(required=False)
            self.fields["password"].widget.render_value = True
            self.fields["username"].widget.attrs["autofocus"] = False
            if not self.data.get("code"):
                raise ValidationError({"code": _("Enter the code from your authenticator app.")})
            second_factor.require_code(user, self.data["code"])


class SignIn(auth_views.LoginView):
    form_class = SignInForm
    template_name = "people/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_admin=accounts.has_admin(), **kwargs)


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "web/form_page.html"
    success_url = reverse_lazy("people:profile")
    title = _("Change password")

    def form_valid(self, form: PasswordChangeForm) -> HttpResponse:
        user = current_user(self.request)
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
    user = current_user(request)
    new_token = accounts.issue_token(user, user) if request.method == "POST" else None
    context: dict[str, Any] = {"tokens": user.tokens.order_by("-id"), "new_token": new_token}
    context["has_second_factor"] = second_factor.has_second_factor(user)
    return render(request, "people/profile.html", context)


class CodeForm(forms.Form):
    code = code_field()


@never_cache
def switch_second_factor(request: HttpRequest) -> HttpResponse:
    import segno

    user, form = current_user(request), CodeForm(request.POST or None)
    title, back = _("Two-step sign-in"), reverse("people:profile")
    if second_factor.has_second_factor(user):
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
    accounts.revoke_token(user, get_object_or_404(user.tokens, pk=pk))
    return redirect("people:profile")
