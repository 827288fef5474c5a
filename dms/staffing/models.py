from django.db import models
from django.utils import timezone

from dms.people.models import Party


class Departure(models.Model):
    """Someone's leaving, with what it changed, so that a mistaken one can be undone."""

    employee = models.OneToOneField(Party, models.PROTECT, related_name="departure")
    successor = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+")
    recorded_at = models.DateTimeField(default=timezone.now)
    # Ids of the logins stopped, the tasks that the handover made or ended, and the documents opened to the successor.
    logins = models.JSONField(default=list)
    tasks = models.JSONField(default=list)
    documents = models.JSONField(default=list)
    # Ids of the journals whose default addressee the leaver was.
    journals = models.JSONField(default=list)
    # [party, its manager before, its manager after], in the order changed.
    managers = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.employee)
