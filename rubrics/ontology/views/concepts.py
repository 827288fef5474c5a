"""Browsing and editing concepts, and accepting proposed ones."""

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.jobs.queue import latest_job
from dms.people.permissions import current_user
from dms.web.forms import posted, refusals_shown_on
from rubrics.ontology.actions.concepts import HIERARCHICAL, delete_concept, save_concept
from rubrics.ontology.actions.proposals import accept_proposals, decline_proposals, request_proposals
from rubrics.ontology.apps import PROPOSE
from rubrics.ontology.forms import ConceptForm
from rubrics.ontology.models import Axis, Concept, DocumentClass, Link, Proposal
from rubrics.ontology.permissions import admin_required
from rubrics.ontology.selectors import classes_affected_by, concepts_named, inclusions, open_proposals
from rubrics.ontology.tables import ConceptTable, ProposalTable


@admin_required
def concepts(request: HttpRequest) -> HttpResponse:
    """The top of the hierarchy, what lies under one concept, or what a search finds."""
    query, layer, under = (request.GET.get(name, "") for name in ("q", "layer", "under"))
    found = concepts_named(query)
    parent = get_object_or_404(Concept, pk=under[:30]) if under.isdecimal() else None
    if layer in Concept.Layer.values:
        found = found.filter(layer=layer)
    if parent:
        found = found.filter(pk__in=inclusions().filter(target=parent).values("source"))
    elif not query and not layer:
        found = found.filter(~Exists(Link.objects.filter(source=OuterRef("pk"), relation__in=HIERARCHICAL)))
    table = ConceptTable(found, request)
    rows = table.current_page().rows
    below = dict(inclusions().filter(target__in=rows).values_list("target").annotate(Count("source", distinct=True)))
    for row in rows:
        row.narrower = below.get(row.pk)
    context = {
        "table": table,
        "parent": parent,
        "above": inclusions().filter(source=parent).select_related("target") if parent else (),
        "layers": Concept.Layer.choices,
        "total": Concept.objects.count(),
    }
    return render(request, "ontology/concepts.html", context)


@admin_required
def concept(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    stored = get_object_or_404(Concept, pk=pk) if pk is not None else None
    form = ConceptForm(posted(request), stored)
    if form.is_valid():
        with refusals_shown_on(form):
            saved = save_concept(current_user(request), form.description(), stored)
            messages.success(request, _("The concept is saved."))
            return redirect(saved)
    context = {
        "form": form,
        "concept": stored,
        "below": inclusions().filter(target=pk or 0).select_related("source").order_by("source__key")[:31],
        "classes": DocumentClass.objects.filter(conditions__concept=pk or 0).select_related("axis"),
    }
    return render(request, "ontology/concept.html", context)


@require_POST
@admin_required
def remove_concept(request: HttpRequest, pk: int) -> HttpResponse:
    delete_concept(current_user(request), get_object_or_404(Concept, pk=pk))
    messages.success(request, _("The concept is deleted."))
    return redirect("ontology:concepts")


@admin_required
def proposals(request: HttpRequest) -> HttpResponse:
    counts = dict(open_proposals().values_list("source").annotate(size=Count("*")))
    sources = [(value, label, counts[value]) for value, label in Proposal.Source.choices if value in counts]
    source = request.GET.get("source", "")
    if source not in counts:
        source = sources[0][0] if sources else ""
    offered = open_proposals().filter(source=source)
    if request.method == "POST":
        _settle(request)
        return redirect(f"{request.path}?source={source}")
    context = {
        "table": ProposalTable(offered, request),
        "sources": sources,
        "source": source,
        "count": counts.get(source),
        "affected": classes_affected_by(offered),
        "job": latest_job(PROPOSE),
    }
    return render(request, "ontology/proposals.html", context)


def _settle(request: HttpRequest) -> None:
    actor, sent = current_user(request), request.POST
    if "find" in sent:
        request_proposals(actor)
        return
    if sent.get("all") in Proposal.Source.values:
        chosen = Proposal.objects.filter(source=sent["all"])
    else:
        chosen = Proposal.objects.filter(
            pk__in=[pk for pk in sent.getlist("chosen") if pk.isdecimal() and len(pk) < 19]
        )
    if "decline" in sent:
        decline_proposals(actor, chosen)
    else:
        added = accept_proposals(actor, chosen, with_classes="with_classes" in sent)
        messages.success(request, _("Concepts added: %(count)d.") % {"count": len(added)})
        for axis in Axis.objects.filter(classes__conditions__concept__in=added).distinct():
            messages.info(request, _("Their classes are on the axis “%(name)s”.") % {"name": axis})
