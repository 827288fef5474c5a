"""The small pages that act on an appeal."""

from functools import partial
from typing import Any

from django import forms
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.appeals.actions.decisions import call_off_decision, forward_appeal, leave_unanswered
from dms.appeals.actions.particulars import prepare_report_to_forwarder, set_reply_file, set_source, upload_reply_file
from dms.appeals.forms.cards import ForwardingForm, NoReplyForm, ReplyFileForm, ResultsForm, SourceForm
from dms.appeals.permissions import can_edit_particulars, can_forward, require
from dms.appeals.selectors import forwarding_deadline, particulars_of
from dms.documents.actions.corrections import set_results
from dms.documents.models import Document
from dms.documents.permissions import can_set_results
from dms.documents.visibility import visible_document
from dms.people.models import User
from dms.people.permissions import current_user
from dms.resolutions.deadlines import dotted
from dms.web.forms import form_page, posted
from dms.web.idempotency import submit_once


def way_back(request: HttpRequest, usual: str) -> str:
    """The federal report sends people to mend things, and they return to it."""
    asked = request.GET.get("next", "")
    return asked if asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None) else usual


def _opened(request: HttpRequest, pk: int, can: Any) -> tuple[User, Document]:
    user, appeal = current_user(request), visible_document(request.user, pk)
    require(can, user, appeal)
    return user, appeal


def _page(
    request: HttpRequest, appeal: Document, form: forms.Form, act: Any, title: str, **context: Any
) -> HttpResponse:
    return form_page(request, form, act, f"{title}: {appeal}", way_back(request, appeal.get_absolute_url()), **context)


def forward(request: HttpRequest, pk: int) -> HttpResponse:
    user, appeal = _opened(request, pk, can_forward)

    def act(**typed: Any) -> None:
        submit_once(request, partial(forward_appeal, user, appeal, **typed))

    lead = _("Dyak drafts a cover letter to each body and a notice to the citizen. It counts once all are sent.")
    if due_on := forwarding_deadline(appeal):
        lead += " " + _("They are due by %(day)s.") % {"day": dotted(due_on)}
    form = ForwardingForm(user, appeal, posted(request))
    return _page(
        request, appeal, form, act, _("Forward to the competent body"), lead=lead, submit=_("Draft the letters")
    )


def no_reply(request: HttpRequest, pk: int) -> HttpResponse:
    user, appeal = _opened(request, pk, can_set_results)

    def act(**typed: Any) -> None:
        submit_once(request, partial(leave_unanswered, user, appeal, **typed))

    lead = _("Where the citizen must be told, Dyak drafts the notice, and the decision counts once that is sent.")
    return _page(
        request, appeal, NoReplyForm(user, appeal, posted(request)), act, _("Leave without a reply"), lead=lead
    )


@require_POST
def call_off(request: HttpRequest, pk: int, decision_id: int) -> HttpResponse:
    appeal = visible_document(request.user, pk)
    call_off_decision(current_user(request), appeal, decision_id)
    return redirect(appeal)


def source(request: HttpRequest, pk: int) -> HttpResponse:
    user, appeal = _opened(request, pk, can_edit_particulars)
    form = SourceForm(user, posted(request), model_to_dict(particulars_of(appeal)))
    return _page(request, appeal, form, partial(set_source, user, appeal), _("Source of the appeal"))


@require_POST
def report_to_forwarder(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect(prepare_report_to_forwarder(current_user(request), visible_document(request.user, pk)))


def results(request: HttpRequest, pk: int) -> HttpResponse:
    user, appeal = _opened(request, pk, can_set_results)
    form = ResultsForm(appeal, posted(request))
    return _page(request, appeal, form, lambda **_typed: set_results(user, appeal, form.results()), _("Results"))


def reply_file(request: HttpRequest, pk: int) -> HttpResponse:
    user, appeal = _opened(request, pk, can_set_results)

    def act(upload: Any, file: Any = None) -> None:
        if upload:
            upload_reply_file(user, appeal, upload)
        else:
            set_reply_file(user, appeal, file)

    form = ReplyFileForm(appeal, posted(request), request.FILES or None)
    lead = _("This copy of the reply goes into the federal report.")
    return _page(request, appeal, form, act, _("File of the reply"), lead=lead)
