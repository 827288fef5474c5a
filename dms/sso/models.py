from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.people.models import User


class DirectoryAccount(models.Model):
    """Ties a login to a person in the directory, which then decides its role and whether it may sign in."""

    class Source(models.TextChoices):
        LDAP = "ldap", "LDAP / Active Directory"
        OIDC = "oidc", "OpenID Connect"

    user = models.OneToOneField(
        User,
        models.CASCADE,
        related_name="directory_account",
        verbose_name=_("user"),
        help_text=_("The directory's person with this login takes it over. Its password in Dyak stops working."),
    )
    source = models.CharField(_("directory"), max_length=4, choices=Source)
    # The directory's lasting id of the person, as a login may be renamed or given to another. Empty until they sign in.
    subject = models.CharField(max_length=600, blank=True, editable=False)
    confirmed_at = models.DateTimeField(_("last confirmed"), default=timezone.now, editable=False)
    # Switched off by the directory, and so may be switched on by it. An admin's decision it cannot undo.
    suspended = models.BooleanField(_("locked out by the directory"), default=False, editable=False)

    class Meta:
        verbose_name = _("directory account")
        verbose_name_plural = _("directory accounts")
        constraints = [
            models.UniqueConstraint(
                fields=["source", "subject"], condition=~models.Q(subject=""), name="one_login_a_person"
            )
        ]

    def __str__(self) -> str:
        return self.user.username

    def clean(self) -> None:
        if self.user_id and not self.pk:
            try:
                self.user.require_another_admin()
            except ValidationError:
                message = gettext("One administrator must keep a password in Dyak, for when the directory is down.")
                raise ValidationError({"user": message}) from None
