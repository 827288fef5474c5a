"""Filing documents, and holds."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.archive.actions.filing import file_document, lift_hold, place_hold, unfile_document
from dms.archive.forms import FilingForm, ReasonForm
from dms.archive.models import CaseFile
from dms.archive.permissions import can_guard, keeps_archive, require
from dms.archive.selectors import visible_holds
from dms.archive.suggestions import suggest_cases
from dms.documents.bulk import bulk_page
from dms.documents.models import Document
from dms.documents.visibility import visible_document, visible_to
from dms.people.models import Role
from dms.people.permissions import current_user, require_role
from dms.web.forms import IdsField, form_page, posted


def file(request: HttpRequest) -> HttpResponse:
    """One document from its card, or the ticked rows of a list."""
    user = require_role(current_user(request), Role.CLERK)
    documents = list(visible_to(user).filter(pk__in=IdsField().clean(request.GET.getlist("ids"))).order_by("id"))
    form = FilingForm(posted(request), documents, suggest_cases(documents))
    lead = "" if form.cases else _("There is no open case file. Start with the list of case files.")
    return bulk_page(
        request,
        form,
        lambda document, **chosen: file_document(user, document, form.case_for(document)),
        _("Put into a case file"),
        lead=lead,
        submit=_("Put into a case file"),
    )


@require_POST
def unfile(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    unfile_document(current_user(request), document)
    return redirect(document)


def hold_document(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    require(can_guard(current_user(request), document))
    return _hold_page(request, document)


def hold_case(request: HttpRequest, pk: int) -> HttpResponse:
    require(keeps_archive(current_user(request)))
    return _hold_page(request, get_object_or_404(CaseFile, pk=pk))


def _hold_page(request: HttpRequest, target: Document | CaseFile) -> HttpResponse:
    return form_page(
        request,
        ReasonForm(posted(request)),
        lambda reason: place_hold(current_user(request), target, reason),
        f"{_('Hold back from destruction')}: {target}",
        target.get_absolute_url(),
        lead=_("Until the hold is lifted, nothing of it can be destroyed or erased."),
    )


@require_POST
def lift(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    hold = get_object_or_404(visible_holds(user), pk=pk)
    lift_hold(user, hold)
    return redirect(hold.document or hold.case or "archive:holds")
