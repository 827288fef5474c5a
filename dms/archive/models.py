from datetime import date
from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, ngettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Document
from dms.documents.models.cards import LONGEST_CASE_INDEX
from dms.files.models import Attachment
from dms.people.models import Party, User
from dms.text.names import fold

LONGEST_NOTE = 500
FIRST_YEAR, LAST_YEAR = 1900, 2200


def _between(least: int, most: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class ArchiveRules(models.Model):
    """One row. Offices' instructions differ on these."""

    counts_from_next_year = models.BooleanField(
        _("retention runs from 1 January after the case file is closed"),
        default=True,
        help_text=_("When off, it runs from the day of closing."),
    )
    inventory_over_years = models.PositiveSmallIntegerField(
        _("case files kept longer than this many years go on the inventory"), default=10, validators=_between(0, 100)
    )
    requires_review = models.BooleanField(
        _("a case file marked ЭПК needs the commission's minutes before it is destroyed"), default=True
    )
    sheets_per_volume = models.PositiveSmallIntegerField(
        _("sheets in a volume"),
        default=250,
        validators=_between(1, 10_000),
        help_text=_("A card that does not give its sheets counts as one."),
    )

    def __str__(self) -> str:
        return gettext("Archive rules")

    @classmethod
    def current(cls) -> Self:
        return cls.objects.first() or cls(pk=1)


class Act(models.Model):
    """A destruction act. Its case files are frozen from the moment that it is drawn up."""

    class State(models.TextChoices):
        DRAFT = "draft", pgettext_lazy("act", "Awaits approval")
        APPROVED = "approved", pgettext_lazy("act", "Being carried out")
        DONE = "done", pgettext_lazy("act", "Carried out")

    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # Given on approval, and counted within its year.
    number = models.PositiveIntegerField(null=True)
    minutes = models.CharField(_("the commission's minutes"), max_length=LONGEST_NOTE, blank=True)
    prepared_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    prepared_at = models.DateTimeField(default=timezone.now)
    approved_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    approved_at = models.DateTimeField(null=True)
    done_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        if self.approved_at is None:
            return gettext("Draft destruction act")
        details = {"number": self.number, "date": f"{timezone.localdate(self.approved_at):%d.%m.%Y}"}
        return gettext("Destruction act No. %(number)d of %(date)s") % details

    def get_absolute_url(self) -> str:
        return reverse("archive:act", args=[self.pk])


def index_key(index: str) -> str:
    """Equal for `01-02` and `1–2`, and in the order of the printed list."""
    parts = "".join(char if char.isalnum() else " " for char in fold(index)).split()
    return " ".join(part.zfill(6) if part.isdecimal() else part for part in parts)


class CaseFile(models.Model):
    """One line of a year's list of case files."""

    year = models.PositiveSmallIntegerField(_("year"), validators=_between(FIRST_YEAR, LAST_YEAR))
    index = models.CharField(pgettext_lazy("case file", "index"), max_length=LONGEST_CASE_INDEX)
    key = models.CharField(max_length=7 * LONGEST_CASE_INDEX, editable=False)
    title = models.CharField(pgettext_lazy("case file", "title"), max_length=1000)
    # The heading that it stands under: a unit, which need not be in the directory.
    section = models.CharField(_("unit or section"), max_length=LONGEST_NOTE, blank=True)
    volumes = models.PositiveSmallIntegerField(
        _("volumes"), default=1, validators=_between(1, 10_000), help_text=_("New documents go into the last one.")
    )

    permanent = models.BooleanField(_("kept permanently"), default=False)
    years = models.PositiveSmallIntegerField(_("kept for, years"), null=True, blank=True, validators=_between(1, 200))
    condition = models.CharField(
        pgettext_lazy("case file", "condition"),
        max_length=LONGEST_NOTE,
        blank=True,
        help_text=_("Such as “until replaced”. The case file does not come due until you clear this."),
    )
    needs_review = models.BooleanField(_("marked ЭПК"), default=False)
    article = models.CharField(_("article of the retention schedule"), max_length=LONGEST_NOTE, blank=True)
    note = models.CharField(pgettext_lazy("case file", "note"), max_length=1000, blank=True)
    carried_over = models.BooleanField(_("carried over into the next year"), default=False)

    closed_on = models.DateField(_("closed on"), null=True, blank=True)
    act = models.ForeignKey(Act, models.SET_NULL, null=True, blank=True, related_name="cases")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["year", "key"], name="one_case_an_index")]

    def __str__(self) -> str:
        return f"{self.index} {self.title} ({self.year})"

    def get_absolute_url(self) -> str:
        return reverse("archive:case", args=[self.pk])

    @property
    def retention(self) -> str:
        years = self.years and ngettext("%(count)d year", "%(count)d years", self.years) % {"count": self.years}
        parts = [gettext("Permanently") if self.permanent else years, self.condition, self.needs_review and "ЭПК"]
        return " ".join(part for part in parts if part)

    def due_on(self, rules: ArchiveRules) -> date | None:
        """The first day on which it may be destroyed."""
        if self.permanent or self.condition or not (self.years and self.closed_on):
            return None
        if rules.counts_from_next_year:
            return date(self.closed_on.year + 1 + self.years, 1, 1)
        # Counted from the month's first day, so that 29 February needs no case of its own.
        first = self.closed_on.replace(day=1)
        return first.replace(year=first.year + self.years) + (self.closed_on - first) + date.resolution

    def is_long_term(self, rules: ArchiveRules) -> bool:
        return self.permanent or (self.years or 0) > rules.inventory_over_years


class Placement(models.Model):
    """A finished document in its one case file."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="placement")
    case = models.ForeignKey(CaseFile, models.PROTECT, related_name="placements")
    volume = models.PositiveSmallIntegerField()
    filed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.case)


class Hold(models.Model):
    """Keeps one document, or a whole case file, from destruction and erasure until it is lifted."""

    document = models.OneToOneField(Document, models.CASCADE, null=True, related_name="hold")
    case = models.OneToOneField(CaseFile, models.CASCADE, null=True, related_name="hold")
    reason = models.CharField(_("reason"), max_length=LONGEST_NOTE)
    placed_by = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+")
    placed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.reason


class FileErasure(models.Model):
    """One person's request to erase a file and, once a second has agreed, the record that it was."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="erasures")
    # Null once the file is gone.
    file = models.OneToOneField(Attachment, models.SET_NULL, null=True, related_name="erasure")
    reason = models.CharField(_("reason"), max_length=LONGEST_NOTE)
    asked_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    # As it was on asking: a later change of role does not make two clerks a clerk and an admin.
    asked_as = models.CharField(max_length=10)
    asked_at = models.DateTimeField(default=timezone.now)
    confirmed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    confirmed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.reason

    def get_absolute_url(self) -> str:
        return reverse("archive:erasure", args=[self.pk])


class Cleanup(models.Model):
    """What is left to do outside the tables after an erasure. It is saved with the erasure, and so survives a kill."""

    created_at = models.DateTimeField(default=timezone.now)
    # The SHA-256 of each file that is to leave the disk.
    files = models.JSONField(default=list)
    # Jobs that were running then. They may have read what was erased, and may yet write it somewhere.
    awaited_jobs = models.JSONField(default=list)
    # The copies are gone, and only the database's free space is left to rewrite.
    swept = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Clean-up {self.pk}"
