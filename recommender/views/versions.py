"""The admin's page of model versions."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.people.permissions import current_user
from dms.web.forms import refusals_shown_on
from recommender import actions
from recommender.forms import MethodsForm
from recommender.models import ModelVersion, serving_version
from recommender.permissions import require_model_admin
from recommender.selectors import latest_runs
from recommender.tables import VersionTable
from recommender.wording import skipped_methods


def models(request: HttpRequest) -> HttpResponse:
    user, form = require_model_admin(current_user(request)), MethodsForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            actions.choose_methods(user, form.cleaned_data)
            return redirect("recommender:models")
    runs, serving = list(latest_runs()), serving_version()
    context = {
        "form": form,
        "versions": VersionTable(ModelVersion.objects.order_by("-id")),
        "job": next((run for run in runs if run.pending), None),
        "failed": [run for run in runs if run.error],
        "skipped": skipped_methods(serving) if serving else [],
    }
    return render(request, "recommender/models.html", context)


@require_POST
def train(request: HttpRequest) -> HttpResponse:
    actions.request_training(current_user(request))
    return redirect("recommender:models")


@require_POST
def activate(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_model_admin(current_user(request))
    actions.activate_version(user, get_object_or_404(ModelVersion, pk=pk))
    messages.success(request, _("Version %(version)d is in service.") % {"version": pk})
    return redirect("recommender:models")
