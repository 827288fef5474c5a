"""What the models and their signals are called on a page."""

from django.utils.translation import gettext as _

from dms.documents.models import CustomField


def choice_names() -> dict[str, str]:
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
