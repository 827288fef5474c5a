"""Import, export and the state of the index."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from dms.people.permissions import current_user
from dms.web.forms import posted, refusals_shown_on
from rubrics.ontology.actions.exchange import export_ontology, import_ontology
from rubrics.ontology.actions.index import choose_formula
from rubrics.ontology.forms import FormulaForm, ImportForm
from rubrics.ontology.permissions import admin_required
from rubrics.ontology.rdf.thesaurus import Syntax, Vocabulary
from rubrics.ontology.selectors import index_state

EXPORTS: dict[str, tuple[Vocabulary, Syntax]] = {
    "skos.ttl": ("skos", "turtle"),
    "skos.rdf": ("skos", "xml"),
    "owl.ttl": ("owl", "turtle"),
    "owl.rdf": ("owl", "xml"),
}
MEDIA_TYPES = {"turtle": "text/turtle", "xml": "application/rdf+xml"}


@admin_required
def upkeep(request: HttpRequest) -> HttpResponse:
    form = ImportForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_shown_on(form):
            file = form.cleaned_data["file"]
            messages.success(request, str(import_ontology(current_user(request), file, file.name)))
            return redirect("ontology:concepts")
    formula = FormulaForm(initial={"formula": index_state().formula})
    return render(request, "ontology/upkeep.html", {"form": form, "formula": formula})


@require_POST
@admin_required
def formula(request: HttpRequest) -> HttpResponse:
    choose_formula(current_user(request), request.POST.get("formula", ""))
    return redirect("ontology:upkeep")


@admin_required
def export(request: HttpRequest, form: str) -> HttpResponse:
    if form not in EXPORTS:
        raise Http404
    vocabulary, syntax = EXPORTS[form]
    saved_as = content_disposition_header(True, f"ontology-{form}")
    content = export_ontology(current_user(request), vocabulary, syntax)
    return HttpResponse(content, MEDIA_TYPES[syntax], headers={"Content-Disposition": saved_as})
