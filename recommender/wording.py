"""What the models and their signals are called on a page."""

from django.utils.translation import gettext as _

from dms.documents.models import CustomField, Rubric
from dms.people.models import Party
from recommender.methods import method_title
from recommender.models import TASK_NAMES, ModelVersion


def target_names() -> dict[str, str]:
    return {"kind": _("Kind"), "rubric": _("Rubric"), "executor": _("Executor"), "delegate": _("Lower executors")}


def topic_names() -> dict[str, str]:
    custom = {f"custom:{pk}": name for pk, name in CustomField.objects.values_list("id", "name")}
    return custom | {
        "card": _("the card as a whole"),
        "similar": _("similar texts"),
        "name": _("the name matches the text"),
        "habit": _("recent practice"),
        "directory": _("the directory entry, which has no history yet"),
        "kind": _("kind"),
        "rubric": _("rubric"),
        "hour": _("time of day"),
        "journal": _("journal"),
        "urgency": _("urgency"),
        "correspondent": _("correspondent"),
        "addressee": _("addressee"),
        "registrar": _("registrar"),
        "operator": _("operator"),
        "department": _("department"),
        "above": _("who passes the work on"),
        "two above": _("the executor two levels up"),
        "three above": _("the executor three levels up"),
        "first above": _("the first executor"),
        "route": _("the route so far"),
        "level": _("level"),
    }


def qualifier(task: str, pk: int) -> str:
    """What tells a rubric or a person from a namesake."""
    if task == "rubric":
        parts = Rubric.objects.filter(pk=pk).values_list("parent__name", "code").first()
    else:
        parts = Party.objects.filter(pk=pk).values_list("position", "unit__name").first()
    return ", ".join(filter(None, parts or ()))


def skipped_methods(version: ModelVersion) -> list[str]:
    line = _("%(task)s: “%(method)s” cannot run (%(reason)s), and is left out.")
    return [
        line % {"task": TASK_NAMES[one["task"]], "method": method_title(one["method"]), "reason": _(one["reason"])}
        for one in version.skipped
    ]
