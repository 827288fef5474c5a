"""Personal reception: its short form and its printed card."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.appeals.actions.reception import record_reception
from dms.appeals.forms.cards import ReceptionForm
from dms.appeals.models import Reception
from dms.appeals.permissions import require_receptionist
from dms.documents.actions.access import log_access
from dms.documents.card import visible_card
from dms.people.permissions import current_user
from dms.people.selectors import office_details
from dms.web.forms import posted, refusals_shown_on
from dms.web.idempotency import submit_once


def new_reception(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    require_receptionist(user)
    # One official receives several citizens in a row.
    today = Reception.objects.filter(document__registrar=user.party, held_at__date=timezone.localdate())
    form = ReceptionForm(
        user, posted(request), {"official": today.order_by("pk").values_list("official", flat=True).last()}
    )
    if form.is_valid():
        with refusals_shown_on(form):
            appeal = submit_once(request, partial(record_reception, user, **form.cleaned_data))
            return redirect("appeals:reception-card", appeal)
    return render(request, "appeals/reception_form.html", {"form": form, "title": _("Personal reception")})


def reception_card(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    appeal = visible_card(user, pk)
    reception = get_object_or_404(Reception, document=appeal)
    log_access(user, appeal, "card")
    context = {"title": _("Card of personal reception"), "appeal": appeal, "reception": reception}
    return render(request, "appeals/reception_card.html", context | {"office": office_details()})
