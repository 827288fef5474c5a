"""What a directory says of a person, whichever protocol it speaks."""

from dataclasses import dataclass

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email


class DirectoryDown(Exception):
    """It did not answer, or not as it should. Nothing is known of the person."""


@dataclass(frozen=True)
class Identity:
    subject: str
    username: str
    name: str
    email: str
    groups: frozenset[str]
    enabled: bool = True

    @property
    def valid_email(self) -> str:
        """A directory's field may hold anything, which must not stop a sign-in or a change of role."""
        try:
            validate_email(self.email)
        except ValidationError:
            return ""
        return self.email

    @property
    def role(self) -> str | None:
        """The first role in `DYAK_SSO_ROLES` whose group the person is in. Nobody else is let in."""
        groups = {group.casefold() for group in self.groups} if self.enabled else set()
        return next((role for role, group in settings.SSO_ROLES if group.casefold() in groups), None)
