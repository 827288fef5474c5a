from getpass import getpass

from django.contrib.auth.password_validation import validate_password
from django.core.management.base import CommandError
from django.utils.translation import gettext as _


def ask_password(prompt: str) -> str | None:
    password = getpass(prompt)
    if not password:
        return None
    validate_password(password)
    if getpass(_("Password again: ")) != password:
        raise CommandError(_("The two passwords differ."))
    return password
