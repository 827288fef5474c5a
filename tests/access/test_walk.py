"""Every address, for a stranger and every role, on cases that they may and may not see."""

from collections import defaultdict
from string import Formatter
from urllib.parse import urlsplit

import pytest
from django.db.models import Q
from django.urls import resolve

from dms.documents import visibility
from dms.documents.models import Viewing
from dms.history.models import Event
from dms.notices.models import Notice
from tests.access.rules import NOBODY, PUBLIC, STAFF, STRANGER, Call
from tests.access.table import API, KEEPERS, PARTS, TABLE
from tests.access.visiting import Visitor, filled
from tests.access.world import BRANCH_SENDER
from tests.routes import all_routes

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
HISTORY = Event._meta.db_table
# What mere looking may write.
TRACES = {"django_session", Viewing._meta.db_table, Notice._meta.db_table}
# Every visit is rolled back, so parts can share a world, which is slow to build. Only one needs trained models.
UNTRAINED = [part for part in PARTS if part != "recommender"]
WALKS = [*(UNTRAINED[start::5] for start in range(5)), ["recommender"]]


def cases_for(world, address):
    """The cases that have what the address names, or [None] if it names nothing of a case."""
    names = {name for _, name, _, _ in Formatter().parse(address) if name} - world.ids.keys()
    return [case for case in world.cases if names <= case.ids.keys()] if names else [None]


def is_turned_away(answer):
    return answer.status == 401 or answer.location.startswith("/sign-in/?")


def allowed(call, case):
    return call.draft if case and case.name == "draft" else call.who


def wrong_answer(address, call, name, case, answer, listed):
    """What is wrong with this answer to this user, if anything."""
    who = allowed(call, case)
    hidden = name in call.hidden_from or (case and name not in case.seen_by)
    changed = {table for _, table in answer.writes}
    if name in who and not hidden:
        if answer.status >= 400 or is_turned_away(answer):
            return "refused"
        if call.changes and not changed:
            return "changed nothing"
        return call.method == "GET" and HISTORY in changed and "reading wrote history"
    if changed - TRACES and (listed or HISTORY in changed):
        return f"wrote to {sorted(changed - TRACES)}"
    if not listed and answer.status == 405:
        return None
    if not listed and address.startswith(API) and call.method not in ("HEAD", "OPTIONS"):
        return "answered a method that the table does not list"
    # The sign-in page comes before anything is looked up.
    if name == "stranger":
        let_in = not (is_turned_away(answer) or (hidden and answer.status == 404))
        return let_in and (listed or not any("stranger" in one.who for one in TABLE[address])) and "let in"
    if hidden:
        return answer.status != 404 and call.method != "OPTIONS" and "not a 404"
    # What nobody may do can be refused as a conflict or as bad input too.
    return who and answer.status != 403 and not (call.harmless and call.method == "GET") and "not a 403"


def faults_of(world, address, call, name, case, answer, listed):
    if answer.status >= 500:
        yield f"crashed: {answer.error!r}"
    elif wrong := wrong_answer(address, call, name, case, answer, listed):
        yield f"{wrong} ({answer.status})"
    erases = "/erasures/" in address and address.endswith("/confirm/")
    if ("DELETE", HISTORY) in answer.writes or (("UPDATE", HISTORY) in answer.writes and not erases):
        yield "rewrote history"
    for other in world.cases:
        if name not in other.seen_by and other.is_in(answer.text):
            yield f"leaked the {other.name} case"
    if name not in KEEPERS and BRANCH_SENDER.lower() in answer.text:
        yield "leaked a correspondent"
    shown = case or world.cases[0]
    if call.shows and name in call.who & shown.seen_by and not shown.is_in(answer.text):
        yield "did not show the case"


def visits(world, address, calls, turn):
    """Everyone makes each listed call on the ordinary case, and reads each case's content.

    Other calls on the other cases are made by those whose role allows them, who would get through if visibility
    failed, and by one more user in turn. Each method that is not listed is tried once.
    """
    cases, names = cases_for(world, address), sorted(STAFF)
    for call in calls:
        for step, case in enumerate(cases, turn):
            one_more = {names[step % len(names)]}
            if call.who == PUBLIC:
                callers = STRANGER | one_more
            elif case is cases[0]:
                callers = PUBLIC
            else:
                callers = allowed(call, case) | one_more
            yield from ((call, name, case, True) for name in sorted(callers))
    insiders = sorted((calls[-1].who or STAFF) - STRANGER)
    for step, method in enumerate(sorted(set(METHODS) - {call.method for call in calls}), turn):
        # Most pages answer any method, so there the danger is a leak; in the API it is a handler that nobody listed.
        callers = insiders if address.startswith(API) else names
        if "?" not in address or address.partition("?")[0] not in TABLE:
            yield Call(method, NOBODY, calls[-1].body), callers[step % len(callers)], cases[step % len(cases)], False


def walk(world, table):
    visitors = {name: Visitor(world.users.get(name)) for name in PUBLIC}
    faults = defaultdict(list)
    for turn, (address, calls) in enumerate(table.items()):
        for call, name, case, listed in visits(world, address, calls, turn):
            ids = world.ids | (case.ids if case else {})
            answer = visitors[name].send(call.method, address.format_map(ids), filled(call.body, ids))
            for fault in faults_of(world, address, call, name, case, answer, listed):
                faults[f"{call.method} {address}: {fault}"].append(f"{name} on {case.name}" if case else name)
    return [f"{fault}: {', '.join(whom)}" for fault, whom in faults.items()]


def test_every_route_has_an_entry_and_every_entry_a_route():
    ids = defaultdict(lambda: 1, upload="00000000-0000-0000-0000-000000000000")
    entered = {resolve(urlsplit(address.format_map(ids)).path).route for address in TABLE}
    routes = {route.pattern.replace("/^", "/") for route in all_routes()}
    assert not routes - entered, f"Add these to the access table: {sorted(routes - entered)}"
    assert not entered - routes


@pytest.mark.parametrize(
    ("world", "parts"), [(one[0], one) for one in WALKS], indirect=["world"], ids=map("+".join, WALKS)
)
def test_everyone_gets_what_the_table_says_and_nothing_more(world, parts):
    faults = [fault for part in parts for fault in walk(world, PARTS[part])]
    assert not faults, "\n".join(faults)


def test_the_walk_notices_when_everyone_takes_part_in_everything(world, monkeypatch):
    # Without its cache, which has sound queries from earlier tests and would keep broken ones for later ones.
    monkeypatch.setattr(visibility, "_visible", visibility._visible.__wrapped__)
    monkeypatch.setattr("dms.documents.visibility._has_participant", lambda parties: Q(pk__isnull=False))
    export, history = "/export/journal.xlsx?restricted=1", "/documents/{document}/history/"
    faults = "\n".join(walk(world, {address: TABLE[address] for address in (export, history)}))
    assert f"GET {export}: leaked the confidential case" in faults
    assert f"GET {history}: not a 404" in faults


def test_more_rows_cost_no_more_queries(world):
    ids = world.ids | world.cases[0].ids
    readers, reads = {name: Visitor(user) for name, user in world.users.items()}, []
    for address, calls in TABLE.items():
        if calls[0].method == "GET" and calls[0].who != PUBLIC and (who := calls[0].who & world.cases[0].seen_by):
            names = {"manager"} if "manager" in who else {min(who)}
            if "executor" in who and (address == "/" or "tasks" in address or "notices" in address):
                names.add("executor")
            reads += [(name, address.format_map(ids)) for name in names]
    before, after = {}, {}
    for counts in (before, after):
        world.grow()
        for name, url in reads:
            answer = readers[name].send("GET", url)
            assert answer.status < 400, url
            counts[name, url] = answer.queries
    grown = [
        f"{url} for {name}: {before[name, url]} -> {n}" for (name, url), n in after.items() if n > before[name, url]
    ]
    assert not grown, "\n".join(grown)
