from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from dms.people.permissions import current_user
from recommender.evaluation import panels
from recommender.evaluation.actions import request_evaluation
from recommender.evaluation.selectors import latest_evaluation, latest_job, stand_ins
from recommender.evaluation.tables import FiguresTable
from recommender.evaluation.wording import skipped_lines, tables
from recommender.permissions import require_model_admin
from recommender.selectors import acceptance_rates, feature_importances


def _state(request: HttpRequest, all_methods: bool) -> dict[str, Any]:
    require_model_admin(current_user(request))
    evaluation = latest_evaluation(all_methods)
    return {
        "evaluation": evaluation,
        "skipped": skipped_lines(evaluation.skipped) if evaluation else [],
        "stand_ins": stand_ins(),
        "job": latest_job(all_methods),
    }


@require_http_methods(["GET", "HEAD", "POST"])
def quality(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        request_evaluation(current_user(request), all_methods=False)
        return redirect("evaluation:quality")
    context = _state(request, all_methods=False)
    evaluation = context["evaluation"]
    if evaluation and evaluation.rows:
        wanted = (request.GET.get("task", ""), "executor1", evaluation.rows[0]["task"])
        task = next(task for task in wanted if task in evaluation.details)
        context |= {"task": task, "tiles": panels.tiles(evaluation), **panels.task_panels(evaluation, task)}
    return render(request, "evaluation/quality.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def methods(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        request_evaluation(current_user(request), all_methods=True)
        return redirect("evaluation:methods")
    context = _state(request, all_methods=True)
    context["tables"] = list(map(FiguresTable, tables(context["evaluation"].rows))) if context["evaluation"] else []
    return render(request, "evaluation/methods.html", context)


@require_safe
def in_use(request: HttpRequest) -> HttpResponse:
    require_model_admin(current_user(request))
    rates = acceptance_rates()
    context = {"acceptance": panels.acceptance_chart(rates), "totals": panels.acceptance_totals(rates)}
    models = {"importances": feature_importances(), "stand_ins": stand_ins()}
    return render(request, "evaluation/in_use.html", context | models)
