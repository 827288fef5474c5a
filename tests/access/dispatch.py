"""The rows of letterheads, dispatch and orders. `{queued}` and `{order}` belong with the ordinary case."""

from datetime import date

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Journal, Kind
from dms.outgoing.actions.orders import OrderItem, assign_items
from dms.outgoing.letterheads.standard import standard_letterhead
from dms.outgoing.models import Dispatch, RepeatingItem
from dms.people.models import Correspondent
from tests.access.rules import ADMIN, CLERK, CUSTODIAN, MANAGER, ask, delete, form, get, post, put, shows

API = "/api/v1"
UNSEEN = {"hidden_from": CUSTODIAN}
BLANK = {"file": ("бланк.docx", standard_letterhead("memo"))}
TRACKING = {"tracking_number": "8008"}
ITEMS = {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 0, "form-0-executors": ["{colleague}"]}

DISPATCH = {
    "/documents/{letter}/letter.docx": get(),
    API + "/documents/{letter}/letter.docx": get(),
    "/documents/{letter}/letter.pdf": get(),
    API + "/documents/{letter}/letter.pdf": get(),
    "/letterheads/": get(ADMIN),
    "/letterheads/memo/": get(ADMIN),
    "/letterheads/memo/upload/": form(ADMIN, BLANK),
    "/letterheads/memo/remove/": ask(ADMIN),
    API + "/letterheads/": get(ADMIN),
    API + "/letterheads/memo/": get(ADMIN) + post(ADMIN, BLANK) + delete(ADMIN, changes=False),
    "/documents/{letter}/dispatch/": get(CLERK) + ask(CLERK, draft=CLERK),
    API + "/documents/{letter}/dispatch/": post(CLERK, {"on": "2027-03-23"}),
    "/documents/{queued}/dispatch/stop/": post(CLERK, **UNSEEN),
    API + "/documents/{queued}/dispatch/stop/": post(CLERK, **UNSEEN),
    "/dispatch/": shows(CLERK),
    "/dispatch/many/?ids={queued}": form(CLERK, {"method": "post"}, changes=False),
    API + "/dispatch/": shows(CLERK) + ask(CLERK, {"documents": ["{queued}"]}),
    "/dispatch/register/?first=2027-03-01": get(CLERK),
    "/dispatch/envelopes.docx?ids={queued}": get(CLERK),
    API + "/dispatch/envelopes.docx?ids={queued}": get(CLERK),
    "/dispatch/copies/{copy}/": form(CLERK, TRACKING),
    API + "/dispatch/copies/": shows(),
    API + "/dispatch/copies/{copy}/": put(CLERK, TRACKING),
    "/documents/{order}/items/": form(CLERK | MANAGER, ITEMS, **UNSEEN),
    API + "/documents/{order}/items/": get(**UNSEEN)
    + post(CLERK | MANAGER, {"items": [{"executors": ["{colleague}"]}]}, **UNSEEN),
    "/documents/{order}/items/{repeating}/stop/": post(CLERK | MANAGER, **UNSEEN),
    API + "/documents/{order}/items/{repeating}/stop/": post(CLERK | MANAGER, **UNSEEN),
}


def add_dispatch(world, common_word):
    """A stuck e-mail and a posted copy of each case's letter, a letter in the queue, and an order that repeats."""
    office = world.office
    for case in (one for one in world.cases if one.name != "draft" and "letter" in one.ids):
        copy = {"document_id": case.ids["letter"], "name": case.marker, "clerk": office.clerk}
        Dispatch.objects.create(**copy, correspondent=world.sender, method="email", state="failed", problem="refused")
        posted = {
            "correspondent": Correspondent.objects.get(pk=world.ids["correspondent"]),
            "sent_on": date(2027, 3, 2),
        }
        case.ids["copy"] = Dispatch.objects.create(**copy, **posted, method="post", state="sent").pk

    words = f"{common_word} {world.cases[0].marker}"
    card = {"summary": words, "addressees": [office.manager.party, office.executor.party]}
    queued = register_and_assign(
        office.clerk, {**card, "journal": world.journals[1], "correspondent": world.sender}, []
    )
    extra = Correspondent.objects.create(name="Прокуратура")
    Dispatch.objects.create(document=queued, correspondent=extra, method="email", state="queued", clerk=office.clerk)
    kind, journal = (
        Kind.objects.create(name="Протокол совещания"),
        Journal.objects.filter(type="internal").earliest("id"),
    )
    order = register_and_assign(office.clerk, {**card, "journal": journal, "kind": kind}, [])
    assign_items(office.manager, order, [OrderItem([office.executor.party], words, date(2027, 3, 26), "weekly")])
    return {"queued": queued.pk, "order": order.pk, "repeating": RepeatingItem.objects.get().pk}
