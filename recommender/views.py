from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from recommender.questions import case_of_form
from recommender.serving import suggest


@require_POST
def form_hints(request: HttpRequest) -> HttpResponse:
    case = case_of_form(request.POST)
    [answer] = suggest([case])
    lists = [
        ("kind", "F2", answer["kinds"]),
        ("rubrics", "F3", answer["rubrics"]),
        ("executors", "F4", answer["executors"]),
    ]
    context = {
        "lists": lists,
        "days": answer["days"],
        "trained": any(answer.values()),
        "asked": case.text or case.summary,
    }
    return render(request, "recommender/form_hints.html", context)
