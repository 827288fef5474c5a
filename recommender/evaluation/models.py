from django.db import models


class Evaluation(models.Model):
    """The latest replay of the office's history: one with the baselines, and one with every method."""

    all_methods = models.BooleanField(unique=True)
    finished_at = models.DateTimeField()
    # False while the rows of some methods are still to come.
    complete = models.BooleanField(default=True)
    documents = models.PositiveIntegerField()
    # As `dyak evaluate --json` prints them.
    rows = models.JSONField()
    skipped = models.JSONField()
    # By task; see `details.py`.
    details = models.JSONField()

    def __str__(self) -> str:
        return f"Evaluation of {self.finished_at:%Y-%m-%d}"
