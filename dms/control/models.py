from django.db import models

from dms.resolutions.models import Task


class FormerUnit(models.Model):
    """The unit that a task counted for in the reports as of days before `until`, when the staff list changed."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="+", db_index=False)
    # A plain number, as a merge deletes the unit. 0 is no unit.
    unit = models.BigIntegerField()
    until = models.DateField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "until"], name="one_former_unit_a_day")]

    def __str__(self) -> str:
        return f"Unit {self.unit} of task {self.task_id}"
