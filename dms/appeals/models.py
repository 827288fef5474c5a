"""What an appeal has beyond its card. Its questions are its filings, each with a result."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Document, Result, Rubric
from dms.files.models import Attachment
from dms.people.models import Correspondent, Party
from dms.people.named import Named


class Particulars(models.Model):
    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="particulars")
    # Null when the citizen wrote to the office directly.
    forwarder = models.ForeignKey(
        Correspondent, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("forwarded to us by")
    )
    forwarder_number = models.CharField(_("number of the cover letter"), max_length=100, blank=True)
    forwarder_date = models.DateField(_("date of the cover letter"), null=True, blank=True)
    report_expected = models.BooleanField(_("the forwarder expects a report"), default=False)
    # An official of the office itself is the card's `subject`.
    complained_of = models.ForeignKey(
        Correspondent, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("body complained of")
    )
    # For the federal report, when the reply was sent outside Dyak or without a file.
    reply_file = models.ForeignKey(Attachment, models.SET_NULL, null=True, blank=True, related_name="+")
    # What the review needs to know of the applicants, set as a destroyed appeal loses them.
    was_signed = models.BooleanField(default=False)
    was_collective = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Particulars of appeal {self.pk}"


class Reception(models.Model):
    """The appeal was made orally, at a personal reception."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="reception")
    official = models.ForeignKey(Party, models.PROTECT, related_name="+")
    held_at = models.DateTimeField()
    # Given on the spot, with the citizen's consent.
    oral_answer = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Reception {self.pk}"


class Ground(Named):
    """A legal reason for giving no reply on the merits."""

    article = models.CharField(_("provision of the law"), max_length=200)
    notice = models.TextField(
        _("what the citizen is told"), blank=True, help_text=_("Leave it empty if no notice is sent.")
    )
    ends_correspondence = models.BooleanField(
        _("ends the correspondence"), default=False, help_text=_("Only a manager decides this.")
    )
    only_anonymous = models.BooleanField(_("only for an appeal with no name or return address"), default=False)

    class Meta:
        verbose_name = _("ground for not replying")
        verbose_name_plural = _("grounds for not replying")

    def __str__(self) -> str:
        return f"{self.name} ({self.article})"


class Decision(models.Model):
    """Some questions are forwarded, or on a `ground` get no reply. It takes effect once all its letters are sent."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="appeal_decisions")
    rubrics = models.ManyToManyField(Rubric, related_name="+")
    # It is about the whole appeal, whatever rubrics that has or gets.
    whole = models.BooleanField()
    ground = models.ForeignKey(Ground, models.PROTECT, null=True, related_name="+")
    note = models.TextField(blank=True)
    author = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    done_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        if self.ground is None:
            return gettext("Forwarding to the competent body")
        if self.ground.ends_correspondence:
            return gettext("End of the correspondence")
        return gettext("No reply on the merits")

    @property
    def result(self) -> str:
        return Result.UNANSWERED if self.ground_id else Result.FORWARDED

    def covers(self, rubric_id: int) -> bool:
        return self.whole or any(rubric.pk == rubric_id for rubric in self.rubrics.all())


class DecisionLetter(models.Model):
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="letters")
    # Null only inside the change that deletes its draft, which is then refused.
    letter = models.OneToOneField(Document, models.SET_NULL, null=True, related_name="decision_letter")
    # Whom a cover letter goes to. Null for the citizen's notice.
    body = models.ForeignKey(Correspondent, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.letter)


class SstuAccount(models.Model):
    """The office on the federal portal. There is one row at most."""

    department_id = models.UUIDField()

    def __str__(self) -> str:
        return str(self.department_id)


class SstuEntry(models.Model):
    """What the federal report last said of an appeal."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="sstu_entry")
    # Empty while it has never been complete enough to report.
    digest = models.CharField(max_length=64, blank=True)
    # The history row up to which the digest is known to hold; 0 has the next report look at the appeal again.
    checked_to = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.digest
