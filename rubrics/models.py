from functools import cached_property
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from dms.documents.models import Access, Document, Rubric
from dms.people.models import Party
from dms.people.named import LONGEST_NAME
from dms.text.words import LONGEST_WORD
from rubrics.analysis.terms import name_from


def _between(least: float, most: float) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class ReviewMethod(models.TextChoices):
    DYAK = "dyak", _("Dyak's own: tests on groups of documents")
    PAPER = "paper", _("The five conditions of Borisov, Dli and Kozlov")


class ReviewRules(models.Model):
    """The office's one set of thresholds and costs."""

    method = models.CharField(
        _("method"),
        max_length=10,
        choices=ReviewMethod,
        default=ReviewMethod.DYAK,
        help_text=_("In tests Dyak's own method found several times as many changes."),
    )
    alpha = models.FloatField(
        _("alpha"),
        default=0.4,
        validators=_between(0.01, 0.99),
        help_text=_(
            "Alpha and beta decide which documents are doubtful, and set the five conditions. "
            "Dyak's own method does not use them."
        ),
    )
    beta = models.FloatField(
        _("beta"),
        default=0.7,
        validators=_between(0.01, 0.99),
        help_text=_("Below alpha a document does not belong to a rubric; from beta it clearly does."),
    )
    fewest_documents = models.PositiveIntegerField(
        _("fewest documents"),
        default=8,
        validators=_between(3, 200),
        help_text=_("Fewer than this never raise a suggestion."),
    )
    recent_days = models.PositiveIntegerField(
        _("recent period, days"),
        default=365,
        validators=_between(14, 3650),
        help_text=_("New subjects and junctions are looked for in this period."),
    )
    quiet_days = models.PositiveIntegerField(
        _("silence before retirement, days"),
        default=400,
        validators=_between(30, 3650),
        help_text=_("Keep it over a year, or seasonal rubrics will be offered for retirement."),
    )
    misfiling_cost = models.PositiveIntegerField(
        _("cost of a misfiled document, minutes"), default=20, validators=_between(0, 10_000)
    )
    hard_answer_cost = models.PositiveIntegerField(
        _("cost of a hard answer, minutes"),
        default=45,
        validators=_between(0, 10_000),
        help_text=_("For a document that was rerouted, shared between executors, extended or late."),
    )
    handling_cost = models.PositiveIntegerField(
        _("cost of a document under the changed rubrics, minutes"), default=5, validators=_between(0, 10_000)
    )

    def __str__(self) -> str:
        return str(_("Costs and thresholds"))

    def clean(self) -> None:
        if self.alpha is not None and self.beta is not None and not self.alpha < self.beta:
            raise ValidationError({"beta": _("Beta must be greater than alpha.")})
        # The edge of a rubric lies around a membership of one half.
        if (
            self.method == ReviewMethod.PAPER
            and None not in (self.alpha, self.beta)
            and not self.alpha < 0.5 < self.beta
        ):
            raise ValidationError(_("The five conditions need an alpha under 0.5 and a beta over 0.5."))

    @classmethod
    def current(cls) -> Self:
        return cls.objects.first() or cls(pk=1)

    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in cls._meta.fields if not field.primary_key]


class Review(models.Model):
    """The latest review, and what it leaves for scoring documents until the next."""

    at = models.DateTimeField(default=timezone.now)
    documents = models.PositiveIntegerField()
    last_document = models.BigIntegerField()
    # The documents that were already closed to it.
    withheld = models.JSONField(default=list)
    # A dumped `Lexicon`, and the coefficients of a `Calibration` for whole texts and for parsed ones.
    lexicon = models.BinaryField()
    whole_calibration = models.JSONField()
    parsed_calibration = models.JSONField()

    def __str__(self) -> str:
        return f"Review of {self.at}"

    @classmethod
    def latest(cls) -> Self | None:
        return cls.objects.defer("lexicon").order_by("id").last()

    @staticmethod
    def closed_documents(last_document: int) -> set[int]:
        closed = Document.objects.filter(pk__lte=last_document).exclude(access=Access.ORDINARY)
        return set(closed.values_list("id", flat=True))

    @cached_property
    def knows_too_much(self) -> bool:
        """Whether a document that it learned from has been restricted since. Its words may not be shown then."""
        return not self.closed_documents(self.last_document) <= set(self.withheld)


class Thesaurus(models.Model):
    """A rubric's learned weights by term: now, and as they were before the recent period."""

    rubric = models.OneToOneField(Rubric, models.CASCADE, primary_key=True, related_name="+")
    weights = models.JSONField()
    earlier = models.JSONField()

    def __str__(self) -> str:
        return f"Thesaurus of rubric {self.pk}"


class SetWord(models.Model):
    """A weight that an admin has fixed. Zero bans the word."""

    rubric = models.ForeignKey(Rubric, models.CASCADE, related_name="+")
    term = models.CharField(max_length=2 * LONGEST_WORD)
    weight = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rubric", "term"], name="one_weight_a_word")]

    def __str__(self) -> str:
        return self.term


class Reading(models.Model):
    """A document's words by role, and its memberships."""

    class Verdict(models.TextChoices):
        MISFILED = "misfiled", _("Looks misfiled")
        NOWHERE = "nowhere", _("Fits no rubric")

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="reading")
    text_digest = models.BigIntegerField()
    parsed = models.BooleanField(default=False, db_index=True)
    # Names the thesaurus and thresholds that it was scored by; 0 once the document has changed.
    edition = models.BigIntegerField(db_index=True)
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True, db_index=True)
    # A person has looked, and the rubrics are right.
    confirmed = models.BooleanField(default=False)
    # Best first: rubric, degree, rho1, rho05, and mu for each role.
    nearest = models.JSONField(default=list)
    roles = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Reading of document {self.pk}"


class Bookmark(models.Model):
    """How far the reading job has followed the history, and whether it has work left."""

    cursor = models.BigIntegerField(default=0)
    finished = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.cursor)


class Suggestion(models.Model):
    class Change(models.TextChoices):
        JUNCTION = "junction", pgettext_lazy("rubric change", "Junction")
        SPLIT = "split", pgettext_lazy("rubric change", "Split")
        NEW = "new", pgettext_lazy("rubric change", "New rubric")
        RETIRE = "retire", pgettext_lazy("rubric change", "Retirement")
        MERGE = "merge", pgettext_lazy("rubric change", "Merge")

    class State(models.TextChoices):
        OPEN = "open", pgettext_lazy("suggestions", "Open")
        POSTPONED = "postponed", pgettext_lazy("suggestions", "Postponed")
        APPLIED = "applied", pgettext_lazy("suggestions", "Applied")
        DISMISSED = "dismissed", pgettext_lazy("suggestions", "Dismissed")

    change = models.CharField(max_length=10, choices=Change)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    method = models.CharField(max_length=10, choices=ReviewMethod, default=ReviewMethod.DYAK)
    rubrics = models.ManyToManyField(Rubric, related_name="+")
    strength = models.FloatField()
    certainty = models.FloatField()
    # Minutes of work, and the paper's K1 and K2 behind them.
    saving = models.FloatField()
    misfiled = models.FloatField()
    hard = models.FloatField()
    facts = models.JSONField(default=dict)
    # Series of (document, x, y), each with the rubric or the group that it stands for.
    picture = models.JSONField(default=list)
    # Once an admin has worked on it, reviews leave its names and groups alone.
    edited = models.BooleanField(default=False)
    # Raised whenever what it would do changes, so that nobody applies what they have not seen.
    version = models.PositiveIntegerField(default=1)
    raised_at = models.DateTimeField(default=timezone.now)
    decided_at = models.DateTimeField(null=True)
    postponed_until = models.DateField(null=True)

    def __str__(self) -> str:
        return f"{self.change} #{self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("rubrics:suggestion", args=[self.pk])

    @property
    def pending(self) -> bool:
        return self.state in (self.State.OPEN, self.State.POSTPONED)

    @property
    def regroupable(self) -> bool:
        """A merge takes all its rubrics' documents, and a retirement moves none."""
        return self.change not in (self.Change.MERGE, self.Change.RETIRE)


class Group(models.Model):
    """A rubric that the change would leave in place of the present ones."""

    suggestion = models.ForeignKey(Suggestion, models.CASCADE, related_name="groups")
    # Empty while the group goes by its key words.
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    keywords = models.JSONField(default=list)
    responsible = models.ForeignKey(Party, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        return self.name or name_from(self.keywords)


class Evidence(models.Model):
    """In id order the most typical come first."""

    suggestion = models.ForeignKey(Suggestion, models.CASCADE, related_name="evidence")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    # Null for a document that is to stay where it is.
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="evidence")

    def __str__(self) -> str:
        return f"Document {self.document_id} for suggestion {self.suggestion_id}"


class Application(models.Model):
    """What applying a suggestion did, as undo needs it."""

    suggestion = models.OneToOneField(Suggestion, models.CASCADE, related_name="application")
    at = models.DateTimeField()
    # By document: its filings before and after.
    moves = models.JSONField()
    # The rubrics that it brought into use, and among them those that did not exist.
    introduced = models.JSONField()
    created = models.JSONField()
    # By rubric: each field that it changed, with the old and the new value.
    altered = models.JSONField()

    def __str__(self) -> str:
        return f"Application of suggestion {self.suggestion_id}"
