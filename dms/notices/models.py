from django.db import models
from django.utils import timezone

from dms.documents.models import Document
from dms.history.actions import ACTION_LABELS
from dms.people.models import User


class Notice(models.Model):
    """Tells a user that something happened to a document. It holds no content of its own."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    # The code of the history action, which gives the notice its wording in the reader's language.
    action = models.CharField(max_length=60)
    actor = models.CharField(max_length=700)
    created_at = models.DateTimeField(default=timezone.now)
    read_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["user", "read_at"])]

    def __str__(self) -> str:
        return str(ACTION_LABELS.get(self.action, self.action))


class Digest(models.Model):
    """How far a user's daily e-mail has got."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="digest")
    day = models.DateField(null=True)
    # The id of the newest notice that a digest has covered.
    last_notice = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Digest of {self.day}"
