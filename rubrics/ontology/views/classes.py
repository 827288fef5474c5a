"""Axes, the class editor, and the list of what stays unclassified."""

from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.documents.search.selectors import as_rows
from dms.documents.visibility import visible_to
from dms.people.permissions import current_user
from dms.web.forms import posted, refusals_shown_on
from rubrics.ontology.actions.classes import delete_axis, delete_class, save_axis, save_class
from rubrics.ontology.forms import AxisForm, ClassForm, DefinitionForm, ExamplesForm
from rubrics.ontology.models import Axis, DocumentClass
from rubrics.ontology.permissions import admin_required
from rubrics.ontology.selectors import class_sizes, unclassified, with_definitions
from rubrics.ontology.tables import AxisTable, ClassTable, UnclassifiedTable


@admin_required
def axes(request: HttpRequest) -> HttpResponse:
    form = AxisForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(save_axis(current_user(request), **form.cleaned_data))
    listed = Axis.objects.annotate(size=Count("classes")).order_by("key")
    return render(request, "ontology/axes.html", {"form": form, "table": AxisTable(listed)})


@admin_required
def axis(request: HttpRequest, pk: int) -> HttpResponse:
    stored = get_object_or_404(Axis, pk=pk)
    form = AxisForm(posted(request), initial={"name": stored.name, "soft": stored.soft})
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(save_axis(current_user(request), axis=stored, **form.cleaned_data))
    documents = visible_to(request.user)
    table = ClassTable(with_definitions(stored.classes.all()), request)
    rows = table.current_page().rows
    sizes = class_sizes(documents, list(rows))
    for row in rows:
        row.size = sizes.get(row.pk, 0)
    context = {
        "axis": stored,
        "form": form,
        "table": table,
        "unclassified": unclassified(documents, stored).count(),
    }
    return render(request, "ontology/axis.html", context)


@admin_required
def unclassified_documents(request: HttpRequest, pk: int) -> HttpResponse:
    from rubrics.ontology.class_editor import ties_among

    stored = get_object_or_404(Axis, pk=pk)
    table = UnclassifiedTable(as_rows(unclassified(visible_to(request.user), stored)), request)
    rows = table.current_page().rows
    ties = ties_among(stored, rows)
    for row in rows:
        row.tie = ties.get(row.pk)
    return render(request, "ontology/unclassified.html", {"axis": stored, "table": table})


@require_POST
@admin_required
def remove_axis(request: HttpRequest, pk: int) -> HttpResponse:
    delete_axis(current_user(request), get_object_or_404(Axis, pk=pk))
    return redirect("ontology:axes")


@admin_required
def editor(request: HttpRequest, pk: int | None = None, axis_id: int | None = None) -> HttpResponse:
    """One address saves the class, previews its definition (`try`) and drafts one from examples (`draft`)."""
    from rubrics.ontology.class_editor import draft_from, preview_class

    actor = current_user(request)
    stored = get_object_or_404(with_definitions(DocumentClass.objects.all()), pk=pk) if pk is not None else None
    on_axis = stored.axis if stored else get_object_or_404(Axis, pk=axis_id)

    if "try" in request.POST:
        definition, catch = DefinitionForm(request.POST), None
        if definition.is_valid() and any(definition.concepts().values()):
            with refusals_shown_on(definition):
                catch = preview_class(actor, on_axis, definition.concepts(), stored)
        return render(request, "ontology/catch.html", {"catch": catch, "form": definition})

    examples = ExamplesForm(request.POST if "draft" in request.POST else None, actor)
    if examples.is_bound:
        typed: dict[str, Any] = {level: request.POST.getlist(level) for level in DefinitionForm.base_fields}
        if examples.is_valid():
            with refusals_shown_on(examples):
                typed = draft_from(actor, examples.cleaned_data["examples"])
        form = ClassForm(initial={"name": request.POST.get("name"), **typed})
    else:
        form = ClassForm(posted(request), initial={"name": stored.name, **stored.definition} if stored else None)
    if form.is_valid():
        with refusals_shown_on(form):
            save_class(actor, on_axis, form.cleaned_data["name"], form.concepts(), stored)
            messages.success(request, _("The class is saved."))
            return redirect(on_axis)
    context = {"axis": on_axis, "stored": stored, "form": form, "examples": examples}
    return render(request, "ontology/class.html", context)


@require_POST
@admin_required
def remove_class(request: HttpRequest, pk: int) -> HttpResponse:
    stored = get_object_or_404(DocumentClass, pk=pk)
    delete_class(current_user(request), stored)
    return redirect(stored.axis)
