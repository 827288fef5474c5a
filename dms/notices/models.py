from django.db import models
from django.utils import timezone

from dms.documents.models import Document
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

    def __str__(self) -> str:
        return self.action
