"""The inbox's part of the access table, and the items that it is tried on."""

from dms.inbox.actions.decisions import attach_item, reject_item
from dms.inbox.actions.regrouping import Page, regroup_items
from dms.people.models import operator
from tests.access.rules import CLERK, form, get, post
from tests.inbox.scenes import ready_item, sheet, stack

API = "/api/v1"
FILE = {"file": ("новое.txt", "Прошу починить крышу")}
REASON = {"reason": "Спам"}

INBOX = {
    "/inbox/": get(CLERK),
    "/inbox/done/": get(CLERK, shows=True),
    "/inbox/first/": get(CLERK),
    "/inbox/separator/": get(CLERK),
    "/inbox/add/": post(CLERK, FILE),
    "/inbox/register/?ids={item}": form(CLERK),
    "/inbox/reject/?ids={item}": form(CLERK, REASON),
    "/inbox/regroup/?ids={item}": form(CLERK),
    "/inbox/{item}/": form(CLERK, {"summary": "Письмо", "access": "ordinary", "journal": "{appeals}"}),
    "/inbox/{item}/skip/": get(CLERK),
    "/inbox/{item}/hold/": post(CLERK),
    "/inbox/{item}/attach/": form(CLERK, {"target": "{target_number}"}),
    "/inbox/{rejected_item}/restore/": post(CLERK),
    "/inbox/{part}/undo-regrouping/": post(CLERK),
    "/inbox/{item}/files/{item_file}/": get(CLERK),
    "/inbox/{scanned_item}/files/{item_scan}/1/": get(CLERK),
    "/inbox/{item}/files/{item_file}/download/": get(CLERK),
    "/stamps/?ids={first_appeal}": get(CLERK),
    API + "/inbox/": get(CLERK) + post(CLERK, FILE),
    API + "/inbox/{item}/": get(CLERK),
    API + "/inbox/{item}/files/{item_file}/": get(CLERK),
    API + "/inbox/{item}/register/": post(CLERK),
    API + "/inbox/{item}/attach/": post(CLERK, {"document": "{target}"}),
    API + "/inbox/{item}/reject/": post(CLERK, REASON),
    API + "/inbox/{rejected_item}/restore/": post(CLERK),
    API + "/inbox/regroup/": post(CLERK, {"items": ["{item}"], "letters": [[{"file": "{item_file}"}]]}),
}


def add_items(clerk, sender, cards):
    """An item in each state, and one on each of the `cards`, whose words the list of those dealt with would leak."""
    for card in cards:
        attach_item(operator(), ready_item(summary=card.summary), card)
    item, rejected, scanned = ready_item(sender), ready_item(), ready_item(data=stack(sheet()), name="scan.pdf")
    reject_item(clerk, rejected, "Спам")
    whole = ready_item()
    [part] = regroup_items(clerk, [whole], [[Page(whole.files.get(), 0)]])
    rows = {"item": item, "rejected_item": rejected, "scanned_item": scanned, "part": part}
    rows |= {"item_file": item.files.get(), "item_scan": scanned.files.get()}
    return {name: row.pk for name, row in rows.items()}
