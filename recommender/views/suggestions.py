"""Suggestions and forecasts on the office's pages. Each is loaded apart, so a failing model stops no work."""

from contextlib import suppress
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from dms.db.transaction import Conflict
from dms.documents.visibility import visible_document
from dms.people.permissions import current_user
from dms.resolutions.permissions import require_resolver
from dms.resolutions.selectors import visible_tasks
from dms.web.tables import list_view
from recommender.actions import note_shown
from recommender.data.card_form import case_of_form, ids_in
from recommender.data.documents import case_of, executor_question
from recommender.learning.cases import Task
from recommender.models import serving_version
from recommender.selectors import has_forecasts, risks_for
from recommender.serving.forecasts import document_forecasts, task_forecasts
from recommender.serving.suggestions import serving_engine, suggester_for
from recommender.tables import RiskTable

FORM_FIELDS: dict[Task, tuple[str, str]] = {
    "kind": ("kind", "F2"),
    "rubric": ("rubrics", "F3"),
    "executor": ("executors", "F4"),
}


@require_POST
def form_hints(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    user = current_user(request)
    case = case_of_form(user, request.POST, visible_document(user, pk) if pk else None)
    tasks = [task for task in FORM_FIELDS if task != "executor" or "no_executors" not in request.GET]
    try:
        suggester = suggester_for(user, case, ids_in(request.POST, "subject"))
    except Conflict as failure:
        return render(request, "recommender/no_hints.html", {"failure": failure})
    if suggester is None or suggester.bundle.knows_nothing:
        return render(request, "recommender/no_hints.html", {"version": serving_version()})
    hints = [{"task": task, "field": FORM_FIELDS[task][0], "key": FORM_FIELDS[task][1]} for task in tasks]
    context: dict[str, Any] = {"hints": hints, "is_new": pk is None}
    if case.summary or case.text or case.kind or case.rubrics or {"correspondent", "addressee"} & set(case.fields):
        [answer], reasons = suggester.answers(), suggester.reasons(tasks, user)
        context["days"], together = answer["days"], answer["rubrics_together"]
        context["hints"] = [
            hint
            | {"offers": answer[f"{task}s"], "unsure": suggester.is_unsure(task), "reasons": reasons.get(task)}
            | {"several": len(together) if task == "rubric" else 0}
            for task, hint in zip(tasks, hints, strict=True)
        ]
    return render(request, "recommender/form_hints.html", context)


@require_POST
def executor_hints(request: HttpRequest, pk: int) -> HttpResponse:
    """For the picker `?field=`, under the task `?parent=` or at the top of the tree."""
    user, parent = current_user(request), None
    document = visible_document(user, pk)
    for task in ids_in(request.GET, "parent")[:1]:
        parent = get_object_or_404(visible_tasks(user), pk=task, document=document)
    suggester = suggester_for(user, *executor_question(document, parent))
    if suggester is None or not (offers := suggester.offers("executor")):
        return HttpResponse()
    # An earlier choice at this place would pass for an answer to this suggestion.
    if not document.tasks.filter(parent=parent).exists():
        note_shown(document, "executor", offers[0]["id"], parent)
    field, reasons = request.GET.get("field", "executors"), suggester.reasons(["executor"], user)["executor"]
    hint = {"field": field, "offers": offers, "unsure": suggester.is_unsure("executor"), "reasons": reasons}
    return render(request, "recommender/offers.html", {"hint": hint | {"key": request.GET.get("key")}})


@require_GET
def card_panel(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    document, engine = visible_document(user, pk), serving_engine()
    if engine is None or document.state != document.State.OPEN:
        return HttpResponse()
    case = case_of(document)
    context: dict[str, Any] = {"document": document, "forecast": document_forecasts(engine, [case]).get(pk)}
    context["tasks"] = {task: forecast for task, (_, forecast) in task_forecasts(engine, [case]).items()}
    if not case.chains:
        with suppress(PermissionDenied, ValidationError, Conflict):
            require_resolver(user, document)
            if suggester := suggester_for(user, *executor_question(document)):
                context |= {"route": suggester.route(), "unsure": suggester.is_unsure("executor")}
                context["reasons"] = suggester.reasons(["executor"], user).get("executor")
                context["route_ids"] = ",".join(str(step["id"]) for step in context["route"])
    return render(request, "recommender/card_panel.html", context)


@require_GET
def at_risk(request: HttpRequest) -> HttpResponse:
    empty = (
        _("Nothing is at risk.")
        if has_forecasts()
        else _("No forecasts yet: Dyak needs some completed documents to learn from.")
    )
    scope = _(
        "Work that is not yet overdue but has a 40 per cent chance or more of missing its deadline. "
        "Worked out every half hour."
    )
    return list_view(
        request, RiskTable(risks_for(current_user(request)), request, empty=empty), _("At risk"), scope=scope
    )
