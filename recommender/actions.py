"""Changes to what serves (a new version, a roll back, a choice of method), and notes of what was shown."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.models import Document
from dms.history.actions import Action
from dms.jobs.models import Job
from dms.jobs.queue import enqueue
from dms.people.models import User, operator
from dms.resolutions.models import Task
from recommender.apps import TRAIN
from recommender.learning.cases import RANKING_TASKS
from recommender.methods import OWN_METHOD
from recommender.models import TASK_NAMES, ChosenMethod, ModelVersion, Shown
from recommender.permissions import require_model_admin
from recommender.selectors import chosen_methods, methods_for

ACTIVATED = Action("model.activated", gettext_lazy("Model put into service"))
TRAINING_ASKED = Action("model.training_asked", gettext_lazy("Training requested"))
METHODS_CHOSEN = Action("model.methods_chosen", gettext_lazy("Suggestion methods chosen"))

KEPT = {ModelVersion.State.RETIRED: 4, ModelVersion.State.REJECTED: 2}


@change()
def add_version(version: ModelVersion) -> None:
    """It serves unless it lost its trial. The oldest of the others are forgotten."""
    version.state = ModelVersion.State.REJECTED
    version.save()
    if (version.score or 0) >= (version.rival_score or 0):
        _serve(operator(), version)
    for state, count in KEPT.items():
        forgotten = ModelVersion.objects.filter(state=state).order_by("-id").values_list("id", flat=True)[count:]
        ModelVersion.objects.filter(pk__in=list(forgotten)).delete()


@change()
def activate_version(actor: User, version: ModelVersion) -> ModelVersion:
    """Its methods become the chosen ones, or the next training would undo the roll back."""
    require_model_admin(actor)
    if not (ModelVersion.objects.filter(pk=version.pk).exists() and version.folder.is_dir()):
        raise Conflict(_("This version's files are no longer kept."))
    if version.is_outdated:
        raise Conflict(_("This version was trained by another release of Dyak and cannot serve."))
    _store_choice(actor, version.methods)
    _serve(actor, version)
    return version


def _serve(actor: User, version: ModelVersion) -> None:
    ModelVersion.objects.filter(state=ModelVersion.State.SERVING).update(state=ModelVersion.State.RETIRED)
    version.state = ModelVersion.State.SERVING
    version.save(update_fields=["state"])
    ACTIVATED.record(actor, version=version.pk)


@change()
def request_training(actor: User) -> Job:
    require_model_admin(actor)
    TRAINING_ASKED.record(actor)
    return queue_retraining()


def queue_retraining() -> Job:
    """After a change that outdates what was learned. It skips the trial, which only new documents can hold."""
    return enqueue(TRAIN, forced=True)


@change()
def choose_methods(actor: User, methods: Mapping[str, str]) -> None:
    """The choice takes effect when the training that it starts has finished."""
    require_model_admin(actor)
    for task, method in methods.items():
        if task not in TASK_NAMES or method not in methods_for(task):
            raise ValidationError({task: _("This method cannot serve this task.")})
    if _store_choice(actor, methods):
        queue_retraining()


def _store_choice(actor: User, methods: Mapping[str, str]) -> bool:
    before = chosen_methods()
    if changes := {task: [before[task], method] for task, method in methods.items() if method != before[task]}:
        ChosenMethod.objects.filter(task__in=changes).delete()
        ChosenMethod.objects.bulk_create(
            ChosenMethod(task=task, method=methods[task]) for task in changes if methods[task] != OWN_METHOD
        )
        METHODS_CHOSEN.record(actor, changes=changes)
    return bool(changes)


def note_shown(document: Document, task: str, suggested: int, parent: Task | None = None) -> None:
    """Only the first showing counts: by a later one the model may have seen the answer."""
    shown = Shown(document=document, task=task, parent=parent.pk if parent else 0, suggested=suggested)
    Shown.objects.bulk_create([shown], ignore_conflicts=True)


def note_form(request: HttpRequest, document: Document, **signal: Any) -> None:
    from recommender.data.card_form import ids_in

    for task in RANKING_TASKS:
        for suggested in ids_in(request.POST, f"shown_{task}")[:1]:
            note_shown(document, task, suggested)
