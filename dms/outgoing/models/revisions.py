"""What a draft said at each step of its life."""

from django.db import models
from django.utils import timezone

from dms.documents.models import Document


class Revision(models.Model):
    """All that an approver or a signer answers for. It never changes."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    summary = models.TextField()
    text = models.TextField()
    kind = models.TextField()
    recipients = models.JSONField(default=list)
    # [name, SHA-256] of each file.
    files = models.JSONField(default=list)
    # [type, id of the target] of each link.
    links = models.JSONField(default=list)
    # The SHA-256 of the six fields above.
    digest = models.CharField(max_length=64)
    author = models.CharField(max_length=700)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="one_revision_a_number")]

    def __str__(self) -> str:
        return f"Revision {self.number} of document {self.document_id}"

    def previous(self) -> "Revision | None":
        return Revision.objects.filter(document=self.document_id, number=self.number - 1).first()
