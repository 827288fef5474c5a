"""What a directory says of a person, whichever protocol it speaks."""

from dataclasses import dataclass

from django.conf import settings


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
    def role(self) -> str | None:
        """The first role in `DYAK_SSO_ROLES` whose group the person is in. Nobody else is let in."""
        groups = {group.casefold() for group in self.groups} if self.enabled else set()
        return next((role for role, group in settings.SSO_ROLES if group.casefold() in groups), None)
