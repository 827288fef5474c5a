import uuid

from django.db import models
from django.db.models.functions import Left
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from dms.documents.models import Document
from dms.files.problems import explain
from dms.people.models import User
from dms.text.files.limits import MOST_CHARACTERS
from dms.text.files.results import Gap

LONGEST_FILE_NAME = 500


class Content(models.Model):
    """The bytes of a file, stored and read once however many cards hold them."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Reading the text…")
        READ = "read", pgettext_lazy("file", "Read")
        UNREADABLE = "unreadable", _("The text could not be read")

    sha256 = models.CharField(max_length=64, unique=True)
    size = models.BigIntegerField()
    # The name under which it last came; its extension helps to tell text formats apart.
    name = models.CharField(max_length=LONGEST_FILE_NAME)
    # Set for what a browser can safely show as it is, judged by the bytes: PDF and photos.
    inline_type = models.CharField(max_length=30, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # A `dms.text.files.results.Problem`: why there is no text, or only part of it.
    problem = models.CharField(max_length=20, blank=True)
    # Each part that was not read, as the fields of a `Gap`. `problem` is that of the first.
    gaps = models.JSONField(default=list)
    # It takes more than seconds to read, so it waits among the long ones.
    is_long = models.BooleanField(default=False)
    # An earlier version read it and may have been wrong. Its text serves until it is read again.
    is_outdated = models.BooleanField(default=False)
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["state", "received_at"]),
            models.Index(fields=["received_at"], condition=models.Q(is_outdated=True), name="outdated_contents"),
        ]

    def __str__(self) -> str:
        return self.sha256

    @property
    def explanation(self) -> str:
        if not self.problem or self.state == self.State.WAITING:
            return ""
        return explain([Gap(**gap) for gap in self.gaps] or [Gap(self.problem)])

    def text(self, length: int = MOST_CHARACTERS) -> str:
        return Transcript.objects.filter(content=self).values_list(Left("text", length), flat=True).first() or ""


class Transcript(models.Model):
    """The text read from a file, apart from `Content` so that lists of files stay light."""

    content = models.OneToOneField(Content, models.CASCADE, primary_key=True, related_name="transcript")
    text = models.TextField()
    # The text as the search index keeps it. Null until it has been analysed by this version.
    terms = models.TextField(null=True)  # noqa: DJ001

    def __str__(self) -> str:
        return f"Text of content {self.pk}"


class Attachment(models.Model):
    """One version of a named file on a card."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="attachments", db_index=False)
    name = models.CharField(max_length=LONGEST_FILE_NAME)
    version = models.PositiveIntegerField(default=1)
    content = models.ForeignKey(Content, models.PROTECT, related_name="attachments")
    current = models.BooleanField(default=True)
    removed = models.BooleanField(default=False)
    # Null for the operator.
    added_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["document", "name", "version"], name="one_file_a_version")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("files:preview", args=[self.pk])

    @property
    def follows_signing(self) -> bool:
        """It came after its document was signed and registered, so it is no part of what was signed."""
        card = self.document
        return card.signed_at is not None and card.in_force and self.added_at > max(card.signed_at, card.registered_at)

    @property
    def is_frozen(self) -> bool:
        return self.document.signed_at is not None and not self.follows_signing


class Upload(models.Model):
    """A file dropped on the registration form, which has no card yet. Only its owner sees it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=LONGEST_FILE_NAME)
    content = models.ForeignKey(Content, models.PROTECT, related_name="uploads")
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["added_at"]

    def __str__(self) -> str:
        return self.name
