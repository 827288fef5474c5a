"""The small pages and buttons that act on a card."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from dms.desk.actions import cards, replies
from dms.documents.actions.access import grant_access, withdraw_access
from dms.documents.actions.corrections import set_results
from dms.documents.actions.registration import delete_draft
from dms.documents.models import Document, Journal, Link, Result
from dms.documents.visibility import visible_document, visible_to
from dms.people.models import Party, User
from dms.people.permissions import current_user, present_parties
from dms.text.names import one_line
from dms.web.forms import DayInput, Picker, form_page


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"), max_length=2000, required=False, widget=forms.Textarea({"rows": 3, "autofocus": True})
    )


class DispatchForm(forms.Form):
    on = forms.DateField(label=_("Date of dispatch"), widget=DayInput, initial=timezone.localdate)
    method = forms.CharField(label=_("How it was sent"), max_length=200, required=False)


class LinkForm(forms.Form):
    type = forms.ChoiceField(label=_("This document is a"), choices=Link.Type)
    target = forms.CharField(label=_("Number of the other document"), max_length=100)
    year = forms.IntegerField(label=_("Its year"), required=False, min_value=1900, max_value=9999)
    journal = forms.ModelChoiceField(Journal.objects.order_by("id"), label=_("Its journal"), required=False)

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean(self) -> None:
        typed = self.cleaned_data
        if self.errors:
            return
        narrowing = {name: typed[name] for name in ("year", "journal") if typed[name]}
        found = list(visible_to(self.user).filter(number=one_line(typed["target"]), **narrowing)[:2])
        if len(found) == 1:
            typed["target"] = found[0]
        elif found:
            self.add_error("target", _("Several documents have this number. Give the year or the journal."))
        else:
            self.add_error("target", _("There is no document with this number."))


class GrantForm(forms.Form):
    party = forms.ModelChoiceField(Party.objects.none(), label=_("To whom"), widget=Picker("executors"))


def _page(
    request: HttpRequest, document: Document, form: forms.Form, title: Any, act: Callable[..., object], lead: Any = ""
) -> HttpResponse:
    def perform(**typed: Any) -> None:
        act(current_user(request), document, **typed)

    return form_page(
        request, form, perform, f"{title}: {document}", document.get_absolute_url(), submit=title, lead=lead
    )


def annul(request: HttpRequest, pk: int) -> HttpResponse:
    lead = _("The card stays in the journal, its number is not used again, and open tasks are cancelled.")
    document = visible_document(request.user, pk)
    return _page(request, document, ReasonForm(request.POST or None), _("Annul"), cards.annul_card, lead)


def close(request: HttpRequest, pk: int) -> HttpResponse:
    lead = _("Open tasks are closed too. To close an appeal without a reply, give the reason.")
    document = visible_document(request.user, pk)
    return _page(request, document, ReasonForm(request.POST or None), _("Close the case"), cards.close, lead)


def reopen(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    return _page(request, document, ReasonForm(request.POST or None), _("Take back into work"), cards.reopen)


def dispatch(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    return _page(request, document, DispatchForm(request.POST or None), _("Record dispatch"), replies.dispatch)


def link(request: HttpRequest, pk: int) -> HttpResponse:
    def act(user: User, document: Document, **typed: Any) -> None:
        replies.link(user, document, typed["type"], typed["target"])

    form = LinkForm(current_user(request), request.POST or None, initial=request.GET.dict())
    return _page(request, visible_document(request.user, pk), form, _("Add a link"), act)


@require_POST
def unlink(request: HttpRequest, pk: int, link_id: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    replies.unlink(
        current_user(request), get_object_or_404(document.links, pk=link_id, target__in=visible_to(request.user))
    )
    return redirect(document)


def results(request: HttpRequest, pk: int) -> HttpResponse:
    document, form = visible_document(request.user, pk), forms.Form(request.POST or None)
    filings = {f"rubric_{filing.rubric_id}": filing for filing in document.filings.select_related("rubric")}
    for name, filing in filings.items():
        choices = [("", "—"), *Result.choices]
        form.fields[name] = forms.ChoiceField(label=str(filing), choices=choices, required=False, initial=filing.result)

    def act(user: User, document: Document, **typed: str) -> None:
        set_results(user, document, {filings[name].rubric: result for name, result in typed.items()})

    return _page(request, document, form, _("Record results"), act)


@require_POST
def reply(request: HttpRequest, pk: int) -> HttpResponse:
    draft = replies.prepare_reply(
        current_user(request), visible_document(request.user, pk), interim="interim" in request.POST
    )
    return redirect("desk:edit", draft.pk)


@require_POST
def discard(request: HttpRequest, pk: int) -> HttpResponse:
    delete_draft(current_user(request), visible_document(request.user, pk))
    messages.success(request, _("The draft has been deleted."))
    return redirect("home")


def grant(request: HttpRequest, pk: int) -> HttpResponse:
    form: Any = GrantForm(request.POST or None)
    form.fields["party"].queryset = present_parties()
    return _page(request, visible_document(request.user, pk), form, _("Grant access"), grant_access)


@require_POST
def ungrant(request: HttpRequest, pk: int, party_id: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    withdraw_access(current_user(request), document, get_object_or_404(Party, pk=party_id))
    return redirect(document)
