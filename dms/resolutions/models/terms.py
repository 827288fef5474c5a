"""The rules that set deadlines."""

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from dms.documents.models import Document, Journal, Kind, Urgency
from dms.people.named import Named


class Period(models.Model):
    """A length of time and the way to count it."""

    class Unit(models.TextChoices):
        DAYS = "days", _("Calendar days")
        WORKING_DAYS = "working_days", _("Working days")
        MONTHS = "months", _("Months")
        PERCENT = "percent", _("Per cent of the lead's time")

    class Shift(models.TextChoices):
        BACK = "back", _("Back to the last working day")
        FORWARD = "forward", _("Forward to the next working day")
        NONE = "none", _("Leave it on the day off")

    length = models.PositiveSmallIntegerField(_("length"), validators=[MinValueValidator(1), MaxValueValidator(366)])
    unit = models.CharField(_("counted in"), max_length=12, choices=Unit, default=Unit.DAYS)
    first_day_counts = models.BooleanField(_("the first day counts"), default=False)
    shift = models.CharField(
        _("a deadline that falls on a day off moves"), max_length=7, choices=Shift, default=Shift.BACK
    )

    class Meta:
        abstract = True

    @property
    def span(self) -> str:
        wordings: dict[str, str] = {
            self.Unit.DAYS: ngettext("%(n)d calendar day", "%(n)d calendar days", self.length),
            self.Unit.WORKING_DAYS: ngettext("%(n)d working day", "%(n)d working days", self.length),
            self.Unit.MONTHS: ngettext("%(n)d month", "%(n)d months", self.length),
        }
        return wordings.get(self.unit, "%(n)d%%") % {"n": self.length}


class TermRule(Named, Period):
    class Purpose(models.TextChoices):
        WORK = "work", _("Work on a document or an item")
        CO_EXECUTOR = "co_executor", _("A co-executor's share of the time")
        APPEAL_REGISTRATION = "appeal_registration", _("Appeal: registration after receipt")
        APPEAL_REPLY = "appeal_reply", _("Appeal: reply")
        APPEAL_EXTENSION = "appeal_extension", _("Appeal: longest extension")
        APPEAL_FORWARDING = "appeal_forwarding", _("Appeal: forwarding to the competent body")

    purpose = models.CharField(_("sets the deadline of"), max_length=20, choices=Purpose, default=Purpose.WORK)
    urgency = models.ForeignKey(
        Urgency,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("only for urgency"),
        help_text=_("When several rules fit, urgency outweighs kind, and kind outweighs journal."),
    )
    kind = models.ForeignKey(
        Kind, models.CASCADE, null=True, blank=True, related_name="+", verbose_name=_("only for kind")
    )
    journal = models.ForeignKey(
        Journal, models.CASCADE, null=True, blank=True, related_name="+", verbose_name=_("only for journal")
    )

    class Meta:
        verbose_name = _("deadline rule")
        verbose_name_plural = _("deadline rules")

    def __str__(self) -> str:
        return self.name

    @property
    def conditions(self) -> tuple[int | None, int | None, int | None]:
        """The weightiest first."""
        return self.urgency_id, self.kind_id, self.journal_id

    def clean(self) -> None:
        is_share = self.unit == self.Unit.PERCENT
        if is_share != (self.purpose == self.Purpose.CO_EXECUTOR):
            raise ValidationError({"unit": _("A co-executor's share, and nothing else, is given in per cent.")})
        if is_share and (self.length or 0) > 100:
            raise ValidationError({"length": _("A share cannot be more than 100 per cent.")})
        for other in TermRule.objects.filter(purpose=self.purpose).exclude(pk=self.pk):
            if other.conditions == self.conditions:
                raise ValidationError(_("The rule “%(name)s” already covers this case.") % {"name": other})


class Term(Period):
    """How a document's term was counted, kept as it was so that a later edit of the rule does not rewrite it."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="term")
    rule = models.TextField()
    starts_on = models.DateField()
    # Before a day off moved it.
    ends_on = models.DateField()
    due_on = models.DateField()

    def __str__(self) -> str:
        return f"{self.starts_on} + {self.span} = {self.due_on}"
