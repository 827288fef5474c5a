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


def facet_menus(request: HttpRequest, found: Found) -> dict[str, Any]:
    def group(title: str, name: str, counts: list[Facet]) -> dict[str, Any]:
        choices = [choice(name, one["id"], one["name"], one["count"]) for one in counts[:MOST_FACETS]]
        return {"title": title, "choices": choices}

    def choice(name: str, value: object, label: str, count: int) -> Choice:
        chosen = request.GET.get(name) == str(value)
        return Choice(label, _url(request, **{name: None if chosen else value}), count, chosen)

    counted = found.counted()
    counts = facets(counted)
    states = group(_("State"), "state", counts["state"])
    if overdue := counted.filter(overdue_now()).count():
        states["choices"].append(choice("overdue", "true", _("Past their deadline"), overdue))
    groups = [states, group(_("Kind"), "kind", counts["kind"]), group(_("Rubric"), "filed_under", counts["rubric"])]
    return {"menus": [one for one in groups if one["choices"]], "total": sum(one["count"] for one in counts["state"])}
