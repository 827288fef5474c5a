"""The rows of the office's own documents. The draft case is the executor's, and has not been sent for approval.

`{routed}` is the manager's draft, which awaits the visa of the executor, and so of their substitute.
"""

from django.utils import timezone

from dms.desk.actions.cards import close_card, register_and_assign
from dms.documents.actions.links import link_documents
from dms.documents.models import Document, Kind, Link
from dms.outgoing.actions.approval import send_for_approval
from dms.outgoing.actions.drafts import GENRES, start_draft
from dms.outgoing.actions.revisions import keep_revision
from dms.outgoing.actions.routes import save_default_route
from dms.outgoing.models import DefaultRoute
from dms.outgoing.selectors.routes import Route
from tests.access.rules import (
    ADMIN,
    CLERK,
    CUSTODIAN,
    EXECUTOR,
    MANAGER,
    NOBODY,
    STAFF,
    WORKERS,
    delete,
    form,
    get,
    post,
    put,
    shows,
)

API = "/api/v1"
AUTHORS = CLERK | EXECUTOR
TEXT = {"summary": "О крыше", "text": "Крыша починена", "access": "ordinary"}
ROUTE = {"stages": [["{colleague}"]], "signer": "{executor}"}
SCAN = {"file": ("скан.pdf", "%PDF-1.4")}
UNSEEN = {"hidden_from": ADMIN | CUSTODIAN}
DEFAULT_ROUTE = {"kind": "{kind}", "signer": "{executor}", "days": 3}

APPROVAL = {
    "/drafts/": get(),
    "/drafts/new/memo/": form(STAFF, TEXT),
    API + "/drafts/": post(STAFF, {"genre": "memo", "text": "Прошу купить бумагу"}),
    "/documents/{document}/write/": form(NOBODY, TEXT, draft=AUTHORS),
    "/documents/{document}/precedents/": get(),
    "/documents/{document}/reply-like/": post(STAFF - ADMIN, {"precedent": "{precedent}"}),
    API + "/documents/{document}/precedents/": get() + post(STAFF - ADMIN, {"precedent": "{precedent}"}),
    "/documents/{document}/revisions/": shows(),
    "/documents/{letter}/revisions/1/": shows(),
    API + "/documents/{document}/revisions/": get(),
    API + "/documents/{letter}/revisions/1/": shows(),
    "/documents/{document}/approval/": shows(),
    API + "/documents/{document}/approval/": get() + post(NOBODY, ROUTE, draft=AUTHORS),
    "/documents/{document}/signature/": form(NOBODY, {**SCAN, "signer": "{executor}"}, draft=CLERK),
    API + "/documents/{document}/signature/": post(NOBODY, {**SCAN, "signer": "Executor"}, draft=CLERK),
    API + "/documents/{routed}/approval/decide/": post(WORKERS, {"decision": "approve"}, **UNSEEN),
    "/queue/approval/{routed}/": post(WORKERS, {"decision": "approve", "revision": 1}, **UNSEEN),
    "/documents/{routed}/approval/recall/": post(CLERK | MANAGER, **UNSEEN),
    API + "/documents/{routed}/approval/recall/": post(CLERK | MANAGER, **UNSEEN),
    API + "/approval-routes/": get() + post(ADMIN, DEFAULT_ROUTE),
    API + "/approval-routes/{route}/": put(ADMIN, DEFAULT_ROUTE) + delete(ADMIN),
}


def add_approval(world, case, common_word):
    """Puts `case` on its route, and gives the office a sent reply and a default route. Returns their ids."""
    office, words = world.office, f"{common_word} {case.marker}"
    routed = start_draft(office.manager, GENRES["memo"], {"summary": words, "text": words})
    send_for_approval(office.manager, routed, Route([[office.executor.party]], office.colleague.party))
    for one in world.cases:
        if "letter" in one.ids:
            keep_revision(office.clerk, Document.objects.get(pk=one.ids["letter"]))

    everyone = [office.manager.party, office.executor.party, world.custodian.party]
    card = {"summary": common_word, "text": common_word, "addressees": everyone}
    appeal, reply = (register_and_assign(office.clerk, {**card, "journal": one}, []) for one in world.journals)
    link_documents(office.clerk, reply, Link.Type.REPLY, appeal)
    for document in (appeal, reply):
        close_card(office.clerk, document, common_word)
    Document.objects.filter(pk=reply.pk).update(dispatched_at=timezone.now())
    route = save_default_route(office.admin, DefaultRoute(kind=Kind.objects.create(name="Договор")), [everyone])
    return {"routed": routed.pk, "precedent": reply.pk, "route": route.pk}
