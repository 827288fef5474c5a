import hashlib
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.people.named import Named
from dms.text.inn import is_inn


def digits(*lengths: int) -> RegexValidator:
    return RegexValidator(
        "^(" + "|".join(f"[0-9]{{{length}}}" for length in lengths) + ")$",
        _("Check the digits: their number is wrong."),
    )


def validate_inn(value: str) -> None:
    if not is_inn(value):
        raise ValidationError(gettext("No INN has these digits. Check for a typing mistake."))


class Office(models.Model):
    """The organisation that this installation serves. There is one row at most."""

    name = models.CharField(_("full name"), max_length=500)
    short_name = models.CharField(_("short name"), max_length=200, blank=True)
    parent_body = models.CharField(_("higher body"), max_length=500, blank=True)
    place = models.CharField(_("town"), max_length=200, blank=True, help_text=_("Where orders are issued."))
    address = models.CharField(_("address"), max_length=500, blank=True)
    phone = models.CharField(_("phone"), max_length=100, blank=True)
    email = models.EmailField(_("e-mail"), blank=True)
    website = models.CharField(_("website"), max_length=200, blank=True)
    okpo = models.CharField(_("OKPO"), max_length=14, blank=True, validators=[digits(8, 10, 14)])
    ogrn = models.CharField(_("OGRN"), max_length=13, blank=True, validators=[digits(13)])
    inn = models.CharField(_("INN"), max_length=10, blank=True, validators=[digits(10)])
    kpp = models.CharField(_("KPP"), max_length=9, blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("details of the office")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_office")]

    def __str__(self) -> str:
        return self.short_name or self.name


class Party(Named):
    """An employee or a unit. Either can be addressed, and either can be given work."""

    is_unit = models.BooleanField(_("is a unit"), default=False)
    position = models.CharField(_("position"), max_length=300, blank=True)
    phone = models.CharField(_("phone"), max_length=60, blank=True, default="", db_default="")
    unit = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="members", verbose_name=_("part of unit")
    )
    manager = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="managed",
        verbose_name=_("manager"),
        help_text=_("For a unit: its head, who gets the unit's tasks."),
    )
    left_on = models.DateField(_("left on"), null=True, blank=True)
    external_id = models.CharField(max_length=200, blank=True, db_index=True, editable=False)

    namesakes_allowed = True

    class Meta:
        verbose_name = _("employee or unit")
        verbose_name_plural = _("employees and units")

    def __str__(self) -> str:
        return f"{self.name}, {self.position}" if self.position else self.name

    @property
    def has_left(self) -> bool:
        return self.left_on is not None and self.left_on <= timezone.localdate()

    def clean(self) -> None:
        stored = Party.objects.filter(pk=self.pk).first()
        for name in ("manager", "unit"):
            above = getattr(self, name)
            if above and above.has_left and above != getattr(stored, name, None):
                raise ValidationError({name: gettext("%(name)s no longer works here.") % {"name": above.name}})


class FormerName(Named):
    """An employee or a unit that was merged into `party`, so that an import still knows who is meant."""

    party = models.ForeignKey(Party, models.CASCADE, related_name="former_names")
    external_id = models.CharField(max_length=200, blank=True)


class Correspondent(Named):
    """Someone outside the office. A namesake at another address is another correspondent."""

    is_citizen = models.BooleanField(_("is a citizen"), default=False)
    address = models.CharField(_("address"), max_length=500, blank=True)
    email = models.EmailField(_("e-mail"), blank=True)
    phone = models.CharField(_("phone"), max_length=60, blank=True)
    inn = models.CharField(_("INN"), max_length=12, blank=True, validators=[validate_inn])
    # Typed on a restricted card, or on one that was then restricted. Left on no card, such an entry stays hidden.
    is_withheld = models.BooleanField(default=False, editable=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, editable=False, related_name="+")
    external_id = models.CharField(max_length=200, blank=True, db_index=True, editable=False)

    namesakes_allowed = True

    class Meta:
        verbose_name = _("correspondent")
        verbose_name_plural = _("correspondents")

    def __str__(self) -> str:
        return f"{self.name} ({self.address})" if self.address else self.name


class Role(models.TextChoices):
    ADMIN = "admin", _("Administrator")
    CLERK = "clerk", _("Clerk")
    MANAGER = "manager", _("Manager")
    EXECUTOR = "executor", _("Executor")


class UserManager(BaseUserManager["User"]):
    def get_queryset(self) -> models.QuerySet["User"]:
        return super().get_queryset().select_related("party")

    def spellings_of(self, username: str) -> list[str]:
        """The logins that are this one in any letter case. Compared here, as SQLite cannot fold Cyrillic."""
        return [name for name in self.values_list("username", flat=True) if name.casefold() == username.casefold()]


class User(AbstractBaseUser):
    username = models.CharField(_("login"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(_("role"), max_length=10, choices=Role)
    party = models.ForeignKey(
        Party,
        models.PROTECT,
        related_name="logins",
        verbose_name=_("employee or unit"),
        help_text=_("Whose tasks this login works on."),
    )
    email = models.EmailField(_("e-mail"), blank=True)
    is_active = models.BooleanField(_("may sign in"), default=True)
    keeps_every_journal = models.BooleanField(
        _("keeps every journal"),
        default=True,
        help_text=_("For a clerk. When off, the clerk keeps only the journals that name them."),
    )
    is_custodian = models.BooleanField(
        _("custodian"),
        default=False,
        help_text=_("Sees every confidential and restricted document, and can grant access to one."),
    )
    # When an admin last made it, or changed its password or whose it is. That admin may be the one who uses it.
    handed_out_at = models.DateTimeField(null=True, editable=False)

    # True only of `operator()`.
    is_operator = False

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")

    def __str__(self) -> str:
        return gettext("Operator") if self.is_operator else self.party.name

    def clean(self) -> None:
        """Only what changes is checked, so that an office which has both `kim` and `KIM` can still edit them."""
        super().clean()
        stored = User.objects.filter(pk=self.pk).first()
        name_before = stored.username if stored else None
        if self.username != name_before and set(User.objects.spellings_of(self.username)) - {name_before}:
            raise ValidationError({"username": gettext("This login already exists. Letter case does not count.")})
        enabled_before = stored and stored.is_active and stored.party_id == self.party_id
        if self.is_active and not enabled_before and self.party_id and self.party.has_left:
            message = gettext("%(name)s has left. To give back the login, undo the leaving.")
            raise ValidationError({"party": message % {"name": self.party.name}})
        if stored and not self.is_staff:
            stored.require_another_admin()

    def require_another_admin(self) -> None:
        """Before this login stops being an admin's: someone must still be able to sign in and run the office."""
        others = User.objects.filter(role=Role.ADMIN, is_active=True).exclude(pk=self.pk)
        if self.is_staff and not any(other.has_usable_password() for other in others):
            raise ValidationError(gettext("This is the only administrator who can sign in. Add another one first."))

    # The Django admin asks these three; the role answers them all.
    @property
    def is_staff(self) -> bool:
        return self.is_active and self.role == Role.ADMIN

    def has_perm(self, permission: str, instance: Any = None) -> bool:
        return self.is_staff

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_staff


def operator() -> User:
    """Who commands and background jobs act as. It is never stored, so nobody can sign in as it."""
    # No login can have brackets in its name.
    user = User(username="(operator)", role=Role.ADMIN)
    user.is_operator = True
    return user


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=12)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.hint}…"

    @staticmethod
    def digest_of(token: str) -> str:
        return hashlib.sha256(token.encode()).hexdigest()


class Substitution(models.Model):
    absent = models.ForeignKey(Party, models.PROTECT, related_name="absences", verbose_name=_("who is away"))
    substitute = models.ForeignKey(Party, models.PROTECT, related_name="substitutions", verbose_name=_("substitute"))
    starts_on = models.DateField(_("first day"))
    ends_on = models.DateField(_("last day"))

    class Meta:
        verbose_name = _("substitution")
        verbose_name_plural = _("substitutions")

    def __str__(self) -> str:
        return f"{self.substitute.name} → {self.absent.name}"
