"""Stamps and separator sheets. The browser prints them, so the server needs no fonts."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from dms.db.transaction import Conflict
from dms.documents.actions.access import log_access
from dms.documents.models import Document
from dms.documents.visibility import visible_to
from dms.files.models import Attachment
from dms.files.pages.pictures import Busy, page_count
from dms.files.selectors import files_of
from dms.inbox.permissions import can_stamp, require_inbox_clerk
from dms.inbox.stamps import SEPARATOR, qr_svg, stamp_code
from dms.people.permissions import current_user
from dms.people.selectors import office_details
from dms.web.forms import IdsField

MEDIA = ("letter", "label", "copy")
MEDIUM_COOKIE, KEPT_SECONDS = "stamp_on", 365 * 24 * 3600


@require_safe
def stamps(request: HttpRequest) -> HttpResponse:
    """For the cards `?ids=`, `?on=` the paper letter, a label or a copy. The browser remembers the last choice."""
    user = require_inbox_clerk(current_user(request))
    ids = IdsField().clean(request.GET.getlist("ids"))
    cards = visible_to(user).filter(pk__in=ids).select_related("journal").order_by("id")
    stamped = [card for card in cards if can_stamp(user, card)]
    if not stamped:
        raise PermissionDenied(_("Stamps are for registered incoming letters and appeals of your own journals."))
    on = request.GET.get("on") or request.COOKIES.get(MEDIUM_COOKIE)
    on = on if on in MEDIA else MEDIA[0]
    rows = []
    for card in stamped:
        log_access(user, card, "stamp")
        file, count = _letter_of(card) if on == "copy" else (None, 0)
        rows.append({"card": card, "qr": qr_svg(stamp_code(card)), "file": file, "pages": range(1, count + 1)})
    context = {"rows": rows, "on": on, "office": office_details(), "left_out": len(set(ids)) - len(rows)}
    response = render(request, "inbox/stamps.html", context)
    response.set_cookie(MEDIUM_COOKIE, on, KEPT_SECONDS, httponly=True, samesite="Lax")
    return response


def _letter_of(card: Document) -> tuple[Attachment | None, int]:
    """The card's first file that has pages, and their number."""
    for file in files_of(card).filter(current=True):
        try:
            if count := page_count(file.content):
                return file, count
        except Busy:
            raise Conflict(_("The server is busy drawing pages. Try again in a moment.")) from None
    return None, 0


@require_safe
def separator(request: HttpRequest) -> HttpResponse:
    require_inbox_clerk(current_user(request))
    return render(request, "inbox/separator.html", {"qr": qr_svg(SEPARATOR)})
