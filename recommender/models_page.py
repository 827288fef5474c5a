"""The admin's page of model versions."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.people.models import Role
from dms.people.permissions import current_user, require_role
from dms.web.forms import refusals_shown_on
from recommender import versions
from recommender.models import TASK_NAMES, ModelVersion


class MethodsForm(forms.Form):
    def __init__(self, data: Any = None) -> None:
        super().__init__(data, initial=versions.chosen_methods())
        for task, label in TASK_NAMES.items():
            choices = [(name, name) for name in versions.methods_for(task)]
            self.fields[task] = forms.ChoiceField(label=label, choices=choices)


def models(request: HttpRequest) -> HttpResponse:
    user, form = require_role(current_user(request), Role.ADMIN), MethodsForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            versions.choose_methods(user, form.cleaned_data)
            return redirect("recommender:models")
    kept = [
        (version, [(label, version.methods[task]) for task, label in TASK_NAMES.items() if task in version.methods])
        for version in ModelVersion.objects.order_by("-id")
    ]
    runs = list(versions.latest_runs())
    context = {"form": form, "versions": kept, "job": next((run for run in runs if run.pending), None)}
    return render(request, "recommender/models.html", context | {"failed": [run for run in runs if run.error]})


@require_POST
def train(request: HttpRequest) -> HttpResponse:
    versions.request_training(current_user(request))
    return redirect("recommender:models")


@require_POST
def activate(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_role(current_user(request), Role.ADMIN)
    versions.activate_version(user, get_object_or_404(ModelVersion, pk=pk))
    messages.success(request, _("Version %(version)d is in service.") % {"version": pk})
    return redirect("recommender:models")
