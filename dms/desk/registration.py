"""The registration form's page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from dms.desk.forms import CardForm
from dms.desk.intake import take_in
from dms.documents.form_signal import form_saved
from dms.documents.models import Document, Journal
from dms.history.changes import change
from dms.people.directories import save_entry
from dms.people.models import Correspondent, Role
from dms.people.roles import acting, require_role
from dms.web.forms import refusals_shown_on
from dms.web.idempotency import once


def register(request: HttpRequest) -> HttpResponse:
    user = require_role(acting(request), Role.CLERK)
    form = CardForm(user, request.POST or None, initial={"journal": request.GET.get("journal")})

    @change()
    def create() -> Document:
        card, typed = form.card(), form.cleaned_data
        if typed["new_correspondent"]:
            is_citizen = card["journal"].type == Journal.Type.APPEALS
            newcomer = Correspondent(name=typed["new_correspondent"], address=typed["new_address"])
            newcomer.is_citizen = is_citizen
            card["correspondent"] = save_entry(user, newcomer)
        document = take_in(user, card, typed["executors"])
        form_saved.send(None, request=request, document=document)
        return document

    if form.is_valid():
        with refusals_shown_on(form):
            document = Document.objects.get(pk=once(user.username, form.cleaned_data["key"], form.cleaned_data, create))
            messages.success(request, _("Registered as %(number)s.") % {"number": document.number})
            return redirect(document)
    return render(request, "desk/form.html", {"form": form, "title": _("Register a document")})
