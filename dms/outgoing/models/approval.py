"""A draft's way through its approvers to a signature."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from dms.documents.models import Document
from dms.documents.models.deadlines import has_passed
from dms.files.models import Attachment
from dms.outgoing.models.revisions import Revision
from dms.people.models import Party
from dms.resolutions.models import Report
from dms.text.words import words


class Round(models.Model):
    """One revision sent along one route."""

    class State(models.TextChoices):
        APPROVAL = "approval", _("Being approved")
        SIGNING = "signing", _("Awaits signature")
        SIGNED = "signed", _("Signed")
        RETURNED = "returned", _("Returned for rework")
        RECALLED = "recalled", _("Recalled")
        SUPERSEDED = "superseded", _("The draft was changed")

    UNDER_WAY = (State.APPROVAL, State.SIGNING)

    document = models.ForeignKey(Document, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    # Registration makes the clerk the card's registrar, so the author is kept here.
    author = models.ForeignKey(Party, models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.APPROVAL)
    # Working days for each stage.
    days = models.PositiveSmallIntegerField()
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    # Those made on an appeal by sending or approving this reply.
    reports = models.ManyToManyField(Report, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["document", "number"], name="one_round_a_number"),
            models.UniqueConstraint(
                fields=["document"], condition=models.Q(state__in=["approval", "signing"]), name="one_round_under_way"
            ),
        ]

    def __str__(self) -> str:
        return f"Round {self.number} of document {self.document_id}"

    @property
    def under_way(self) -> bool:
        return self.state in self.UNDER_WAY


class Decision(models.TextChoices):
    APPROVE = "approve", pgettext_lazy("visa", "Approved")
    REMARK = "remark", _("Approved with remarks")
    REJECT = "reject", _("Not approved")
    SIGN = "sign", _("Signed")


class Visa(models.Model):
    """One person's or unit's word in a round. The signer's is the last stage."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="visas")
    stage = models.PositiveSmallIntegerField()
    party = models.ForeignKey(Party, models.PROTECT, related_name="+")
    signs = models.BooleanField(default=False)
    # The leaver whose visa this was.
    replaces = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+")

    # Its stage has come, and it is not decided yet.
    waiting = models.BooleanField(default=False)
    due_on = models.DateField(null=True)
    reminded = models.BooleanField(default=False)

    decision = models.CharField(max_length=7, choices=Decision, blank=True)
    comment = models.TextField(blank=True)
    decided_at = models.DateTimeField(null=True)
    # Who decided, and for whom if it was a substitute, as they were called on that day.
    name = models.CharField(max_length=700, blank=True)
    position = models.CharField(max_length=300, blank=True)
    on_behalf_of = models.CharField(max_length=1100, blank=True)

    class Meta:
        ordering = ["stage", "id"]
        indexes = [models.Index(fields=["party"], condition=models.Q(waiting=True), name="waiting_visas")]

    def __str__(self) -> str:
        return str(self.party)

    @property
    def overdue(self) -> bool:
        return self.waiting and has_passed(self.due_on)


class Signature(models.Model):
    class Method(models.TextChoices):
        RECORDED = "recorded", _("Signed in Dyak")
        PAPER = "paper", _("Signed on paper")
        DETACHED = "detached", _("Signature file made elsewhere")

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="signature")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    method = models.CharField(max_length=8, choices=Method)
    # Whoever really signed, who may be a substitute; and how they were called on that day.
    signer = models.ForeignKey(Party, models.PROTECT, related_name="+")
    name = models.CharField(max_length=700)
    position = models.CharField(max_length=300, blank=True)
    on_behalf_of = models.CharField(max_length=1100, blank=True)
    # The scan, or the signature file.
    file = models.ForeignKey(Attachment, models.CASCADE, null=True, related_name="+")
    # Those whom a signature file names, each as the fields of a `Signatory`. Nothing has verified them.
    signatories = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name

    @property
    def names_another(self) -> bool:
        """The signature file names people, and none of them has the signer's surname."""
        named = [set(words(one["name"])) for one in self.signatories if one["name"]]
        surname = next((word for word in words(self.name) if len(word) > 1), "")
        return bool(named) and all(surname not in one for one in named)
