from django.db import models

from dms.documents.models import Document
from dms.files.models import Content


class Letterhead(models.Model):
    """The office's own DOCX for one genre, in place of the standard one."""

    genre = models.CharField(max_length=10, unique=True)
    name = models.TextField()
    content = models.ForeignKey(Content, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.name


class FrozenLetter(models.Model):
    """What a document took from the directories, and its letterhead, when it was signed or began to be dispatched."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="frozen_letter")
    genre = models.CharField(max_length=10)
    # Null for the standard one.
    letterhead = models.ForeignKey(Content, models.PROTECT, null=True, related_name="+")
    # By placeholder.
    values = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Frozen letter {self.pk}"
