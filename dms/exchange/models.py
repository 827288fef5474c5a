from django.db import models

from dms.documents.models import Document


class Origin(models.Model):
    """What the last import said of a document, so that the next one can tell the file's changes from Dyak's."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="origin")
    content_key = models.CharField(max_length=40, db_index=True)
    # A digest of each column's value.
    columns = models.JSONField()

    def __str__(self) -> str:
        return self.content_key
