from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone


class ModelVersion(models.Model):
    """One training run's models. The arrays are in `folder`."""

    created_at = models.DateTimeField(default=timezone.now)
    # The history cursor that it has learned up to.
    cursor = models.BigIntegerField()
    documents = models.PositiveIntegerField()
    serving = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Version {self.pk}"

    @property
    def folder(self) -> Path:
        return Path(settings.HOME) / "models" / str(self.pk)
