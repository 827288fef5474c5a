"""The card's line on what happens next, for a draft of the office's own document."""

from django.utils.translation import gettext as _

from dms.documents.models import Document
from dms.documents.next_step import NextStep
from dms.outgoing.models import Round
from dms.outgoing.permissions import is_own_draft
from dms.outgoing.selectors.routes import default_route_for
from dms.people.models import User


def draft_steps(user: User, document: Document) -> list[NextStep]:
    if not is_own_draft(document):
        return []
    if document.signed_at:
        return [NextStep(_("Signed, and awaits registration"), [None])]
    last = document.rounds.last()
    if last and last.under_way:
        visas = list(last.visas.filter(waiting=True).select_related("party"))
        what = _("Awaits signature") if last.state == Round.State.SIGNING else _("Awaits approval")
        return [NextStep(what, [visa.party for visa in visas], visas[0].due_on)]
    author = document.registrar if document.registrar and not document.registrar.has_left else None
    if last and last.state == Round.State.RETURNED:
        return [NextStep(_("Returned for rework"), [author])]
    if last or default_route_for(document):
        return [NextStep(_("To be sent for approval"), [author])]
    return [NextStep(_("To be sent for approval, or registered as it is"), list(dict.fromkeys([author, None])))]
