from django.db import models

from dms.files.models import Content


class Letterhead(models.Model):
    """The office's own DOCX for one genre, in place of the standard one."""

    genre = models.CharField(max_length=10, unique=True)
    name = models.TextField()
    content = models.ForeignKey(Content, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.name
