from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Batch, Document, Journal
from dms.jobs.models import Job
from dms.people.models import User


class Origin(models.Model):
    """What the last import said of a document, so that the next one can tell the file's changes from Dyak's."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="origin")
    # Only for a row that had neither an id nor a number.
    content_key = models.CharField(max_length=40, blank=True, db_index=True)
    # A digest of each column that was not empty: as the file had it, and as it was stored.
    said = models.JSONField()
    wrote = models.JSONField()

    def __str__(self) -> str:
        return f"Origin of document {self.pk}"


class NewEntry(models.Model):
    """A directory entry that a batch made, and that goes if the batch fails or is undone."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+")
    directory = models.CharField(max_length=60)
    entry_id = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.directory} {self.entry_id}"


class MovedCounter(models.Model):
    """Where a counter stood before a batch moved it."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+")
    journal = models.ForeignKey(Journal, models.CASCADE, related_name="+")
    year = models.PositiveSmallIntegerField()
    last = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.year}: {self.last}"


class PendingUpdate(models.Model):
    """A change to a card that others can see. It waits until its batch is published, and is then sure to be made."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    # Null for the operator.
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    values = models.JSONField()
    said = models.JSONField()
    # The id of each file's stored content, by name.
    files = models.JSONField()

    def __str__(self) -> str:
        return f"Update of document {self.document_id}"


class Upload(models.Model):
    """A file sent to the import page or over REST. Only its owner sees it, since it may hold restricted rows."""

    class State(models.TextChoices):
        CHECKING = "checking", _("Checking")
        READY = "ready", _("Ready to import")
        REFUSED = "refused", _("Needs attention")
        IMPORTING = "importing", _("Importing")
        DONE = "done", _("Imported")
        UNDONE = "undone", _("Undone")
        FAILED = "failed", _("Stopped")

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=500)
    # Emptied once the file has been imported, or has waited too long.
    file = models.FileField(upload_to="imports", blank=True)
    options = models.JSONField(default=dict)
    language = models.CharField(max_length=10)
    dry_run = models.BooleanField(default=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    report = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("exchange:upload", args=[self.pk])

    @property
    def state(self) -> "Upload.State":
        if self.report is None:
            if not (self.job and self.job.pending):
                return self.State.FAILED
            return self.State.CHECKING if self.dry_run else self.State.IMPORTING
        if self.report["problems"] or self.report["questions"]:
            return self.State.REFUSED
        if self.report.get("undone"):
            return self.State.UNDONE
        return self.State.READY if self.dry_run else self.State.DONE

    @property
    def finished(self) -> bool:
        return self.state in (self.State.DONE, self.State.UNDONE)

    @property
    def busy(self) -> bool:
        return self.state in (self.State.CHECKING, self.State.IMPORTING)
