from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from dms.people.models import User
from dms.people.selectors import stored_login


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
        fields = ["username", "role", "party"]
