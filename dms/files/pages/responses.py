"""The viewer's two answers. The view that calls them has checked that the user may see the file."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe

from dms.files.models import Content
from dms.files.pages import pictures, words
from dms.jobs.models import Job
from dms.jobs.queue import enqueue
from dms.text.files.limits import MOST_MARKED_PAGES
from dms.text.files.positions import Box
from dms.text.highlighting import Highlighter
from dms.text.query import parse

SHOWN_CHARACTERS = 300_000
# Around a word, as a fraction of the page.
MARGIN = 0.002


@dataclass(frozen=True)
class Spot:
    """A box drawn on a page. An element with `data-show-spot="name"` scrolls the viewer to it."""

    page: int
    box: Box
    name: str = ""
    title: str = ""

    @property
    def outline(self) -> str:
        """As an SVG path."""
        left, top, right, bottom = self.box
        left, top, right, bottom = left - MARGIN, top - MARGIN, right + MARGIN, bottom + MARGIN
        return f"M{left:.4f} {top:.4f}H{right:.4f}V{bottom:.4f}H{left:.4f}Z"


def pages_response(
    request: HttpRequest, content: Content, name: str, *, download: str = "", spots: Iterable[Spot] = ()
) -> HttpResponse:
    """What `files/viewer.html` loads. The picture of page N must be served at this address followed by `N/`."""
    typed = request.GET.get("q", "")
    highlighter = Highlighter(parse(typed))
    try:
        count = pictures.page_count(content)
    except pictures.Busy:
        return render(request, "files/pages_busy.html")
    waiting = content.state == Content.State.WAITING
    unplaced = bool(count and highlighter.parts) and not words.has_words(content)
    converting = pictures.awaits_conversion(content)
    to_be_read = waiting or (content.is_outdated and content.is_long)
    if converting or (unplaced and not to_be_read):
        _prepare(content)
    context = {"content": content, "name": name, "download": download, "q": typed, "count": count}
    # The viewer asks again while there is more to come, and changes only when this does.
    context |= {"pending": converting or unplaced or (waiting and not count), "converting": converting}
    context["stage"] = f"{count} {converting} {unplaced} {waiting and not count}"
    if request.GET.get("shown") == context["stage"]:
        return HttpResponse(status=204)
    if count and request.GET.get("view") != "text":
        found = words.found_boxes(content, highlighter) if highlighter.parts else ()
        on_page = defaultdict(list)
        for spot in (*spots, *(Spot(page, box) for page, box in found)):
            on_page[spot.page].append(spot)
        context["pages"] = [(number, on_page[number]) for number in range(1, count + 1)]
        context["marked_to"] = MOST_MARKED_PAGES if highlighter.parts and count > MOST_MARKED_PAGES else None
    else:
        text = content.text(SHOWN_CHARACTERS + 1)
        context["text"] = mark_safe(highlighter.whole(text[:SHOWN_CHARACTERS]))
        context["cut"] = len(text) > SHOWN_CHARACTERS
    return render(request, "files/pages.html", context)


def _prepare(content: Content) -> None:
    jobs = Job.objects.filter(kind="files.pages", arguments={"content": content.pk})
    if not jobs.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING]).exists():
        enqueue("files.pages", content=content.pk)


def picture_response(request: HttpRequest, content: Content, number: int) -> HttpResponse:
    """With `?small`, a thumbnail."""
    try:
        picture = pictures.page_picture(content, number, small="small" in request.GET)
    except pictures.Busy:
        return HttpResponse(status=429, headers={"Retry-After": "1"})
    if picture is None:
        raise Http404("There is no picture of this page.")
    return HttpResponse(picture.read_bytes(), "image/webp")
