"""The queue and draft resolutions. `{waiting}` is the letter of a case that waits for a resolution."""

from tests.access.rules import CLERK, MANAGER, card_form, delete, form, get, post, put, shows

ITEM = {"executors": ["{colleague}"]}
APPROVAL = {**ITEM, "seen": "{seen}"}

QUEUE = {
    "/queue/": get(),
    "/api/v1/queue/": get(),
    "/queue/resolution/{waiting}/": card_form(MANAGER, APPROVAL),
    "/documents/{waiting}/draft-resolution/": form(CLERK, ITEM),
    "/documents/{waiting}/draft-resolution/withdraw/": post(CLERK),
    "/api/v1/documents/{waiting}/draft-resolution/": shows(MANAGER | CLERK) + put(CLERK, ITEM) + delete(CLERK),
    "/api/v1/documents/{waiting}/draft-resolution/approve/": post(MANAGER, APPROVAL),
}
