"""The clerk's pages for the directory of correspondents."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from dms.desk.forms.correspondents import CorrespondentForm, MergeForm
from dms.desk.tables import CorrespondentTable
from dms.documents.actions.merges import merge_correspondents
from dms.documents.directories import named_like
from dms.documents.visibility import known_correspondents
from dms.people.actions.directories import require_keeper_of, save_entry
from dms.people.models import Correspondent
from dms.people.permissions import current_user
from dms.web.forms import form_page
from dms.web.tables import list_view


def _directory(request: HttpRequest) -> Any:
    require_keeper_of(current_user(request), Correspondent)
    return known_correspondents(current_user(request))


def directory(request: HttpRequest) -> HttpResponse:
    entries = named_like(_directory(request), request.GET.get("q", ""))
    return list_view(request, CorrespondentTable(entries, request), _("Correspondents"), "desk/correspondents.html")


def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    entries = _directory(request)
    entry = Correspondent() if pk is None else get_object_or_404(entries, pk=pk)
    title = entry.name or _("New correspondent")
    form = CorrespondentForm(request.POST or None, instance=entry)
    return form_page(
        request, form, lambda **_: save_entry(current_user(request), entry), title, reverse("desk:correspondents")
    )


def merge(request: HttpRequest, pk: int) -> HttpResponse:
    extra = get_object_or_404(_directory(request), pk=pk)
    return form_page(
        request,
        MergeForm(current_user(request), request.POST or None),
        lambda into: merge_correspondents(current_user(request), extra, into),
        str(extra),
        reverse("desk:correspondents"),
        submit=_("Merge"),
        lead=_("All of this correspondent's documents move to the one that you choose. This cannot be undone."),
    )
