"""The lists that cards are filled from."""

import re

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from dms.people.models import Party, Role, User
from dms.people.named import Named

PLACEHOLDER = re.compile(r"\{(n{1,9}|year|yy|case)\}")
NATIONAL_CODE = re.compile(r"\d{4}(\.\d{4}){3,4}")
MOST_RUBRIC_LEVELS = 20


def validate_pattern(pattern: str) -> None:
    counters = [name for name in PLACEHOLDER.findall(pattern) if name.startswith("n")]
    if len(counters) != 1 or re.search("[{}]", PLACEHOLDER.sub("", pattern)):
        raise ValidationError(
            _("Use {n} once for the counter, or {nnnn} for 0001; {year}, {yy} and {case} are also allowed.")
        )


class Journal(Named):
    class Type(models.TextChoices):
        INCOMING = "incoming", _("Incoming")
        OUTGOING = "outgoing", _("Outgoing")
        INTERNAL = "internal", _("Internal")
        APPEALS = "appeals", _("Citizens' appeals")

    # Those of the documents that the office writes itself.
    OWN_TYPES = (Type.OUTGOING, Type.INTERNAL)

    type = models.CharField(_("type"), max_length=10, choices=Type, default=Type.INCOMING)
    pattern = models.CharField(
        _("number pattern"),
        max_length=60,
        default="{n}",
        validators=[validate_pattern],
        help_text=_("Use {n} once for the counter, or {nnnn} for 0001; {year}, {yy} and {case} are also allowed."),
    )
    keepers = models.ManyToManyField(
        User,
        blank=True,
        related_name="journals",
        limit_choices_to={"role": Role.CLERK},
        verbose_name=_("kept by"),
        help_text=_("Matters only for clerks who do not keep every journal."),
    )
    default_addressee = models.ForeignKey(
        Party,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("default addressee"),
        help_text=_("The manager whose queue gets a letter that names no addressee, unless it is restricted."),
    )

    class Meta:
        verbose_name = _("journal")
        verbose_name_plural = _("journals")

    @property
    def is_own(self) -> bool:
        return self.type in self.OWN_TYPES


class Counter(models.Model):
    journal = models.ForeignKey(Journal, models.CASCADE)
    year = models.PositiveSmallIntegerField()
    last = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["journal", "year"], name="one_counter_a_year")]

    def __str__(self) -> str:
        return f"{self.year}: {self.last}"


class Kind(Named):
    class Genre(models.TextChoices):
        BY_NAME = "", _("By the first word of its name")
        ORDER = "order", pgettext_lazy("genre", "Order")
        MINUTES = "minutes", pgettext_lazy("genre", "Minutes")
        OTHER = "other", _("Neither an order nor minutes")

    USUAL_GENRES = {"приказ": "order", "распоряжение": "order", "постановление": "order", "протокол": "minutes"}

    genre = models.CharField(
        _("counts as"),
        max_length=10,
        choices=Genre,
        blank=True,
        db_default="",
        default="",
        help_text=_("The office's own orders and minutes have no default deadline, and their items become tasks."),
    )

    class Meta:
        verbose_name = _("kind of document")
        verbose_name_plural = _("kinds of document")

    @property
    def counts_as(self) -> Genre:
        return self.Genre(self.genre or self.USUAL_GENRES.get(self.key.partition(" ")[0], "other"))

    @property
    def gives_orders(self) -> bool:
        """An order or minutes: its items have deadlines, and the document itself has none."""
        return self.counts_as != self.Genre.OTHER


class Urgency(Named):
    rank = models.PositiveSmallIntegerField(_("rank"), default=0, help_text=_("The higher, the more urgent."))

    class Meta:
        verbose_name = _("urgency")
        verbose_name_plural = _("urgencies")


class Rubric(Named):
    code = models.CharField(_("code"), max_length=60, blank=True)
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="children", verbose_name=_("part of rubric")
    )
    keywords = models.TextField(_("key words"), blank=True, help_text=_("Separated by commas."))
    responsible = models.ForeignKey(
        Party, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("responsible unit")
    )
    maps_to = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("entry of the national classifier"),
    )
    retired = models.BooleanField(_("retired"), default=False, help_text=_("No longer offered for new documents."))

    class Meta:
        verbose_name = _("rubric")
        verbose_name_plural = _("rubrics")

    @property
    def locked(self) -> bool:
        """Entries of the national classifier are not the office's to change."""
        return bool(NATIONAL_CODE.fullmatch(self.code))

    def clean(self) -> None:
        stored = Rubric.objects.filter(pk=self.pk).first() if self.pk else None
        fixed = ("name", "code", "parent_id")
        if stored and stored.locked and any(getattr(stored, name) != getattr(self, name) for name in fixed):
            raise ValidationError(_("The name, code and place of a national classifier entry cannot be changed."))
        if self.maps_to and not self.maps_to.locked:
            raise ValidationError({"maps_to": _("This rubric is not in the national classifier.")})
        if self.parent and not (stored and stored.parent_id == self.parent_id) and self._is_too_deep():
            message = _("Rubrics may be at most %(limit)d levels deep.") % {"limit": MOST_RUBRIC_LEVELS}
            raise ValidationError({"parent": message})

    def _is_too_deep(self) -> bool:
        """Counts the levels above this rubric and below it. A loop is refused elsewhere, in its own words."""
        levels, above = 1, self.parent
        while above and above != self and levels <= MOST_RUBRIC_LEVELS:
            levels, above = levels + 1, above.parent
        below = [self.pk] if self.pk else []
        while below := list(Rubric.objects.filter(parent__in=below).values_list("id", flat=True)):
            levels += 1
        return levels > MOST_RUBRIC_LEVELS


class CustomField(Named):
    filled_later = models.BooleanField(
        _("filled in after registration"),
        default=False,
        help_text=_("Such a field is not on the registration form, and suggestions do not learn from it."),
    )

    class Meta:
        verbose_name = _("custom field")
        verbose_name_plural = _("custom fields")
