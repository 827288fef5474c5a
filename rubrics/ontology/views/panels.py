"""What every user gets: the card's panel, and the lists behind the pickers."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.text import Truncator

from dms.documents.search.matching import matching
from dms.documents.search.selectors import as_rows
from dms.documents.visibility import visible_document
from dms.people.permissions import current_user
from dms.text.names import fold, one_line
from dms.text.query import parse
from dms.web.paging import PAGE_SIZE
from rubrics.ontology.models import Axis, DocumentClass
from rubrics.ontology.selectors import classes_of, concepts_of, containing, likeliest_concepts, possible_examples

CONCEPTS_UNFOLDED = 5


def card_panel(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    concepts = concepts_of(document)
    if not concepts:
        return HttpResponse()
    shown = {"strongest": concepts[:CONCEPTS_UNFOLDED], "others": concepts[CONCEPTS_UNFOLDED:]}
    return render(request, "ontology/card_panel.html", {**shown, "classes": classes_of(document)})


def choices(request: HttpRequest, directory: str) -> HttpResponse:
    query = one_line(request.GET.get("q", ""))
    if directory == "examples":
        documents = possible_examples(current_user(request)).order_by("-id")
        found: Any = as_rows(matching(documents, parse(query)) if query else documents)[:PAGE_SIZE]
        titles = {one.pk: f"{one} {Truncator(one.summary or one.opening).chars(60)}" for one in found}
    else:
        lists: dict[str, QuerySet[Any]] = {
            "concepts": likeliest_concepts(query),
            "classes": containing(DocumentClass.objects.select_related("axis").order_by("key"), "key", query),
            "axes": containing(Axis.objects.order_by("key"), "key", query),
        }
        if directory not in lists:
            raise Http404
        titles = {one.pk: str(one) for one in lists[directory][:PAGE_SIZE]}
    results = [{"id": pk, "title": title} for pk, title in titles.items()]
    # The picker takes typed text for an entry only when it plainly means one.
    named = [{"id": pk, "title": title} for pk, title in titles.items() if fold(title) == fold(query)]
    return JsonResponse({"results": results, "meant": (named or results) if query else [], "exact": bool(named)})
