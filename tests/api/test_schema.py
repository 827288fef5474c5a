"""The API against its own OpenAPI schema, with requests that Schemathesis makes up."""

from urllib.parse import parse_qs

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks
from schemathesis.errors import FailureGroup

from dms.outgoing.api.dispatch import CopySerializer
from dms.people.actions.tokens import issue_token
from dms.web.schema import Schema
from tests.access.table import API, TABLE
from tests.access.visiting import rolled_back
from tests.api.operations import parameters_in, template_of
from tests.conftest import client_of

EXAMPLES = 6
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def application():
    """The WSGI application, made to leave the test's transaction open between requests."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def real_path_parameters(world, templates):
    """By template, the parameters of an address in the access table."""
    paths = [address.format_map(world.ids | world.cases[0].ids).partition("?")[0] for address in TABLE]
    return {one: parameters_in(path, one) for path in reversed(paths) if (one := template_of(path, templates))}


def real_query(world, path):
    """The query that the access table sends to this path, as a made-up one seldom names real rows."""
    addresses = (address.format_map(world.ids | world.cases[0].ids) for address in TABLE)
    return next((parse_qs(one.partition("?")[2]) for one in addresses if one.startswith(f"{path}?")), None)


def examples_of(strategy):
    drawn = []

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(strategy)
    def draw(case):
        drawn.append(case)

    draw()
    return drawn


def test_made_up_requests_get_the_answers_that_the_schema_describes(world, application):
    tokens = {user.username: issue_token(user, user) for user in (world.office.clerk, world.office.admin)}
    schema = schemathesis.openapi.from_wsgi(API + "/schema/", application)
    faults, unanswered, parameters = {}, [], real_path_parameters(world, schema.raw_schema["paths"])
    for operation in (result.ok() for result in schema.get_all_operations()):
        real, statuses = parameters[operation.path], set()
        cases = examples_of(st.one_of([operation.as_strategy(mode, path_parameters=real) for mode in GenerationMode]))
        if operation.method == "get" and (query := real_query(world, operation.path)):
            cases.append(operation.Case(query=query))
        for case in cases:
            for login, token in tokens.items():
                with rolled_back():
                    response = case.call(headers={"Authorization": f"Token {token}"})
                statuses.add(response.status_code)
                try:
                    case.validate_response(response, checks=CHECKS)
                except FailureGroup as failures:
                    faults.setdefault(operation.label, f"as {login}: {failures.message}")
        if operation.method == "get" and 200 not in statuses:
            unanswered.append(operation.label)
    assert not faults, "\n\n".join(f"{label} {fault}" for label, fault in faults.items())
    assert not unanswered


def test_an_unknown_address_answers_a_program_in_json_and_a_person_with_a_page(office):
    client = client_of(office.clerk)
    for address in ("/api/v1/letters/", "/api/v2/documents/", "/api/v1/documents/first/"):
        response = client.get(address)
        assert (response.status_code, response.json()) == (404, {"detail": "Not found."})
    assert client.get("/letters/")["Content-Type"].startswith("text/html")


@pytest.mark.parametrize(("column", "blank"), [("method", True), ("problem", True), ("state", False)])
def test_a_read_only_choice_may_be_blank_where_its_column_may(column, blank):
    field = CopySerializer().fields[column]
    assert ("" in Schema()._map_serializer_field(field, "response")["enum"]) == blank
