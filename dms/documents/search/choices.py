"""The links that set and lift the journal's filters."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext as _

from dms.documents.models.deadlines import overdue_now
from dms.documents.search.facets import Facet, facets
from dms.documents.search.selectors import Found

MOST_FACETS = 60
# Counting reads every document found. Past this many it waits until someone asks, so no archive slows the journal.
MOST_COUNTED_UNASKED = 10_000


@dataclass(frozen=True)
class Choice:
    """A link that sets or lifts one filter."""

    label: str
    url: str
    count: int | None = None
    chosen: bool = False


def _url(request: HttpRequest, **changes: Any) -> str:
    asked = request.GET.copy()
    for name, value in (changes | {"cursor": None}).items():
        asked.setlist(name, [] if value is None else [str(value)])
    return f"{request.path}?{asked.urlencode()}"


def filters_in_use(request: HttpRequest, form: forms.Form, but: str) -> Iterator[Choice]:
    for name, value in form.cleaned_data.items():
        if name in ("q", "sort", but) or not request.GET.get(name) or value in (None, ""):
            continue
        field = form.fields[name]
        if isinstance(value, bool):
            value = _("Yes") if value else _("No")
        elif isinstance(value, date):
            value = f"{value:%d.%m.%Y}"
        elif name == "ids":
            value = len(value)
        elif isinstance(value, str) and isinstance(field, forms.ChoiceField):
            value = dict(field.choices).get(value, value)  # type: ignore[arg-type]
        yield Choice(f"{field.label}: {value}", _url(request, **{name: None}))


def facet_menus(request: HttpRequest, found: Found, *, asked: bool) -> dict[str, Any]:
    """`menus` has each one's title and choices. With `uncounted` they are empty, and the `total` is a lower bound."""

    def choices(name: str, counts: list[Facet]) -> list[Choice]:
        return [choice(name, one["id"], one["name"], one["count"]) for one in counts[:MOST_FACETS]]

    def choice(name: str, value: object, label: str, count: int) -> Choice:
        chosen = request.GET.get(name) == str(value)
        return Choice(label, _url(request, **{name: None if chosen else value}), count, chosen)

    counted, titles = found.counted(), (_("State"), _("Kind"), _("Rubric"))
    if not (asked or found.highlighter) and counted.order_by()[MOST_COUNTED_UNASKED:].exists():
        return {"menus": [(title, []) for title in titles], "total": MOST_COUNTED_UNASKED, "uncounted": True}
    counts = facets(counted)
    states = choices("state", counts["state"])
    if overdue := counted.filter(overdue_now()).count():
        states.append(choice("overdue", "true", _("Past their deadline"), overdue))
    menus = zip(
        titles, (states, choices("kind", counts["kind"]), choices("filed_under", counts["rubric"])), strict=True
    )
    return {
        "menus": [menu for menu in menus if asked or menu[1]],
        "total": sum(one["count"] for one in counts["state"]),
    }
