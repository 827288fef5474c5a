from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from dms.people.directory_admin import EntryForm
from dms.people.models import Office, Role, User
from dms.people.selectors import stored_login
from dms.web.forms import refusals_shown_on


class SignInForm(auth_forms.AuthenticationForm):
    def clean_username(self) -> str:
        # Wrong passwords are counted under this name too, so another letter case gives no more tries.
        return stored_login(self.cleaned_data["username"])


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code from the authenticator app"),
        max_length=20,
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True}),
    )


class NewPasswordForm(forms.Form):
    password1 = forms.CharField(
        label=_("Password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[validate_password],
    )
    password2 = forms.CharField(
        label=_("Password again"), strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean_password2(self) -> str:
        again: str = self.cleaned_data["password2"]
        if self.cleaned_data.get("password1", again) != again:
            raise ValidationError(_("The two passwords differ."))
        return again


class FirstAdminForm(NewPasswordForm):
    employee = forms.CharField(label=_("Your name"), max_length=200)
    username = forms.CharField(label=_("Login"), max_length=150)

    field_order = ["employee", "username"]


class UserCreationForm(auth_forms.BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username", "role", "party", "email"]


class NewEmployeeForm(EntryForm, NewPasswordForm):
    """An employee and, if one is named, their login."""

    LOGIN = ["username", "role", "email", "password1", "password2"]

    username = forms.CharField(label=_("Login"), required=False, widget=forms.TextInput({"autocomplete": "off"}))
    role = forms.ChoiceField(label=_("Role"), required=False, choices=Role.choices, initial=Role.EXECUTOR)
    email = forms.EmailField(label=_("E-mail"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.login: User | None = None
        for name in ("username", "password1", "password2"):
            self.fields[name].required = any(self.data.get(one) for one in ("username", "email", "password1"))

    def clean(self) -> None:
        super().clean()
        if (typed := self.cleaned_data).get("username"):
            self.login = User(username=typed["username"], role=typed.get("role", ""), email=typed.get("email", ""))
            self.login.set_password(typed.get("password1"))
            with refusals_shown_on(self):
                self.login.full_clean(exclude=["party"], validate_unique=False)


class OfficeForm(forms.ModelForm[Office]):
    class Meta:
        model = Office
        fields = [field.name for field in Office._meta.fields if field.editable and not field.primary_key]
