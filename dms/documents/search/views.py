"""The journal page."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from dms.documents.actions.access import log_access
from dms.documents.search.facets import Facet, facets
from dms.documents.search.filters import ADDED, overdue_now
from dms.documents.search.selectors import Found, as_rows, filtered, filters_of, find
from dms.people.permissions import current_user

MOST_PRINTED = 1000
FACETS_SHOWN = 8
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


def _filters_in_use(request: HttpRequest, form: forms.Form) -> Iterator[Choice]:
    for name, value in form.cleaned_data.items():
        if name in ("q", "sort") or not request.GET.get(name) or value in (None, ""):
            continue
        field = form.fields[name]
        if isinstance(value, bool):
            value = _("Yes") if value else _("No")
        elif isinstance(value, date):
            value = f"{value:%d.%m.%Y}"
        elif isinstance(value, str) and isinstance(field, forms.ChoiceField):
            value = dict(field.choices).get(value, value)  # type: ignore[arg-type]
        yield Choice(f"{field.label}: {value}", _url(request, **{name: None}))


def _counts(request: HttpRequest, found: Found) -> dict[str, Any]:
    def group(title: str, name: str, counts: list[Facet]) -> dict[str, Any]:
        choices = [choice(name, one["id"], one["name"], one["count"]) for one in counts[:MOST_FACETS]]
        return {"title": title, "first": choices[:FACETS_SHOWN], "rest": choices[FACETS_SHOWN:]}

    def choice(name: str, value: object, label: str, count: int) -> Choice:
        chosen = request.GET.get(name) == str(value)
        return Choice(label, _url(request, **{name: None if chosen else value}), count, chosen)

    counted = found.counted()
    counts = facets(counted)
    states = group(_("State"), "state", counts["state"])
    if overdue := counted.filter(overdue_now()).count():
        states["first"].append(choice("overdue", "true", _("Past their term"), overdue))
    groups = [states, group(_("Kind"), "kind", counts["kind"]), group(_("Rubric"), "filed_under", counts["rubric"])]
    return {"groups": [one for one in groups if one["first"]], "total": sum(one["count"] for one in counts["state"])}


def journal(request: HttpRequest) -> HttpResponse:
    filters = filters_of(request, blank_too=True)
    context: dict[str, Any] = {"form": filters.form}
    if filters.is_valid():
        found = find(filters, request.GET.get("cursor"))
        context |= {"found": found, "page": found.page, **_counts(request, found)}
    fields = filters.form.fields
    unused = [name for name in ("field", *ADDED) if not fields[name].queryset.exists()]
    hidden = ["q", *unused, *(["value"] if "field" in unused else [])]
    context["fields"] = [field for field in filters.form.visible_fields() if field.name not in hidden]
    context["in_use"] = list(_filters_in_use(request, filters.form))
    return render(request, "search/journal.html", context, status=200 if filters.is_valid() else 400)


def printed_journal(request: HttpRequest) -> HttpResponse:
    rows = list(as_rows(filtered(request)).order_by("-registered_at", "-id")[: MOST_PRINTED + 1])
    for row in rows[:MOST_PRINTED]:
        log_access(current_user(request), row, "export")
    filters = filters_of(request)
    filters.is_valid()
    context = {
        "rows": rows[:MOST_PRINTED][::-1],
        "cut": len(rows) > MOST_PRINTED,
        "typed": filters.form.cleaned_data["q"],
        "in_use": list(_filters_in_use(request, filters.form)),
    }
    return render(request, "search/printed.html", context)
