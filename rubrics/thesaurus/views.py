"""Rubrics and their words, the card's panel, and the queue of doubtful documents."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.documents.models import Rubric
from dms.documents.search.facets import facets
from dms.documents.visibility import visible_document, visible_to
from dms.people.permissions import current_user
from dms.text.names import fold
from dms.web.forms import form_page, refusals_shown_on
from rubrics.models import Reading
from rubrics.permissions import CURATORS, require_curator, require_rubric_admin
from rubrics.thesaurus.actions import confirm_filing, create_rubric, release_word, set_word
from rubrics.thesaurus.forms import NewRubricForm, WordForm
from rubrics.thesaurus.selectors import KEY_WORD_WEIGHT, membership_of, misfits_for, with_nearest, words_of
from rubrics.thesaurus.tables import MisfitTable, RubricTable, WordTable
from rubrics.trends import trend_chart, volume_of

WORDS_SHOWN = 30
MOVERS_SHOWN = 8
NOTICEABLE_SHIFT = 0.05


def rubrics(request: HttpRequest) -> HttpResponse:
    user = require_curator(current_user(request))
    table = RubricTable(Rubric.objects.filter(key__contains=fold(request.GET.get("q", ""))), request)
    counts = {one["id"]: one["count"] for one in facets(visible_to(user, counting=True))["rubric"]}
    for row in table.current_page().rows:
        row.size = counts.get(row.pk, 0)
    return render(request, "rubrics/rubrics.html", {"table": table})


def new_rubric(request: HttpRequest) -> HttpResponse:
    user = require_rubric_admin(current_user(request))
    form, back = NewRubricForm(request.POST or None), reverse("rubrics:rubrics")
    return form_page(request, form, lambda **typed: create_rubric(user, **typed), _("New rubric"), back)


def rubric(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_curator(current_user(request))
    found = get_object_or_404(Rubric.objects.select_related("parent", "responsible", "maps_to"), pk=pk)
    form = WordForm(request.POST or None, initial={"weight": KEY_WORD_WEIGHT})
    if form.is_valid():
        with refusals_shown_on(form):
            word, pressed = form.cleaned_data["word"], request.POST.get("action")
            if pressed == "release":
                release_word(user, found, word)
            else:
                set_word(user, found, word, 0 if pressed == "ban" else form.cleaned_data["weight"])
            return redirect(request.get_full_path())
    known = words_of(found)
    present = [word for word in known if word.weight or word.source != "learned"]
    shown = [word for place, word in enumerate(present) if place < WORDS_SHOWN or word.source != "learned"]
    moved = sorted((word for word in known if word.shift), key=lambda word: word.shift or 0)
    context = {
        "rubric": found,
        "form": form,
        "table": WordTable(present if "all" in request.GET else shown),
        "more": "all" not in request.GET and len(present) > len(shown),
        "risen": [word for word in moved[::-1][:MOVERS_SHOWN] if (word.shift or 0) >= NOTICEABLE_SHIFT],
        "faded": [word for word in moved[:MOVERS_SHOWN] if (word.shift or 0) <= -NOTICEABLE_SHIFT],
        "trend": trend_chart(volume_of(user, found)),
    }
    return render(request, "rubrics/rubric.html", context)


def card_panel(request: HttpRequest, pk: int) -> HttpResponse:
    membership = membership_of(visible_document(request.user, pk))
    curator = current_user(request).role in CURATORS
    return render(request, "rubrics/card_panel.html", {**membership, "curator": curator})


def misfits(request: HttpRequest) -> HttpResponse:
    verdict = request.GET.get("verdict", Reading.Verdict.MISFILED)
    if verdict not in Reading.Verdict.values:
        raise Http404
    table = MisfitTable(misfits_for(current_user(request), verdict), request)
    with_nearest(table.current_page().rows)
    context = {"table": table, "verdict": verdict, "verdicts": Reading.Verdict.choices}
    return render(request, "rubrics/misfits.html", context)


@require_POST
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    """Answers with nothing, which takes the row's place in the queue."""
    confirm_filing(current_user(request), visible_document(request.user, pk))
    return HttpResponse()
