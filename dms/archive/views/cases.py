"""One case file: its contents, and the changes to it."""

from datetime import date

from django.core.exceptions import ValidationError
from django.forms.models import model_to_dict
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.archive import selectors, tables
from dms.archive.actions import cases
from dms.archive.export import case_response
from dms.archive.forms import CaseForm, CloseForm, year_in
from dms.archive.models import CaseFile
from dms.archive.permissions import keeps_archive, require
from dms.archive.views.lists import list_url, tab
from dms.db.transaction import Conflict, change
from dms.people.permissions import current_user
from dms.web.forms import IdsField, form_page, posted


def case(request: HttpRequest, pk: int) -> HttpResponse:
    user, found = current_user(request), get_object_or_404(selectors.case_files(), pk=pk)
    documents = selectors.contents_of(user, found)
    volumes = selectors.extents(documents, "placement__volume")
    shown = next((number for number in volumes if str(number) == request.GET.get("volume")), None)
    table = tables.ContentsTable(documents.filter(placement__volume=shown) if shown else documents, request)
    [row] = selectors.rows_of(user, [found])
    scope = _("Contents list. Cards that you may not see are left out")
    return tab(request, table, str(found), "case", row=row, volumes=sorted(volumes.items()), shown=shown, scope=scope)


def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    user, found = current_user(request), None if pk is None else get_object_or_404(CaseFile, pk=pk)
    require(keeps_archive(user))
    form = CaseForm(posted(request), initial=model_to_dict(found or CaseFile(year=year_in(request.GET))))
    year = form.cleaned_data["year"] if form.is_valid() else year_in(request.GET)
    back, title = (found.get_absolute_url(), str(found)) if found else (list_url(year), _("New case file"))
    return form_page(request, form, lambda **typed: cases.save_case(user, found, **typed), title, back)


def close(request: HttpRequest) -> HttpResponse:
    """The ticked case files: all of them, or none."""
    user = current_user(request)
    require(keeps_archive(user))
    ticked = list(selectors.case_files().filter(pk__in=IdsField().clean(request.GET.getlist("ids")), closed_on=None))

    @change()
    def close_all(closed_on: date | None) -> None:
        for one in ticked:
            try:
                cases.close_case(user, one, closed_on)
            except (Conflict, ValidationError) as refusal:
                raise Conflict(f"{one}: {' '.join(getattr(refusal, 'messages', [str(refusal)]))}") from None

    back = list_url(ticked[0].year if ticked else year_in({}))
    lead = _("A closed case file takes no more documents, and its retention starts. To be closed: %(indexes)s.")
    lead %= {"indexes": ", ".join(one.index for one in ticked) or "—"}
    return form_page(
        request, CloseForm(posted(request)), close_all, _("Close case files"), back, lead=lead, submit=_("Close")
    )


@require_POST
def reopen(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(CaseFile, pk=pk)
    cases.reopen_case(current_user(request), found)
    return redirect(found)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(CaseFile, pk=pk)
    cases.delete_case(current_user(request), found)
    return redirect(list_url(found.year))


def export(request: HttpRequest, pk: int) -> FileResponse:
    return case_response(current_user(request), get_object_or_404(CaseFile, pk=pk))
