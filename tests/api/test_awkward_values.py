"""Good requests with one awkward value at a time: random examples rarely get that far into a call."""

from collections import defaultdict
from urllib.parse import quote

from drf_spectacular.generators import SchemaGenerator

from tests.access.table import API, TABLE
from tests.access.visiting import Visitor, filled
from tests.api.operations import template_of

NUL, HUGE = "а\x00б", 2**63
TEXTS, NUMBERS = [NUL, "\ud800"], [HUGE, -HUGE - 1]
DATES, TIMES = ["0001-01-01", "9999-12-31"], ["0001-01-01T00:00:00+12:00", "9999-12-31T23:59:59-12:00"]


def awkward(shape, components, good=None):
    """Values of this shape that databases and calendars choke on, each differing from `good` in one place."""
    if "$ref" in shape:
        shape = components[shape["$ref"].rpartition("/")[2]]
    for part in shape.get("oneOf", []) + shape.get("allOf", []):
        yield from awkward(part, components, good)
    match shape.get("type"):
        case "string" if "enum" not in shape:
            yield from {"date": DATES, "date-time": TIMES, "binary": []}.get(shape.get("format"), TEXTS)
        case "integer" | "number":
            yield from NUMBERS
        case "array":
            yield from ([value] for value in awkward(shape["items"], components, good[0] if good else None))
        case "object":
            good = good if isinstance(good, dict) else {}
            for name, part in shape.get("properties", {}).items():
                yield from (good | {name: value} for value in awkward(part, components, good.get(name)))
            if "properties" not in shape:
                for text in TEXTS:
                    yield from ({text: next(iter(good.values()), "1")}, {next(iter(good), "summary"): text})


def requests_for(address, call, ids, schema):
    """(url, body) pairs for one call of the access table."""
    url, body = address.format_map(ids), filled(call.body, ids)
    path, components = url.partition("?")[0], schema["components"]["schemas"]
    if "{" in address and "{upload}" not in address:
        yield address.format_map(dict.fromkeys(ids, HUGE)), body
    if "file" in body:
        return
    if not address.startswith(API):
        yield from ((url, body | {name: value}) for name in body for value in (NUL, HUGE, *DATES))
        if call.method == "GET" and not address.startswith("/admin/") and "{" not in address:
            yield from ((f"{path}?q={value}&cursor={value}", body) for value in (quote(NUL), HUGE))
    elif template := template_of(path, schema["paths"]):
        operation = schema["paths"][template][call.method.lower()]
        for parameter in operation.get("parameters", []):
            if parameter["in"] == "query":
                for value in awkward(parameter["schema"], components):
                    if value != "\ud800":
                        yield f"{path}?{parameter['name']}={quote(str(value))}", body
        if content := operation.get("requestBody", {}).get("content", {}).get("application/json"):
            yield from ((url, changed) for changed in awkward(content["schema"], components, body))


def test_no_awkward_value_crashes_a_call_or_a_form(world):
    schema, ordinary = SchemaGenerator().get_schema(public=True), world.cases[0]
    visitors = {name: Visitor(user) for name, user in world.users.items()}
    sent, crashes = set(), defaultdict(list)
    for address, calls in TABLE.items():
        for call in calls:
            for name in sorted(call.who & visitors.keys(), key=lambda name: (name not in ordinary.seen_by, name))[:1]:
                for url, body in requests_for(address, call, world.ids | ordinary.ids, schema):
                    if (request := f"{call.method} {url} {body!a}") not in sent:
                        sent.add(request)
                        answer = visitors[name].send(call.method, url, body)
                        if answer.status >= 500:
                            crashes[f"{call.method} {address}: {answer.error!r:.70}"].append(request)
    assert len(sent) > len(TABLE)
    assert not crashes, "\n".join(f"{crash} on {requests[0]} ({len(requests)})" for crash, requests in crashes.items())
