from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dms.db.prepared import prepared
from dms.documents.models import Document
from dms.people.models import Party
from dms.resolutions.models import Task
from recommender.methods import method_title

TASK_NAMES = {"kind": _("Kind"), "rubric": _("Rubric"), "executor": _("Executor"), "days": _("Duration")}
# With this add-on switched off, drafts and tasks must still be deletable. Rows left behind are never read.
UNCHECKED: dict[str, Any] = {"on_delete": models.CASCADE, "db_constraint": False, "related_name": "+"}
# The number goes up whenever files written before can no longer be read.
MODEL_FILE = "bundle-8.npz"


class ModelVersion(models.Model):
    """One training run's models. The files are in `folder`."""

    class State(models.TextChoices):
        SERVING = "serving", _("In service")
        RETIRED = "retired", _("Served earlier")
        REJECTED = "rejected", _("Did worse than the one in service")

    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State)
    folder_name = models.CharField(max_length=64)
    # The history cursor that it has learned up to, and the newest document that it was trained on.
    cursor = models.BigIntegerField()
    newest_document = models.BigIntegerField()
    documents = models.PositiveIntegerField()
    # The documents kept from it for its trial. It reads them as news once it serves.
    held_out = models.JSONField(default=list)
    # Its score on those documents and that of the version then in service, from 0 to 1.
    score = models.FloatField(null=True)
    rival_score = models.FloatField(null=True)
    # The method that answers each task that it has learned.
    methods = models.JSONField(default=dict)
    # The chosen methods that could not run: each one's `task`, `method` and `reason`.
    skipped = models.JSONField(default=list)
    importances = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["state"], condition=models.Q(state="serving"), name="one_version_serves")
        ]

    def __str__(self) -> str:
        return f"Version {self.pk}"

    @property
    def folder(self) -> Path:
        return models_folder() / self.folder_name

    @property
    def model_file(self) -> Path:
        return self.folder / MODEL_FILE

    @property
    def is_outdated(self) -> bool:
        """Whether it was stored in a form that this release does not read."""
        return not self.model_file.exists() and any(self.folder.glob("*.npz"))

    @property
    def method_titles(self) -> list[tuple[object, str]]:
        return [(title, method_title(self.methods[task])) for task, title in TASK_NAMES.items() if task in self.methods]

    @property
    def trained_on(self) -> Path:
        """A JSON list of the ids of the documents that it was trained on."""
        return self.folder / "documents.json"


def models_folder() -> Path:
    return Path(settings.HOME) / "models" / "suggestions"


def serving_version() -> ModelVersion | None:
    return next(iter(_serving()), None)


_serving = prepared(lambda: ModelVersion.objects.filter(state=ModelVersion.State.SERVING).order_by("id")[:1])


class ChosenMethod(models.Model):
    """A published method that an admin wants to answer a task instead of Dyak's own."""

    task = models.CharField(max_length=10, primary_key=True)
    method = models.CharField(max_length=100)

    def __str__(self) -> str:
        return f"{self.task}: {self.method}"


class Shown(models.Model):
    """The first suggestion that someone saw when making a choice on a document."""

    document = models.ForeignKey(Document, db_index=False, **UNCHECKED)
    task = models.CharField(max_length=10)
    # For an executor below the first level, the id of the task being passed on; otherwise zero.
    parent = models.BigIntegerField(default=0)
    suggested = models.BigIntegerField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "task", "parent"], name="shown_once")]

    def __str__(self) -> str:
        return f"{self.task} {self.suggested}"


class Risk(models.Model):
    """Open work that is likely to miss its deadline: a document, or one task on it. Rebuilt by a job."""

    document = models.ForeignKey(Document, **UNCHECKED)
    task = models.ForeignKey(Task, null=True, **UNCHECKED)
    # The deadline that the chance was worked out for.
    due_on = models.DateField()
    chance = models.FloatField(db_index=True)
    expected_on = models.DateField(null=True)

    def __str__(self) -> str:
        return f"{self.chance:.0%} by {self.due_on}"

    @property
    def executors(self) -> list[Party]:
        """Whose work it is: for a whole document, all who have an open task on it. `risks_for` reads these."""
        tasks = [self.task] if self.task else self.document.open_tasks  # type: ignore[attr-defined]
        return list(dict.fromkeys(task.appointed for task in tasks))
