from django.db import models
from django.utils import timezone

from dms.documents.models import Document
from dms.people.models import Party


class DraftResolution(models.Model):
    """One instruction, prepared for a manager to approve. It gives nobody work or access; any resolution ends it."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="draft_resolution")
    prepared_by = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+", db_index=False)
    prepared_at = models.DateTimeField(default=timezone.now)
    text = models.TextField(blank=True)
    due_on = models.DateField(null=True)
    for_information = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Draft resolution on document {self.document_id}"


class DraftAppointee(models.Model):
    """An executor named in a draft, the lead first, or one of those to whom the lead's task is passed down."""

    draft = models.ForeignKey(DraftResolution, models.CASCADE, related_name="appointees")
    party = models.ForeignKey(Party, models.PROTECT, related_name="+", db_index=False)
    in_route = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.party)
