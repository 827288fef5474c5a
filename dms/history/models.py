from typing import Any, NoReturn

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from dms.db.transaction import require_change


class HistoryIsFinal(Exception):
    """Raised by any attempt to edit or delete history."""


class EventQuerySet(models.QuerySet["Event"]):
    def bulk_create(self, *args: Any, **kwargs: Any) -> list["Event"]:
        require_change()
        return super().bulk_create(*args, **kwargs)

    def update(self, **kwargs: Any) -> NoReturn:
        raise HistoryIsFinal

    def delete(self) -> NoReturn:
        raise HistoryIsFinal


class Event(models.Model):
    """One change. Ids rise in commit order, so an id is also a cursor that misses nothing."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=700)
    login = models.CharField(max_length=150, blank=True)
    action = models.CharField(max_length=60, db_index=True)
    # A plain number rather than a foreign key: history outlives its subject, and lies below every other part.
    document_id = models.BigIntegerField(null=True, db_index=True)
    details = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    objects = EventQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.action} by {self.actor}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.pk is not None:
            raise HistoryIsFinal
        require_change()
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise HistoryIsFinal
