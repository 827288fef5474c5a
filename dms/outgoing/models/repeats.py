"""Items of orders and minutes that come round again."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from django.db import models
from django.utils.translation import gettext_lazy as _

from dms.resolutions.models import Task


class RepeatingItem(models.Model):
    class Period(models.TextChoices):
        WEEKLY = "weekly", _("Weekly")
        MONTHLY = "monthly", _("Monthly")
        QUARTERLY = "quarterly", _("Quarterly")

    class Ending(models.TextChoices):
        FINISHED = "finished", _("The last repeat has been issued")
        STOPPED = "stopped", _("Stopped")
        CANCELLED = "cancelled", _("The document is no longer in force")
        NOBODY = "nobody", _("Its executor has left, and nobody can take over")

    STEPS = {"weekly": relativedelta(weeks=1), "monthly": relativedelta(months=1), "quarterly": relativedelta(months=3)}

    # The lead's task of the latest repeat. The next one copies its words and goes to whoever holds it then.
    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    period = models.CharField(max_length=10, choices=Period)
    # Deadlines are counted from the first, so that neither a holiday nor February shifts the later ones.
    first_due_on = models.DateField()
    until = models.DateField(null=True)
    issued = models.PositiveIntegerField(default=1)
    # The day on which the next repeat is issued. Null once they have ended.
    next_on = models.DateField(null=True, db_index=True)
    ending = models.CharField(max_length=10, choices=Ending, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.get_period_display()}: {self.task.wording}"

    def due_on(self, index: int) -> date:
        """Of the repeat with this index, counted from 0, before any day off moves it."""
        day: date = self.first_due_on + self.STEPS[self.period] * index
        return day

    def schedule(self) -> None:
        """A repeat is issued the day after the one before it was due."""
        if self.until and self.due_on(self.issued) > self.until:
            self.end(self.Ending.FINISHED)
        else:
            self.next_on = self.due_on(self.issued - 1) + timedelta(days=1)

    def end(self, ending: Ending) -> None:
        self.next_on, self.ending = None, ending
