"""The queue's pages: the list, and the screen on which one document is decided."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from dms.documents.actions.access import log_access
from dms.documents.visibility import visible_to
from dms.people.models import User
from dms.people.permissions import current_user
from dms.resolutions.queue import SOURCES, Place, queue_of
from dms.resolutions.tables import QueueTable


@require_safe
def waiting(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    places = queue_of(user)
    sizes = {name: sum(place.source == name for place in places) for name in dict.fromkeys(p.source for p in places)}
    tabs = [(SOURCES[name], size) for name, size in sizes.items()]
    context: dict[str, object] = {"tabs": tabs, "count": len(places)}
    if places:
        asked = request.GET.get("tab")
        first = next((place for place in places if place.source == asked), places[0])
        source = SOURCES[first.source]
        context |= {"first": first, "source": source, "table": QueueTable(source, user, request)}
    return render(request, "resolutions/queue.html", context)


def _url_after(user: User, place: Place) -> str:
    """At the end comes the list, with whatever was skipped."""
    following = next((one for one in queue_of(user) if one > place), None)
    return following.get_absolute_url() if following else reverse("resolutions:queue")


def screen(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    """Asked through htmx, it is the source's panel alone."""
    if name not in SOURCES:
        raise Http404
    user, source = current_user(request), SOURCES[name]
    documents = source.dated(visible_to(user)).select_related("journal", "body", "correspondent", "urgency")
    document = get_object_or_404(documents, pk=pk)
    place, panel = Place.of(source, document.wanted_by, pk), None
    if request.method == "POST" and (panel := source.panel(request, document)) is None:
        return redirect(_url_after(user, place))

    places, is_fragment = queue_of(user), "HX-Request" in request.headers
    if place not in places:
        if is_fragment:
            return HttpResponseClientRefresh()
        gone = _("%(document)s no longer waits for you, so nothing was done to it.")
        messages.warning(request, gone % {"document": document})
        return redirect(_url_after(user, place))
    context = {
        "document": document,
        "source": source,
        "position": places.index(place) + 1,
        "count": len(places),
        "skip_url": _url_after(user, place),
        **(panel or source.panel(request, document) or {}),
    }
    if is_fragment:
        return render(request, source.template, context)
    log_access(user, document, "card")
    return render(request, "resolutions/queue_screen.html", context)
