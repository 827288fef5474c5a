"""The pages of approval: the queue's panels, recall, a signed copy, and the approval sheet."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from dms.db.transaction import change
from dms.desk.actions.cards import register_and_assign
from dms.documents.actions.access import log_access
from dms.documents.models import Document
from dms.documents.visibility import visible_document
from dms.outgoing.actions import approval
from dms.outgoing.actions.dispatch import dispatch_to_all
from dms.outgoing.actions.signing import attach_signature
from dms.outgoing.forms.approval import DecisionForm, SignedCopyForm
from dms.outgoing.forms.dispatch import MethodForm
from dms.outgoing.models import Decision
from dms.outgoing.permissions import require_signature_bearer
from dms.outgoing.selectors.approval import round_under_way, rounds_of, signature_of, visible_answered
from dms.outgoing.selectors.dispatch import dispatch_outcomes, usual_sendings
from dms.outgoing.selectors.revisions import differences
from dms.outgoing.signals import dispatch_form_saved
from dms.outgoing.tables import VisaTable
from dms.people.models import Role
from dms.people.permissions import current_user
from dms.people.selectors import office_details
from dms.web.forms import form_page, posted, refusals_shown_on
from dms.web.idempotency import submit_once


def decision_panel(request: HttpRequest, draft: Document) -> dict[str, Any] | None:
    user, form = current_user(request), DecisionForm(posted(request))
    if form.is_valid():
        typed = form.cleaned_data
        # Words beside an approval are remarks, and the author must hear of them.
        if typed["decision"] == Decision.APPROVE and typed["comment"]:
            typed["decision"] = Decision.REMARK
        with refusals_shown_on(form):
            submit_once(request, partial(approval.decide, user, draft, **typed))
            messages.success(request, f"{Decision(typed['decision']).label}: {draft.summary[:80] or draft}")
            return None
    rounds = rounds_of(draft)
    # What the approvers last read.
    read = [one for one in rounds[:-1] if any(visa.decision for visa in one.visas.all())]
    return {
        "form": form,
        "round": rounds[-1] if rounds else None,
        "earlier_round": read[-1] if read else None,
        "differences": differences(read[-1].revision, rounds[-1].revision) if read else [],
        "answered": visible_answered(user, draft),
    }


def registration_panel(request: HttpRequest, draft: Document) -> dict[str, Any] | None:
    user, sendings = current_user(request), usual_sendings(draft)
    form = MethodForm(posted(request), initial={"method": "" if all(one.address for one in sendings) else "post"})

    @change()
    def register() -> Document:
        document = register_and_assign(user, {}, draft=draft)
        if "dispatch" in request.POST:
            dispatch_form_saved.send(MethodForm, request=request, letter=document)
            dispatch_to_all(user, document, **form.cleaned_data)
        return document

    if form.is_valid():
        with refusals_shown_on(form):
            number = Document.objects.get(pk=submit_once(request, register)).number
            messages.success(request, _("Registered as %(number)s.") % {"number": number})
            return None
    outcomes = list(dispatch_outcomes(user, draft))
    return {
        "form": form,
        "signature": signature_of(draft),
        "sendings": sendings,
        "outcomes": outcomes,
        "letters": [draft],
    }


@require_POST
def recall(request: HttpRequest, pk: int) -> HttpResponse:
    approval.recall(current_user(request), visible_document(request.user, pk))
    return redirect("outgoing:edit", pk)


def signed_copy(request: HttpRequest, pk: int) -> HttpResponse:
    user, draft = current_user(request), visible_document(request.user, pk)
    require_signature_bearer(user, draft)
    round, revision = round_under_way(draft), draft.revisions.last()
    signer = round.visas.get(signs=True).party if round and user.role == Role.CLERK else None
    initial = {"signer": signer, "revision": revision and revision.number}
    form = SignedCopyForm(posted(request), request.FILES or None, initial=initial)
    lead = _("The draft counts as signed from then on, and cannot be changed. Dyak does not verify a signature file.")
    title, act = _("Attach a signed copy"), partial(attach_signature, user, draft)
    return form_page(request, form, act, title, draft.get_absolute_url(), lead=lead, submit=_("Attach"))


@require_safe
def sheet(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    log_access(current_user(request), document, "card")
    context = {
        "document": document,
        "office": office_details(),
        "rounds": [(round, VisaTable(list(round.visas.all()))) for round in rounds_of(document)],
        "signature": signature_of(document),
    }
    return render(request, "outgoing/sheet.html", context)
