from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from dms.documents.card import with_whole_card
from dms.documents.visibility import visible_to


def card(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(with_whole_card(visible_to(request.user)), pk=pk)
    return render(request, "desk/card.html", {"document": document})
