"""Turning the items of an order or of minutes into tasks."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.documents.actions.access import log_access
from dms.documents.visibility import visible_document
from dms.outgoing.actions.orders import OrderItem, assign_items, stop_repeats
from dms.outgoing.forms.orders import OrderItemFormSet
from dms.outgoing.selectors.orders import items_in_text, repeats_of
from dms.people.permissions import current_user
from dms.resolutions.actions.assignments import ItemRefused
from dms.resolutions.permissions import require_resolver
from dms.web.forms import posted, refusals_shown_on
from dms.web.idempotency import submit_once


def items(request: HttpRequest, pk: int) -> HttpResponse:
    user, order = current_user(request), visible_document(request.user, pk)
    require_resolver(user, order)
    log_access(user, order, "card")
    whole, formset = forms.Form(posted(request)), OrderItemFormSet(posted(request), initial=list(items_in_text(order)))
    if whole.is_valid() and formset.is_valid():
        chosen = [form for form in formset if form.cleaned_data.get("executors")]
        with refusals_shown_on(whole):
            try:
                submit_once(
                    request, lambda: assign_items(user, order, [OrderItem(**one.cleaned_data) for one in chosen])
                )
                return redirect(order)
            except ItemRefused as refusal:
                with refusals_shown_on(chosen[refusal.index]):
                    raise
    context = {"title": f"{_('Items')}: {order}", "document": order, "form": whole, "formset": formset}
    return render(request, "outgoing/order_items.html", context)


@require_POST
def stop(request: HttpRequest, pk: int, item_id: int) -> HttpResponse:
    order = visible_document(request.user, pk)
    stop_repeats(current_user(request), get_object_or_404(repeats_of(order), pk=item_id))
    return redirect(order)
