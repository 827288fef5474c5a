from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.inbox.actions.regrouping import pages_of, regroup_items, undo_regrouping
from dms.inbox.forms import RegroupForm
from dms.inbox.selectors import visible_item
from dms.inbox.views.queue import ticked
from dms.people.permissions import current_user
from dms.web.forms import posted, refusals_shown_on


def regroup(request: HttpRequest) -> HttpResponse:
    """The pages of the ticked items in a row, to be cut into letters."""
    items = ticked(request)
    pages = pages_of(items)
    # A stack of letters that have been stamped is offered cut at the stamps.
    stamped = [f"{file}-{page}" for item in items for file, page, _document in item.stamps]
    form = RegroupForm(pages, posted(request), initial={"cuts": stamped, "dropped": []})
    if form.is_valid():
        with refusals_shown_on(form):
            parts = regroup_items(current_user(request), items, form.letters())
            messages.success(request, _("Letters made: %(count)d.") % {"count": len(parts)})
            return redirect(parts[0])
    return render(request, "inbox/regroup.html", {"form": form, "pages": pages, "items": items})


@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    return redirect(undo_regrouping(user, visible_item(user, pk))[0])
